"""The pipeline that `--model` names."""

from pathlib import Path
from typing import Annotated, Any

import spacy
import typer
from spacy.language import Language
from thinc.api import set_gpu_allocator

from ..bundles import loading as bundles
from ..errors import DiscoError, ModelError, check_choice
from ..models.encoder import set_precision
from ..networks.encoders.precision import PRECISIONS
from ..pipeline.component import DiscoComponent

MODEL_HELP = "A language with a bundled parser, or a pipeline's folder or package."
Encoder = Annotated[
    str | None, typer.Option(help="A local folder with the bundled parser's encoder.")
]
GpuId = Annotated[int, typer.Option(help="The GPU to use, or -1 for the CPU.")]
Precision = Annotated[
    str | None, typer.Option(help="The encoder's: auto, int8, bfloat16, float16 or float32.")
]


def load_pipeline(
    model: str, encoder: str | None = None, gpu_id: int = -1, precision: str | None = None
) -> Language:
    check_precision(precision)
    use_gpu(gpu_id)
    nlp = _load(model, encoder)
    for _, component in nlp.pipeline:
        if precision is not None and isinstance(component, DiscoComponent):
            set_precision(component.model, precision)
    return nlp


def check_precision(precision: str | None) -> None:
    check_choice("--precision", precision or "auto", PRECISIONS)


def locate(model: str) -> Path:
    """The folder that holds the model's files."""
    if model in bundles.bundled_languages():
        return bundles.BUNDLES / model
    if spacy.util.is_package(model):
        return spacy.util.get_package_path(model)
    if Path(model).exists():
        return Path(model)
    if model.isalpha() and len(model) <= 3:
        raise ModelError(bundles.missing_bundle_message(model))
    raise ModelError(f"{model}: no such folder or installed pipeline")


def _load(model: str, encoder: str | None) -> Language:
    locate(model)
    if model in bundles.bundled_languages():
        nlp = spacy.blank(model)
        nlp.add_pipe("disco_constituency", config={"encoder": encoder})
        return nlp
    if encoder is not None:
        raise ModelError("--encoder is for the bundled parsers; a saved pipeline holds its own")
    try:
        nlp = spacy.load(model)
    except DiscoError:
        raise
    except (OSError, ValueError, AttributeError) as error:
        raise ModelError(f"{model}: it can't be loaded as a pipeline: {error}") from error
    if parser_of(nlp) is None:
        raise ModelError(f"{model}: the pipeline has no disco_constituency component")
    return nlp


def parser_of(nlp: Language) -> Any:
    """The last `disco_constituency` component, under whatever name, or `None`."""
    parsers = [
        component
        for name, component in nlp.pipeline
        if nlp.get_pipe_meta(name).factory == "disco_constituency"
    ]
    return parsers[-1] if parsers else None


def use_gpu(gpu_id: int) -> None:
    """-1 stays on the CPU."""
    if gpu_id < 0:
        return
    try:
        spacy.require_gpu(gpu_id)
        set_gpu_allocator("pytorch")  # With two pools, each would hoard what the other needs.
    except ValueError as error:
        raise ModelError(f"GPU {gpu_id} can't be used: {error}") from error

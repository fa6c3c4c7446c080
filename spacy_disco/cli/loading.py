"""The pipeline that `--model` names."""

from pathlib import Path
from typing import Annotated

import spacy
import typer
from spacy.language import Language

from ..errors import DiscoError, ModelError

MODEL_HELP = "A language with a bundled parser, or a pipeline's folder or package."
Encoder = Annotated[
    str | None, typer.Option(help="A local folder with the bundled parser's encoder.")
]
GpuId = Annotated[int, typer.Option(help="The GPU to use, or -1 for the CPU.")]


def load_pipeline(model: str, encoder: str | None = None, gpu_id: int = -1) -> Language:
    from ..models.bundles import bundled_languages, missing_bundle_message

    if gpu_id >= 0:
        _use_gpu(gpu_id)
    if model in bundled_languages():
        nlp = spacy.blank(model)
        nlp.add_pipe("disco_constituency", config={"encoder": encoder})
        return nlp
    if not Path(model).exists() and not spacy.util.is_package(model):
        if model.isalpha() and len(model) <= 3:
            raise ModelError(missing_bundle_message(model))
        raise ModelError(f"{model}: no such folder or installed pipeline")
    if encoder is not None:
        raise ModelError("--encoder is for the bundled parsers; a saved pipeline holds its own")
    try:
        nlp = spacy.load(model)
    except DiscoError:
        raise
    except (OSError, ValueError, AttributeError) as error:
        raise ModelError(f"{model}: it can't be loaded as a pipeline: {error}") from error
    if not any(nlp.get_pipe_meta(name).factory == "disco_constituency" for name in nlp.pipe_names):
        raise ModelError(f"{model}: the pipeline has no disco_constituency component")
    return nlp


def _use_gpu(gpu_id: int) -> None:
    try:
        spacy.require_gpu(gpu_id)
    except ValueError as error:
        raise ModelError(f"GPU {gpu_id} can't be used: {error}") from error

"""`spacy-disco calibrate`"""

import gc
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

import typer
from spacy.training import Example

from ..documents import tree_to_doc
from ..errors import ModelError
from ..formats import read
from ..training.corpus import gold_tokens_example
from ..training.output import drafting, replace_files
from ..trees import Tree
from .loading import GpuId, load_pipeline, parser_of
from .terminal import note


def calibrate(
    pipeline: Annotated[Path, typer.Argument(help="A trained pipeline's folder. It is changed.")],
    gold: Annotated[str, typer.Argument(help="Trees that it was not trained on, in any format.")],
    gpu_id: GpuId = -1,
) -> None:
    """Fit a pipeline's phrase and tree scores to how often they are right."""
    if not pipeline.is_dir():
        raise ModelError(f"{pipeline}: no such folder")
    trees = list(read(gold))
    with ExitStack() as drafts:
        written = _write_calibrated(pipeline, trees, gpu_id, drafts)
        if written is None:
            note(f"{pipeline} gives no scores, so it stays as it is.")
            return
        gc.collect()  # The old weights are mapped into memory, and Windows replaces no such file.
        replace_files(*written)
    note(f"Calibrated {pipeline} on {len(trees):,} sentences.")


def _write_calibrated(
    pipeline: Path, trees: list[Tree], gpu_id: int, drafts: ExitStack
) -> tuple[Path, Path] | None:
    """Returns the draft of the parser's folder, and that folder."""
    nlp = load_pipeline(str(pipeline.resolve()), gpu_id=gpu_id)
    parser = parser_of(nlp)
    if not parser.scores_trees:
        return None
    examples = [gold_tokens_example(tree_to_doc(tree, nlp.vocab)) for tree in trees]
    docs = nlp.pipe((example.predicted for example in examples), disable=[parser.name])
    parser.calibrate(Example(doc, eg.reference) for doc, eg in zip(docs, examples, strict=True))
    draft = drafts.enter_context(drafting(pipeline / parser.name))
    parser.to_disk(draft, exclude=["vocab"])
    return draft, pipeline / parser.name

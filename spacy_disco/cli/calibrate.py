"""`spacy-disco calibrate`"""

from pathlib import Path
from typing import Annotated

import typer
from spacy.training import Example

from ..documents import tree_to_doc
from ..errors import ModelError
from ..formats import read
from ..training.corpus import gold_tokens_example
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
    nlp = load_pipeline(str(pipeline.resolve()), gpu_id=gpu_id)
    parser = parser_of(nlp)
    if not parser.scores_trees:
        note(f"{pipeline} gives no scores, so it stays as it is.")
        return
    examples = [gold_tokens_example(tree_to_doc(tree, nlp.vocab)) for tree in trees]
    docs = nlp.pipe((example.predicted for example in examples), disable=[parser.name])
    parser.calibrate(Example(doc, eg.reference) for doc, eg in zip(docs, examples, strict=True))
    parser.to_disk(pipeline / parser.name, exclude=["vocab"])
    note(f"Calibrated {pipeline} on {len(trees):,} sentences.")

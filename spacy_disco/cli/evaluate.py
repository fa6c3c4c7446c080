"""`spacy-disco evaluate`"""

from collections.abc import Iterator
from typing import Annotated

import typer
from spacy.language import Language
from spacy.training import Example

from .. import evaluation
from ..documents import tree_to_doc
from ..errors import DiscoError
from ..evaluation import Breakdown, Scores, compare_scores
from ..evaluation.bootstrap import SAMPLES
from ..evaluation.breakdown import WORST
from ..formats import read
from ..formats.output import write_whole
from ..pipeline.scoring import score_examples
from ..training.corpus import gold_tokens_example
from ..training.raw_text import raw_text_example
from ..trees import Tree
from .loading import MODEL_HELP, Encoder, GpuId, Precision, load_pipeline
from .report import json_report, text_report
from .terminal import track

_BATCH_SIZE = 512


def evaluate(
    gold: Annotated[str, typer.Argument(help="The gold trees, in any format.")],
    predicted: Annotated[str | None, typer.Argument(help="Trees of the same sentences.")] = None,
    model: Annotated[str | None, typer.Option("--model", "-m", help=MODEL_HELP)] = None,
    raw_text: Annotated[
        bool, typer.Option("--raw-text", help="Let the model tokenize each sentence's text itself.")
    ] = False,
    gold_order: Annotated[
        bool, typer.Option("--gold-order", help="Give the model each sentence's gold order.")
    ] = False,
    max_length: Annotated[
        int | None, typer.Option(min=1, help="Leave out sentences with more tokens.")
    ] = None,
    breakdown: Annotated[
        bool,
        typer.Option("--breakdown", help="Also score by label, length and gaps, and show errors."),
    ] = False,
    worst: Annotated[
        int | None,
        typer.Option(min=0, help=f"A breakdown with this many worst sentences, not {WORST}."),
    ] = None,
    compare: Annotated[
        str | None, typer.Option(help="Other predicted trees, to compare with by paired bootstrap.")
    ] = None,
    compare_model: Annotated[str | None, typer.Option(help="A model to compare with.")] = None,
    samples: Annotated[int, typer.Option(min=1, help="The bootstrap's samples.")] = SAMPLES,
    seed: Annotated[int, typer.Option(min=0, help="The bootstrap's seed.")] = 0,
    as_json: Annotated[bool, typer.Option("--json", help="Write the scores as JSON.")] = False,
    output: Annotated[str, typer.Option("--output", "-o", help="The file to write.")] = "-",
    encoder: Encoder = None,
    gpu_id: GpuId = -1,
    precision: Precision = None,
) -> None:
    """Score predicted trees, or a model, against gold trees."""
    if raw_text + gold_order > (model is not None):
        raise DiscoError("--raw-text and --gold-order need --model, and exclude each other")
    if (predicted is None) == (model is None):
        raise DiscoError("give either a file of predicted trees or --model")
    if compare is not None and compare_model is not None:
        raise DiscoError("give either --compare or --compare-model")
    if [gold, predicted, compare].count("-") > 1:
        raise DiscoError("only one of the files can be standard input")
    is_compared = compare is not None or compare_model is not None
    trees = read(gold) if model is None and not is_compared else list(read(gold))

    kept = WORST if worst is None else worst

    def of_file(path: str, analyse: bool) -> Scores:
        try:
            return evaluation.evaluate(
                track(trees, "Scoring"),
                read(path),
                max_length=max_length,
                breakdown=analyse,
                worst=kept,
            )
        except DiscoError as error:
            if type(error) is not DiscoError:
                raise
            raise DiscoError(f"{gold} against {path}: {error}") from error

    def of_model(name: str, encoder: str | None, analyse: bool) -> Scores:
        wanted = [
            tree.replace(id=str(number)) if analyse and not tree.id else tree
            for number, tree in enumerate(trees, 1)
            if max_length is None or len(tree) <= max_length
        ]
        nlp = load_pipeline(name, encoder, gpu_id, precision)
        examples = parse_trees(nlp, wanted, raw_text, gold_order)
        return score_examples(examples, Breakdown(kept) if analyse else None)

    other = None if compare is None else of_file(compare, False)  # It fails sooner than a model.
    analyse = breakdown or worst is not None
    scores = (
        of_file(str(predicted), analyse) if model is None else of_model(model, encoder, analyse)
    )
    if not scores.sentences:
        raise DiscoError(f"{gold}: it has no sentence to score")
    if compare_model is not None:
        other = of_model(compare_model, encoder if model is None else None, False)
    bootstrap = None if other is None else compare_scores(scores, other, samples=samples, seed=seed)
    report = json_report(scores, bootstrap) if as_json else text_report(scores, bootstrap, raw_text)
    write_whole([f"{report}\n".encode(errors="backslashreplace")], output)


def parse_trees(
    nlp: Language, trees: list[Tree], raw_text: bool = False, gold_order: bool = False
) -> Iterator[Example]:
    """For each gold tree, an example whose predicted Doc is parsed."""

    def example(tree: Tree) -> Example:
        if raw_text:
            return raw_text_example(nlp, tree)
        return gold_tokens_example(tree_to_doc(tree, nlp.vocab), gold_order)

    reorderers = [
        name for name in nlp.pipe_names if nlp.get_pipe_meta(name).factory == "disco_reorder"
    ]
    pairs = ((example.predicted, example) for example in map(example, trees))
    parsed = nlp.pipe(
        pairs, as_tuples=True, batch_size=_BATCH_SIZE, disable=reorderers if gold_order else []
    )
    return track((example for _, example in parsed), "Parsing", len(trees))

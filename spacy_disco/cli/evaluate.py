"""`spacy-disco evaluate`"""

import json
from collections.abc import Iterable
from typing import Annotated

import typer
from spacy.language import Language
from spacy.training import Example

from .. import evaluation
from ..documents import tree_to_doc
from ..errors import DiscoError
from ..evaluation import Scores
from ..formats import read
from ..formats.output import write_whole
from ..pipeline.corpus import gold_tokens_example
from ..pipeline.raw_text import raw_text_example
from ..pipeline.scoring import score_examples
from ..trees import Tree
from .loading import MODEL_HELP, Encoder, GpuId, load_pipeline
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
    as_json: Annotated[bool, typer.Option("--json", help="Write the scores as JSON.")] = False,
    output: Annotated[str, typer.Option("--output", "-o", help="The file to write.")] = "-",
    encoder: Encoder = None,
    gpu_id: GpuId = -1,
) -> None:
    """Score predicted trees, or a model, against gold trees."""
    if raw_text + gold_order > (model is not None):
        raise DiscoError("--raw-text and --gold-order need --model, and exclude each other")
    if model is None and predicted is not None:
        if gold == predicted == "-":
            raise DiscoError("only one of the two can be standard input")
        try:
            trees = track(read(gold), "Scoring")
            scores = evaluation.evaluate(trees, read(predicted), max_length=max_length)
        except DiscoError as error:
            if type(error) is not DiscoError:
                raise
            raise DiscoError(f"{gold} against {predicted}: {error}") from error
    elif model is not None and predicted is None:
        wanted = [tree for tree in read(gold) if max_length is None or len(tree) <= max_length]
        scores = score_model(load_pipeline(model, encoder, gpu_id), wanted, raw_text, gold_order)
    else:
        raise DiscoError("give either a file of predicted trees or --model")
    if not scores.sentences:
        raise DiscoError(f"{gold}: it has no sentence to score")
    report = json.dumps(scores.to_dict(), indent=2) if as_json else _table(scores, raw_text)
    write_whole([f"{report}\n".encode()], output)


def score_model(
    nlp: Language, trees: list[Tree], raw_text: bool = False, gold_order: bool = False
) -> Scores:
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
    return score_examples(track((example for _, example in parsed), "Parsing", len(trees)))


def _table(scores: Scores, raw_text: bool) -> str:
    def row(name: str, values: Iterable[float | None]) -> str:
        cells = ("n/a" if value is None else f"{value:.2f}" for value in values)
        return f"{name:<16}" + "".join(f"{cell:>11}" for cell in cells)

    edges, relocated = scores.orders.edges, scores.orders.relocated
    lines = [
        f"{'':<16}{'Recall':>11}{'Precision':>11}{'F1':>11}",
        row("All phrases", (scores.recall, scores.precision, scores.f1)),
        row("Discontinuous", (scores.disco_recall, scores.disco_precision, scores.disco_f1)),
        row("Action edges", (edges.recall, edges.precision, edges.f1)),
        row("Relocated words", (relocated.recall, relocated.precision, relocated.f1)),
        "",
        row("Exact match", [scores.exact_match]),
        row("Tag accuracy", [scores.tag_accuracy]),
        row("Exact order", [scores["exact_order"]]),
        row("LCS", [scores["lcs"]]),
        row("LSD", [scores["lsd"]]),
        row("% relocated", [scores["relocated_predicted"]]),
        row("  in the gold", [scores["relocated_gold"]]),
        f"{'Sentences':<16}{scores.sentences:>11}",
    ]
    if raw_text:
        lines.append(f"{'Unaligned words':<16}{scores.unaligned_words:>11}")
    return "\n".join(lines)

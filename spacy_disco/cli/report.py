"""What `spacy-disco evaluate` prints."""

import json
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from ..evaluation import Bootstrap, Breakdown, Counts, Scores
from ..evaluation.faults import FAULTS
from ..evaluation.surface import NO_TRACES, TO_SURFACE

_SURFACE_GOLD = {
    NO_TRACES: "the gold brackets read with no traces",
    TO_SURFACE: "to_surface of the gold trees",
}
_SHARES = (
    ("Functions right", "function_accuracy"),
    ("Word fn. right", "leaf_function_accuracy"),
    ("UPOS", "pos_accuracy"),
    ("Features", "feature_accuracy"),
    ("Lemmas", "lemma_accuracy"),
    ("UAS", "uas"),
    ("  no punctuation", "uas_no_punctuation"),
    ("LAS", "las"),
    ("  no punctuation", "las_no_punctuation"),
    ("Exact order", "exact_order"),
    ("LCS", "lcs"),
    ("LSD", "lsd"),
    ("% relocated", "relocated_predicted"),
    ("  in the gold", "relocated_gold"),
)


def json_report(scores: Scores, bootstrap: Bootstrap | None) -> str:
    report: dict[str, Any] = scores.to_dict()
    if scores.surface_gold is not None:
        report["surface_gold"] = scores.surface_gold
    if scores.short is not None:
        report["cutoff"] = {"length": scores.cutoff_length, **scores.short.to_dict()}
    if scores.calibration.error is not None:
        report["reliability"] = [bin._asdict() for bin in scores.calibration.bins]
    if scores.breakdown is not None:
        report["breakdown"] = scores.breakdown.to_dict()
    if bootstrap is not None:
        report["bootstrap"] = bootstrap.to_dict()
    return json.dumps(report, indent=2)


def text_report(scores: Scores, bootstrap: Bootstrap | None, raw_text: bool) -> str:
    sections: list[Iterable[str]] = [_totals(scores, raw_text)]
    if scores.surface_gold is not None:
        ways = " and ".join(_SURFACE_GOLD[way] for way in scores.surface_gold.split("+"))
        sections.insert(0, [f"Surface trees, against {ways}"])
    if scores.short is not None:
        sections.append([f"Sentences of up to {scores.cutoff_length} words"])
        sections.append(_totals(scores.short, raw_text))
    if scores.calibration.error is not None or scores.tree_calibration.error is not None:
        sections.append(_calibration(scores))
    if bootstrap is not None:
        sections.append(_bootstrap(bootstrap))
    if scores.breakdown is not None:
        sections.extend(_breakdown(scores.breakdown))
    return "\n\n".join("\n".join(section) for section in sections)


def _row(name: object, *values: str | float | None, digits: int = 2) -> str:
    def cell(value: str | float | None) -> object:
        return (
            f"{value:.{digits}f}" if isinstance(value, float) else "n/a" if value is None else value
        )

    return f"{name!s:<16}" + "".join(f"{cell(value):>11}" for value in values)


def _rates(counts: Counts) -> tuple[float | None, ...]:
    return counts.recall, counts.precision, counts.f1


def _totals(scores: Scores, raw_text: bool) -> Iterator[str]:
    """Rows for what a parser or a treebank may not have are left out where there is no figure."""
    has_orders = scores.orders.sentences > 0
    splits = scores.whole_sentences
    is_split_otherwise = splits.correct < splits.gold
    yield _row("", "Recall", "Precision", "F1")
    yield _row("All phrases", *_rates(scores.brackets))
    yield _row("Discontinuous", *_rates(scores.disco_brackets))
    yield _row("Unlabelled", *_rates(scores.unlabelled_brackets))
    for name, counts in (
        ("  discontinuous", scores.unlabelled_disco_brackets),
        ("Functions", scores.functions),
        ("Word functions", scores.leaf_functions),
        ("Secondary edges", scores.secondary_edges),
    ):
        if counts.f1 is not None:
            yield _row(name, *_rates(counts))
    if is_split_otherwise:
        yield _row("Whole sentences", *_rates(splits))
    if has_orders:
        yield _row("Action edges", *_rates(scores.orders.edges))
        yield _row("Relocated words", *_rates(scores.orders.relocated))
    yield ""
    yield _row("Exact match", scores.exact_match)
    yield _row("Tag accuracy", scores.tag_accuracy)
    figures = scores.to_dict()
    yield from (_row(name, figures[key]) for name, key in _SHARES if figures[key] is not None)
    yield _row("Sentences", splits.gold if is_split_otherwise else scores.sentences)
    if is_split_otherwise:
        yield _row("  in stretches", scores.sentences)
    if scores.failed_parses:
        yield _row("Failed parses", scores.failed_parses)
    if raw_text:
        yield _row("Unaligned words", scores.unaligned_words)


def _calibration(scores: Scores) -> Iterator[str]:
    yield _row("Calibration", "Phrases", "With a gap", "Trees")
    yield _row("Expected error", scores.ece, scores.disco_ece, scores.tree_ece, digits=4)
    if scores.ece is not None:
        yield ""
        yield _row("Score", "Phrases", "Mean score", "Right")
        for low, high, *figures in scores.calibration.bins:
            yield _row(f"{low}-{high}", *figures, digits=4)


def _bootstrap(bootstrap: Bootstrap) -> Iterator[str]:
    yield f"Paired bootstrap: {bootstrap.samples:,} samples, seed {bootstrap.seed}"
    yield _row("F1", "This", "Other", "Difference", "95% from", "to")
    for name, found in (("All phrases", bootstrap.f1), ("Discontinuous", bootstrap.disco_f1)):
        yield _row(name, *(vars(found).values() if found else [None] * 5))


def _breakdown(breakdown: Breakdown) -> Iterator[Iterable[str]]:
    yield _table("Label", breakdown.by_label)
    if breakdown.disco_by_label:
        yield _table("Label, with gap", breakdown.disco_by_label)
    yield _table("Sentence length", breakdown.by_length)
    yield _table("Gaps", breakdown.by_gaps)
    if breakdown.by_kind:
        yield _table("Kind of sentence", breakdown.by_kind)
    if breakdown.secondary_by_function:
        yield _table("Secondary edge", breakdown.secondary_by_function)
    faults = (_row(FAULTS[name], *counts.values()) for name, counts in breakdown.faults.items())
    yield [_row("Well-formedness", "Gold", "Predicted"), *faults]
    for sentence in breakdown.worst:
        yield [
            f"Sentence {sentence.id}: {len(sentence.missing)} missing, {len(sentence.extra)} extra",
            f"  {' '.join(sentence.gold.words)}",
            *(f"  missing {node!r}" for node in sentence.missing),
            *(f"  extra   {node!r}" for node in sentence.extra),
        ]


def _table(title: str, rows: Mapping[Any, Counts]) -> Iterator[str]:
    yield _row(title, "Gold", "Predicted", "Recall", "Precision", "F1")
    for name, counts in rows.items():
        yield _row(name, counts.gold, counts.predicted, *_rates(counts))

"""The scores that `spacy train` logs and `nlp.evaluate` returns, as fractions."""

from collections.abc import Iterable, Iterator
from typing import Any

from spacy.training import Example

from ..documents.orders import get_doc_order
from ..documents.storage import TREES, Stored
from ..documents.trees import get_doc_trees, stored_tree
from ..errors import DiscoError
from ..evaluation import BracketScorer, Scores
from ..transforms import move_punctuation
from ..trees import Tree, join_trees
from .corpus import NO_TREES


def score_examples(examples: Iterable[Example]) -> Scores:
    """Score Docs whose tokens and sentences may differ from the gold ones."""
    scorer = BracketScorer()
    unparsed = True
    for example in examples:
        predicted = get_doc_trees(example.predicted)
        if predicted:
            unparsed = False
            for gold, found in _same_stretches(example, predicted):
                scorer.add(gold, found)
    if not unparsed and not scorer.scores.sentences:
        raise DiscoError(f"the evaluation data {NO_TREES}")
    return scorer.scores


def score_trees(examples: Iterable[Example], **unused: Any) -> dict[str, Any]:
    scores = score_examples(examples)
    percentages = {
        "bracket_f1": scores.f1,
        "bracket_precision": scores.precision,
        "bracket_recall": scores.recall,
        "bracket_exact": scores.exact_match,
        "disco_f1": scores.disco_f1,
        "disco_precision": scores.disco_precision,
        "disco_recall": scores.disco_recall,
        "leaf_tag_acc": scores.tag_accuracy,
    }
    fractions = {key: value and value / 100 for key, value in percentages.items()}
    return {**fractions, "unaligned_words": scores.unaligned_words}


def score_orders(examples: Iterable[Example], **unused: Any) -> dict[str, Any]:
    """The share of gold sentences whose words come in exactly the canonical order."""
    correct = total = 0
    for example in examples:
        order = get_doc_order(example.predicted)
        if order is None:
            continue
        offsets = [token.idx for token in example.predicted]
        ranks = {offsets[index]: rank for rank, index in enumerate(order)}
        for stored in TREES.within(example.reference):
            gold = move_punctuation(stored_tree(stored)).canonical_order
            found = [ranks.get(stored.tokens[word].idx) for word in gold]
            known = [rank for rank in found if rank is not None]
            correct += known == sorted(known)
            total += 1
    return {"order_exact": correct / total if total else None}


def _same_stretches(example: Example, predicted: list[Tree]) -> Iterator[tuple[Tree, Tree]]:
    """Pairs of trees over the same text. Sentences are joined until both sides end together.

    A stretch in which some words have no gold tree is left out.
    """
    gold: dict[int, Stored] = {
        stored.tokens[0].i: stored for stored in TREES.within(example.reference)
    }
    pending = iter(predicted)
    wanted: list[Tree] = []
    found: list[Tree] = []
    lead = 0  # How many more characters the gold side has covered.
    complete = True
    position = 0
    while position < len(example.reference):
        if position in gold:
            wanted.append(stored_tree(gold[position]))
            size = _characters(wanted[-1].words)
            position = gold[position].tokens[-1].i + 1
        else:
            size = _characters([example.reference[position].text])
            complete &= size == 0
            position += 1
        lead += size
        while lead > 0:
            tree = next(pending, None)
            if tree is None:
                raise DiscoError(f"the gold Doc has more text than {example.text[:60]!r}")
            found.append(tree)
            lead -= _characters(tree.words)
        if lead == 0:
            if wanted and complete:
                yield join_trees(wanted), join_trees(found)
            wanted, found, complete = [], [], True


def _characters(words: Iterable[str]) -> int:
    return sum(len(part) for word in words for part in word.split())

"""What is added to an English treebank, and how much of each kind."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice, pairwise
from random import Random
from typing import NamedTuple

from spacy_disco.transforms import move_punctuation, remove_words
from spacy_disco.trees import Node, Tree

from . import degrees, extraposing, fronting
from .linking import with_secondary_edges
from .parts import Part, sentence, swap, word
from .stock import BE, HAVE, Stock, Unfit, require, verb_path


class Kind(NamedTuple):
    make: Callable[[Stock], Part]
    share: float
    """New sentences for each one in the treebank."""
    unmoved: float = 0
    """The share of them that are also added with nothing moved."""


def _prefixed(stock: Stock) -> Part:
    """A verb or a noun with a prefix and a hyphen, which the treebank has few of."""
    path = verb_path(fronting.plain_clause(stock))
    head, prefixes = path[-1].children[0], ["re", "re", "re", "co", "pre"]
    require(head.text not in BE | HAVE and len(head.text) > 4 and " NP" in path[-1].shape)
    subject = path[0].children[0]
    if subject.words[-1] in stock.persons:
        path, head, prefixes = [path[0], subject], subject.children[-1], ["co", "ex", "non"]
    return swap([*path, head], word(head.label, f"{stock.pick(prefixes)}-{head.text}"))


KINDS = {
    "subject-relative": Kind(extraposing.relative_from_subject, 0.028, 0.2),
    "subject-pp": Kind(extraposing.pp_from_subject, 0.030, 0.2),
    "subject-complement": Kind(extraposing.complement_from_subject, 0.009, 0.2),
    "object": Kind(extraposing.from_object, 0.018, 0.3),
    "fronted-object": Kind(fronting.fronted_object, 0.026),
    "fronted-pp": Kind(fronting.fronted_pp, 0.010),
    "fronted-predicate": Kind(fronting.fronted_predicate, 0.005),
    "subject-quantity": Kind(degrees.quantity_in_subject, 0.011, 0.1),
    "object-quantity": Kind(degrees.quantity_in_object, 0.007, 0.3),
    "degree": Kind(degrees.degree, 0.011, 0.3),
    "verbs-own": Kind(extraposing.verbs_own_phrase, 0.044),
    "after-adverbial": Kind(extraposing.after_adverbial, 0.014),
    "in-place": Kind(extraposing.modified_in_place, 0.012),
    "dislocated": Kind(fronting.dislocated, 0.007),
    "opened": Kind(fronting.opened, 0.018),
    "plain": Kind(fronting.plain_clause, 0.008),
    "infinitive-subject": Kind(fronting.infinitive_subject, 0.004),
    "prefixed": Kind(_prefixed, 0.005),
}

_TRIES = 400
_LONGEST_REAL = 34


def english_additions(trees: Sequence[Tree], others: Sequence[Tree], seed: int = 0) -> list[Tree]:
    """New trees for a treebank with Penn's labels. An id names its tree's kind, as `degree:7`.

    `others` are trees that are not trained on whole, and give only what they have of gaps.
    """
    stock = Stock(trees, others, Random(seed))
    found: dict[str, list[Tree]] = {}
    for name, kind in KINDS.items():
        count = round(kind.share * len(trees))
        clauses = list(islice(_clauses(stock, kind, _TRIES * count), count))
        found[name] = [with_secondary_edges(sentence(clause)) for clause in clauses]
        unmoved = clauses[: round(kind.unmoved * len(clauses))]
        found[f"{name}-unmoved"] = [with_secondary_edges(sentence(it, False)) for it in unmoved]
    found["repeated"] = list(_with_rare_gap(trees))
    found["borrowed"] = list(_with_rare_gap(others))
    return [
        tree.replace(id=f"{name}:{number}")
        for name, made in found.items()
        for number, tree in enumerate(made, 1)
    ]


def _clauses(stock: Stock, kind: Kind, tries: int) -> Iterator[Part]:
    seen = set()
    for _ in range(tries):
        try:
            clause = kind.make(stock)
        except Unfit:
            continue
        if clause.words not in seen:
            seen.add(clause.words)
            yield clause


def _with_rare_gap(trees: Sequence[Tree]) -> Iterator[Tree]:
    """The trees that are not long, once their bracketed asides are gone, and have a rare gap."""
    for tree in trees:
        if tree.canonical_order == tuple(range(len(tree))):
            continue
        asides = [node for node in tree.constituents("PRN") if node.words[0] in ("(", "[")]
        tree = move_punctuation(remove_words(tree, (i for node in asides for i in node.indices)))
        if len(tree) <= _LONGEST_REAL and any(map(_is_rare, tree.constituents(discontinuous=True))):
            yield tree


def _is_rare(node: Node) -> bool:
    """Whether its gap is not from a wh-word, a quotation, or an "it" that stands for a clause."""
    for before, after in pairwise(node.children):
        if before.is_discontinuous or before.indices[-1] + 1 == after.indices[0]:
            continue
        if "TPC" in (before.function or ""):
            is_quoted = any(tag in ("``", "''", '"') for tag in node.tree.tags)
            return before.label in ("NP", "PP", "ADJP", "VP") and not is_quoted
        is_expletive = [text.lower() for text in before.words] == ["it"]
        if not before.label.startswith("WH") and not is_expletive and not after.is_leaf:
            return node.label in ("NP", "ADJP", "ADVP", "PP")
    return False

"""`doc.noun_chunks` over our dependencies. spaCy's own rules expect other labels than UD's."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from spacy.errors import Errors
from spacy.tokens import Doc, Span, Token

from ..annotation.storage import written_by_us

Chunk = tuple[int, int, int]

_NOUNS = frozenset({"NOUN", "PROPN", "PRON"})
_BEFORE = frozenset({"det", "amod", "nummod", "compound", "nmod", "acl", "flat", "goeswith"})
_AFTER = frozenset({"flat", "fixed", "goeswith", "compound"})
"""The relations of what a chunk holds before its noun, and after it."""


@dataclass(frozen=True)
class NounChunks:
    """It stands in a Vocab for the language's own rules, which other Docs still get."""

    others: Callable[[Doc | Span], Iterable[Chunk]] | None

    @staticmethod
    def install(owner: object, attribute: str) -> None:
        if not isinstance(others := getattr(owner, attribute), NounChunks):
            setattr(owner, attribute, NounChunks(others))

    def __call__(self, text: Doc | Span) -> Iterable[Chunk]:
        if "dep" in written_by_us(text.doc):
            return _chunks(text)
        if self.others is None:
            raise NotImplementedError(Errors.E894.format(lang=text.vocab.lang))
        return self.others(text)


def _chunks(text: Doc | Span) -> Iterator[Chunk]:
    """A noun, what stands before it, and the rest of its name. Of two that overlap, the outer."""
    if not text.doc.has_annotation("POS"):
        raise ValueError(Errors.E1019)
    label, end = text.vocab.strings.add("NP"), 0
    nouns = (token for token in text if token.pos_ in _NOUNS and _relation(token) not in _AFTER)
    for start, stop in sorted(map(_extent, nouns), key=lambda ends: (ends[0], -ends[1])):
        if start >= end:
            yield start, (end := stop), label


def _extent(noun: Token) -> tuple[int, int]:
    first = last = noun.i
    for child in reversed(list(noun.lefts)):
        relation = _relation(child)
        if relation in _BEFORE and not _has_gap(noun, child.left_edge.i, noun.i):
            first = min(first, child.left_edge.i)
        elif relation not in ("punct", "dep"):
            break
    for child in noun.rights:
        relation = _relation(child)
        end = child.right_edge.i if relation == "compound" else child.i
        if relation in _AFTER and not _has_gap(noun, noun.i + 1, end):
            last = end
        elif relation not in ("punct", "dep"):
            break
    return first, last + 1


def _has_gap(noun: Token, start: int, end: int) -> bool:
    """Whether a word there is not below the noun, as the verb in Russian "Какую купил книгу"."""
    between = noun.doc[start:end]
    return not all(noun.is_ancestor(token) or token.pos_ == "PUNCT" for token in between)


def _relation(token: Token) -> str:
    return token.dep_.partition(":")[0]

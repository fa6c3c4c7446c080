"""Phrases in the making."""

from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(eq=False)
class Part:
    """A word or a phrase."""

    label: str
    function: str | None
    word: int
    """The index of the word, or of the phrase's head word."""
    tag: str
    text: str
    """The tag of that word, and its spelling."""
    children: tuple["Part", ...] = ()


def phrase(label: str, head: Part, function: str | None, others: Iterable[Part]) -> Part:
    """The head takes the function, and leaves its own to the new phrase."""
    children = sorted([head, *others], key=lambda child: child.word)
    made = Part(label, head.function, head.word, head.tag, head.text, tuple(children))
    head.function = function
    return made

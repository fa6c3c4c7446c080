"""What a label, a string or a regular expression matches.

Tregex sees `NP-SBJ` as one label, and here that is the label `NP` with the function `SBJ`. So a
description that says nothing of functions ignores them, and one that names them asks for them.
"""

import math
import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from time import monotonic

import regex

from ..trees import ROOT, ROOT_LABELS
from ..trees.words import BRACKET_NAMES
from .clock import Clock

Label = str | tuple[str, str | None]
"""A text, alone or with its node's function."""
Groups = tuple[str | None, ...]
"""What a regular expression matched, and then each of its groups."""

_MAX_REMEMBERED = 50_000
_MAX_REPEATS = 100_000
"""`regex` unrolls a counted repeat when it compiles."""
_FIRST_TRY = 0.02
_ANNOTATION = r"-=|#^~_\["
_CATEGORY = re.compile(rf"-[A-Z]+-|.[^{_ANNOTATION}]*|", re.DOTALL)
_READ_AS = {**dict.fromkeys(ROOT_LABELS, ROOT), **BRACKET_NAMES}


@lru_cache(maxsize=4096)
def basic_category(label: str) -> str:
    """`NP` for `NP-SBJ=2`, as Tregex's `@` has it."""
    return _CATEGORY.findall(label)[0]


def as_read(literal: str) -> str:
    """What the readers make of a treebank's `TOP` or `-LRB-`."""
    return _READ_AS.get(literal, literal) if literal else literal


class Expression:
    """A regular expression that may match any part of a text, or of its basic category."""

    def __init__(self, source: str, ignore_case: bool = False, basic: bool = False) -> None:
        source = _from_java(source)
        counts = re.findall(r"(?<!\\)\{\s*([0-9]+)", source)
        if math.prod(int(count) or 1 for count in counts) > _MAX_REPEATS:
            raise OverflowError
        flags = regex.IGNORECASE * ignore_case | (regex.V1 if "&&[" in source else regex.V0)
        self._compiled = regex.compile(source, flags)
        self._basic = basic
        without_ranges = re.sub(r"\[[^]]*]", lambda part: re.sub(r"\w-\w", "", part[0]), source)
        self._has_hyphen = "-" in without_ranges
        self._is_linear = not re.search(r"[*+{]|(?<!\()\?|\(.*\||\(\?(?![:!=])", source, re.DOTALL)
        self.groups: int = self._compiled.groups

    @staticmethod
    def exactly(text: str, ignore_case: bool, basic: bool) -> "Expression":
        """With `basic`, annotations may follow the text."""
        end = rf"(?![^{_ANNOTATION}])" if basic else r"\Z"
        return Expression(rf"\A{re.escape(text)}{end}", ignore_case)

    def find(self, text: str, function: str | None, clock: Clock) -> Groups | None:
        if self._basic:
            found = self._search(basic_category(text), clock)
        elif function and self._has_hyphen:
            found = self._search(f"{text}-{function}", clock)
        else:
            found = self._search(text, clock)
            if function and not found:
                found = self._whole_parts(f"{text}-{function}", clock)
        return (found[0], *found.groups()) if found else None

    def _whole_parts(self, label: str, clock: Clock) -> "regex.Match[str] | None":
        """`/SBJ/` finds `NP-SBJ`, but `/P$/` doesn't find `S-TMP`."""
        found = self._search(label, clock)
        edged = f"-{label}-"
        return found if found and edged[found.start()] == edged[found.end() + 1] == "-" else None

    def _search(self, text: str, clock: Clock) -> "regex.Match[str] | None":
        """A match can't be paused to look at the clock, so it starts again with twice the time."""
        if self._is_linear:  # Timing it would take longer than matching it.
            return self._compiled.search(text, concurrent=False)
        seconds, is_slow = _FIRST_TRY, False
        while True:
            try:
                return self._compiled.search(text, timeout=seconds, concurrent=is_slow)
            except (TimeoutError, MemoryError):
                clock.check()
                seconds, is_slow = max(min(2 * seconds, clock.end - monotonic()), _FIRST_TRY), True


class Texts:
    """Alternatives for a label or a word."""

    def __init__(self, literals: Iterable[str], expressions: Sequence[Expression]) -> None:
        self.literals, self.expressions = frozenset(literals), expressions
        self._with_functions = [
            (label, frozenset(functions))
            for label, *functions in (literal.split("-") for literal in self.literals)
            if functions
        ]
        self.is_plain = not (self.expressions or self._with_functions)
        """Whether a text fits just if it is one of the literals."""
        self._remembered: dict[Label, bool] = {}

    def fit(self, labels: Sequence[Label], clock: Clock) -> list[bool | None]:
        """Whether each is one of the alternatives."""
        if len(self._remembered) >= _MAX_REMEMBERED:
            self._remembered.clear()
        fits = list(map(self._remembered.get, labels))
        place = 0
        for _ in range(fits.count(None)):
            place = fits.index(None, place)
            label = labels[place]
            text, function = (label, None) if isinstance(label, str) else label
            fits[place] = self._remembered[label] = self.find(text, function, clock) is not None
        return fits

    def find(self, text: str, function: str | None, clock: Clock) -> Groups | None:
        if text in self.literals:
            return (text,)
        if function:
            own = function.split("-")
            if any(text == label and parts.issubset(own) for label, parts in self._with_functions):
                return (f"{text}-{function}",)
        for expression in self.expressions:
            clock.check()
            if groups := expression.find(text, function, clock):
                return groups
        return None


def _from_java(source: str) -> str:
    r"""Of Java's notation, `regex` lacks `\Q…\E` and means something else by `\p{Punct}`."""

    def translated(escape: re.Match[str]) -> str:
        if escape[1] is not None:
            return re.escape(escape[1])
        return escape[0].replace("{Punct}", "{Posix_Punct}")

    return re.sub(r"(?s)\\Q(.*?)(?:\\E|\Z)|\\[pP]\{Punct}|\\.", translated, source)

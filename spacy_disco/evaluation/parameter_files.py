"""The parameter files of evalb and disco-dop, such as `COLLINS.prm` and `proper.prm`."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

from ..formats.sources import open_sources
from ..formats.text import numbered_lines
from .parameters import Parameters, scoring_spelling

_CUTOFF_LENGTH = 40
"""Both programs' default."""
_NAMES = ("DELETE_LABEL", "DELETE_WORD", "DELETE_LABEL_FOR_LENGTH", "QUOTE_LABEL")
_PAIRS = ("EQ_LABEL", "EQ_WORD")
_NUMBERS = ("CUTOFF_LEN", "DEBUG", "MAX_ERROR")
_SWITCHES = ("LABELED", "DISC_ONLY")
_ONLY_OFF = ("LA", "TED", "DEP", "DELETE_ROOT_PRETERMS", "PRESERVE_FUNCTIONS")


def read_parameters(path: str | Path) -> Parameters:
    """A key that is unknown, or asks for what isn't computed here, is an error."""
    given: defaultdict[str, list[list[str]]] = defaultdict(list)
    for source in open_sources(path):
        for number, line in numbered_lines(source):
            key, *values = line.split() or ["#"]
            if not key.startswith("#"):
                if fault := _fault(key, values):
                    raise source.error(f"line {number}", fault)
                given[key].append(values)

    def names(key: str) -> frozenset[str]:
        return frozenset(values[0] for values in given[key])

    def last(key: str, default: int) -> int:
        return int(given[key][-1][0]) if given[key] else default

    return Parameters(
        deleted_labels=names("DELETE_LABEL"),
        deleted_words=frozenset(map(scoring_spelling, names("DELETE_WORD"))),
        equal_labels=_classes(given["EQ_LABEL"]),
        equal_words=_classes(list(map(scoring_spelling, pair)) for pair in given["EQ_WORD"]),
        labelled=bool(last("LABELED", 1)),
        discontinuous_only=bool(last("DISC_ONLY", 0)),
        cutoff_length=last("CUTOFF_LEN", _CUTOFF_LENGTH),
        lengthless_tags=names("DELETE_LABEL_FOR_LENGTH"),
    )


def _fault(key: str, values: Sequence[str]) -> str | None:
    value = " ".join(values)
    if key in _NAMES:
        return None if len(values) == 1 else f"{key} takes one value"
    if key in _PAIRS:
        return None if len(values) == 2 else f"{key} takes two values"
    if key in _NUMBERS:
        return None if value.isdecimal() and len(value) < 20 else f"{key} takes a whole number"
    if key in _SWITCHES:
        return None if value in ("0", "1") else f"{key} takes 0 or 1"
    if key in _ONLY_OFF:
        return None if value == "0" else f"{key} is not supported, and can only be 0"
    known = ", ".join(sorted([*_NAMES, *_PAIRS, *_NUMBERS, *_SWITCHES]))
    return f"unknown key {key[:40]!r}; the keys are {known}"


def _classes(pairs: Iterable[Sequence[str]]) -> dict[str, str]:
    """For each name, one that stands for all that it equals, also by way of others."""
    standing: dict[str, str] = {}
    for first, second in pairs:
        kept, merged = standing.setdefault(first, first), standing.setdefault(second, second)
        standing = {name: kept if other == merged else other for name, other in standing.items()}
    return standing

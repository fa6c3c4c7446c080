"""The rules of an annotation scheme that pick a phrase's head and name its other children."""

import fnmatch
import re
import tomllib
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cache, lru_cache
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

from ..errors import DiscoError

SCHEMES = ("penn", "alpino", "tiger", "historical", "generic")
"""The packaged rules. Of those that fit a tree equally well, the first is taken."""

_FOLDER = Path(__file__).with_name("schemes")
_LISTS = ("signs", "functions", "avoid", "conjunctions")
_TABLES = ("heads", "relations")
_ANY = "*"
_CONDITIONS = ("before", "after", "nearest", "conjunct", "no-NP")
_AFTER_CATEGORY = re.compile(r"(?<=\w)(?:[-=*\[]|\(\w).*", re.DOTALL)


class _Line(NamedTuple):
    """A line of a rule: its first word, and the labels and functions that follow it."""

    word: str
    labels: re.Pattern[str]
    functions: frozenset[str]


class HeadRules:
    """Rules from a mapping with the keys of a rule file. `load` reads such a file.

    >>> rules = HeadRules({"base": "penn", "heads": {"VP": ["first VP", "first VB*"]}})
    >>> rules.head("VP", ["VBZ", "VP"], [None, None])
    1
    """

    def __init__(self, settings: Mapping[str, Any], name: str = "the head rules") -> None:
        _check(settings, name)
        self.name = name
        base = _packaged(settings["base"])._settings if "base" in settings else {}
        self._settings: dict[str, Any] = {
            **{key: settings.get(key, base.get(key, [])) for key in _LISTS},
            **{key: {**base.get(key, {}), **_by_label(settings.get(key, {}))} for key in _TABLES},
        }
        self._signs = frozenset(" ".join(self._settings["signs"]).split())
        self._avoid = frozenset(self._settings["avoid"])
        self.conjunctions = frozenset(self._settings["conjunctions"])
        self._heads = self._settings["heads"]
        self._relations = self._settings["relations"]

    @staticmethod
    def load(source: "str | PathLike[str] | HeadRules") -> "HeadRules":
        """The packaged rules of that name, such as `penn`, or the rules in that TOML file."""
        if isinstance(source, HeadRules):
            return source
        if isinstance(source, str) and source in SCHEMES:
            return _packaged(source)
        try:
            settings = tomllib.loads(Path(source).read_text(encoding="utf-8-sig"))
        except OSError as error:
            raise DiscoError(
                f"{source}: {error.strerror}; head rules are a TOML file or one of "
                f"{', '.join(SCHEMES)}"
            ) from error
        except ValueError as error:
            raise DiscoError(f"{source}: head rules must be TOML in UTF-8: {error}") from error
        return HeadRules(settings, str(source))

    def head(self, label: str, labels: Sequence[str], functions: Sequence[str | None]) -> int:
        """The place of the head among children with these labels and functions."""
        places: Sequence[int] = range(len(labels))
        for function in self._settings["functions"]:
            if function in functions:
                places = [place for place in places if functions[place] == function]
                break
        if len(places) == 1:
            return places[0]
        parts = [function.split("-") if function else [] for function in functions]
        preferred = [place for place in places if self._avoid.isdisjoint(parts[place])]
        for rule in _rules(self._heads, label):
            for allowed in map(set, (preferred, places)):
                for line in rule:
                    for place in places if line.word == "first" else reversed(places):
                        if not line.functions.isdisjoint(parts[place]) or (
                            place in allowed and line.labels.match(category(labels[place]))
                        ):
                            return place
        return (preferred or places)[0]

    def relation(self, label: str, child: str, conditions: Collection[str]) -> str | None:
        """What to call a child of such a phrase, if the child has no function."""
        for line in chain(*_rules(self._relations, label)):
            condition, _, relation = line.word.rpartition(":")
            if (not condition or condition in conditions) and line.labels.match(category(child)):
                return relation
        return None

    def __repr__(self) -> str:
        return f"<HeadRules {self.name}>"


def fitting_rules(labels: Iterable[str], functions: Iterable[str | None]) -> HeadRules:
    """The packaged rules that know most of these tags, labels and functions."""
    seen = Counter(map(category, labels))
    known = seen.total() - 1  # No scheme lists the root.
    seen.update(f"-{function}" for function in functions if function)
    votes = {
        name: sum(seen[sign] for sign in seen.keys() & _packaged(name)._signs) for name in SCHEMES
    }
    best = max(SCHEMES, key=votes.__getitem__)
    return _packaged(best if 2 * votes[best] > known else "generic")


@lru_cache(maxsize=4096)
def category(label: str) -> str:
    """A label without what is joined to it, as in `NP-SBJ`, `VP*` or `WW(pv,tgw,ev)`."""
    return label if label.startswith("-") else _AFTER_CATEGORY.sub("", label)


@cache
def _packaged(name: str) -> HeadRules:
    return HeadRules(tomllib.loads((_FOLDER / f"{name}.toml").read_text(encoding="utf-8")), name)


def _rules(table: Mapping[str, list[_Line]], label: str) -> list[list[_Line]]:
    return [table.get(category(label).upper(), []), table.get(_ANY, [])]


def _by_label(table: Mapping[str, list[str]]) -> dict[str, list[_Line]]:
    return {
        label: list(map(_line, lines))
        for labels, lines in table.items()
        for label in labels.upper().split()
    }


def _line(text: str) -> _Line:
    word, *names = text.split()
    pattern = "|".join(map(fnmatch.translate, names))
    functions = frozenset(name[1:] for name in names if name.startswith("-"))
    return _Line(word, re.compile(pattern, re.IGNORECASE), functions)


def _check(settings: Mapping[str, Any], name: str) -> None:
    keys = ("base", *_LISTS, *_TABLES)
    for key, value in settings.items():
        if key not in keys:
            raise DiscoError(f"{name}: there is no key {key!r}; these are: {', '.join(keys)}")
        if key == "base" and value not in SCHEMES:
            raise DiscoError(f"{name}: base is {value!r}, and must be one of {', '.join(SCHEMES)}")
        if key in _LISTS and not _is_texts(value):
            raise DiscoError(f"{name}: {key} must be a list of strings")
        if key in _TABLES:
            if not isinstance(value, Mapping):
                raise DiscoError(f"{name}: {key} must be a table, with a rule for each label")
            for label, lines in value.items():
                _check_rule(lines, key == "heads", f"{name}: {key}.{label}")


def _check_rule(lines: Any, is_for_heads: bool, place: str) -> None:
    if not _is_texts(lines):
        raise DiscoError(f"{place} must be a list of strings")
    for line in lines:
        first, *labels = line.split() or [""]
        if is_for_heads and not (labels and first in ("first", "last")):
            raise DiscoError(f"{place}: {line!r} must be 'first' or 'last', and then labels")
        if not labels or first.rpartition(":")[0] not in ("", *_CONDITIONS):
            raise DiscoError(
                f"{place}: {line!r} must be a name, perhaps after one of "
                f"{':, '.join(_CONDITIONS)}:, and then labels"
            )


def _is_texts(value: object) -> bool:
    return isinstance(value, list | tuple) and all(isinstance(text, str) for text in value)

"""The fields of a request, checked."""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, TypeVar

from ..drawing.style import Style
from ..errors import DiscoError

Request = Mapping[str, Any]
Cancelled = Callable[[], bool]
"""Tells whether nobody waits for the answer any more."""
Value = TypeVar("Value")

_OPTIONS = ("functions", "scores", "heads", "root", "tags", "secondary_edges")


def never() -> bool:
    return False


def field(request: Request, name: str, kind: type[Value], default: Value) -> Value:
    value = request.get(name, default)
    if type(value) is not kind:
        raise DiscoError(f"{name} must be of type {kind.__name__}")
    if isinstance(value, str) and re.search("[\ud800-\udfff]", value):
        raise DiscoError(f"{name} has half of a surrogate pair, which is no character")
    return value


def style_of(request: Request) -> Style:
    """Each option of a style is a field of its own."""
    usual = Style(scores=True, scores_in_titles=False)
    return replace(usual, **{n: field(request, n, bool, getattr(usual, n)) for n in _OPTIONS})

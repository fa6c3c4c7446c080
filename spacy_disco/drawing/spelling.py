"""Words as they can be shown."""

import unicodedata

from wcwidth import wcswidth, wcwidth

_HIDDEN = frozenset({"Cc", "Cf", "Cs", "Zl", "Zp"})
_JOINERS = "\u200c\u200d"
_NOT_IN_XML = "\ufffe\uffff"


def visible(text: str) -> str:
    r"""Spell out what has no shape, moves a cursor, or can't stand in XML.

    >>> print(visible("a\nb\x1b\u202e é"))
    a\nb\x1b\u202e é
    """
    if text.isascii() and text.isprintable():
        return text
    parts = []
    for place, character in enumerate(text):
        joins = character in _JOINERS and 0 < place < len(text) - 1
        is_hidden = unicodedata.category(character) in _HIDDEN or character in _NOT_IN_XML
        parts.append(ascii(character)[1:-1] if is_hidden and not joins else character)
    shown = "".join(parts)
    # An accent with no letter would settle on its neighbour.
    return f"◌{shown}" if wcwidth(shown[0]) == 0 else shown


def cells(text: str) -> int:
    """How many cells of a terminal a visible text takes."""
    return len(text) if text.isascii() else wcswidth(text)

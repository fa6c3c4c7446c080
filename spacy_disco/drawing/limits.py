"""How large a picture may be. Its area, and so its cost, grows with the square of its length."""

from ..errors import FormatError

WORDS = 2_000
WORDS_IN_SVG = 10_000
WORDS_IN_NOTEBOOK = 500
PARTS_FOR_A_WORD = 2
"""Phrases and edges may be this many times a format's words."""
GAPS = 2_000
CROSSINGS = 100_000
CELLS = 10_000_000
PIXELS = 50_000_000
WORDS_IN_DOCUMENT = 20_000


def check(count: int, limit: int, what: str, advice: str = "draw a part of it") -> None:
    if count > limit:
        raise FormatError(f"the picture would have more than the {limit:,} {what}; {advice}")

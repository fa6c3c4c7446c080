"""Which rows of a fast parser's table stand for a word: its own, and those of its parts.

Stored weights depend on how the rows are found, so a change needs a new `WordTable` version.
"""

import re
import zlib
from array import array
from collections import Counter
from collections.abc import Container, Sequence
from functools import lru_cache, partial
from itertools import chain, count

import numpy
from numpy.typing import NDArray

from ...trees.words import plain_spelling

_HASHED_ROWS = 8192
"""For shapes and affixes. Then come the unknown word, the known words, and the pieces."""
UNKNOWN = _HASHED_ROWS
FIRST_WORD = UNKNOWN + 1
_ROWS, _PIECE_ROWS = 7, 2
"""Of each word. Only a table that has pieces gives it rows for those."""
PIECE_LENGTHS = range(3, 11)
_LONGEST = 48
_SHORTEST_PART = 4
_DIGIT = re.compile(r"\d")
_SHAPES = re.compile(r"(0{4})0+|([^0])\2+")


def key_of(word: str) -> str:
    """What a word is known by, whatever its case and its digits."""
    return _spelling(word).lower()


def most_frequent(counts: Counter[str], limit: int) -> dict[str, str]:
    """The keys that were seen more than once, each with its most frequent spelling."""
    totals: Counter[str] = Counter()
    spellings: dict[str, str] = {}
    for word, times in counts.most_common():
        totals[key := key_of(word)] += times
        spellings.setdefault(key, word)
    return {key: spellings[key] for key, times in totals.most_common(limit) if times > 1}


class WordRows:
    """An unknown word takes the row of the longest known word that ends it, as in a compound."""

    def __init__(self, words: Sequence[str], pieces: Sequence[str] = ()) -> None:
        known = dict(zip(words, count(FIRST_WORD)))
        self._rows = lru_cache(maxsize=1 << 16)(
            partial(_rows, known, dict(zip(pieces, count(FIRST_WORD + len(words)))))
        )
        self._count = _ROWS + _PIECE_ROWS * bool(pieces)

    def __call__(self, sentences: Sequence[Sequence[str]]) -> NDArray[numpy.int32]:
        """-> (words, rows of a word). The word's own row comes first."""
        packed = bytearray().join(map(self._rows, chain.from_iterable(sentences)))
        return numpy.frombuffer(packed, numpy.int32).reshape(-1, self._count)


def _spelling(word: str) -> str:
    word = plain_spelling(word[-_LONGEST:])
    return word if word.isalpha() else _DIGIT.sub("0", word)


def _rows(known: dict[str, int], pieces: dict[str, int], word: str) -> bytes:
    spelling = _spelling(word)
    key = spelling.lower()
    row, how = known.get(key), "known"
    if row is None:
        ends = (key[start:] for start in range(1, len(key) - _SHORTEST_PART + 1))
        row, how = next(filter(None, map(known.get, ends)), UNKNOWN), "unknown"
    suffixes = (f"{key[-size:]}>{size}" for size in range(1, 5))
    features = [f"{how} {_shape(spelling)}", f"<{key[:3]}", *suffixes]
    found = [pieces[piece] for piece in _longest_pieces(key, pieces)] if pieces else []
    features += ["no piece"] * (_PIECE_ROWS - len(found)) * bool(pieces)
    hashes = [zlib.crc32(feature.encode("utf-8", "replace")) for feature in features]
    return array("i", [row, *[value % _HASHED_ROWS for value in hashes], *found]).tobytes()


def _longest_pieces(key: str, pieces: Container[str]) -> list[str]:
    """The word is cut from the left, each time after the longest piece that starts there.

    >>> _longest_pieces("unlockable", {"unl", "unlock", "lock", "able"})
    ['unlock', 'able']
    """
    found, start = [], 0
    while start < len(key):
        for length in reversed(PIECE_LENGTHS):
            if (piece := key[start : start + length]) in pieces:
                found.append(piece)
                start += len(piece)
                break
        else:
            start += 1
    return sorted(found, key=len, reverse=True)[:_PIECE_ROWS]


def _shape(word: str) -> str:
    if word.isalpha() and word[1:].islower():
        return "x" if word[0].islower() else "Xx"
    kinds = "".join(["X" if c.isupper() else "x" if c.isalpha() else c for c in word])
    return _SHAPES.sub(lambda match: match[1] or match[2], kinds)[:6]

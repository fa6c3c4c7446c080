"""From bytes to text, a block at a time. charset-normalizer tells the encoding."""

import codecs
import math
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

from charset_normalizer import from_bytes

from ..errors import FormatError

WESTERN = "cp1252"
"""Windows-1252, which has all the letters of Latin-1 at the same places."""
UNDECODED = "\udcff"
"""Stands in the text for bytes that don't fit the encoding."""

_PAST_ASCII = re.compile(rb"[\0\x80-\xff]")
# Some bytes, and then four at a time while the cut is inside a character of UTF-8 or UTF-16.
_SAMPLE = re.compile(rb".{0,32}(?:(?=[\x80-\xbf]|.?[\xdc-\xdf]).{1,4}){0,16}", re.DOTALL)


def decoded(
    blocks: Iterable[bytes], encoding: str | None, legacy: str = WESTERN
) -> Iterator[tuple[str, str]]:
    """Each block's text and encoding.

    Unless that is named, it is told where ASCII ends: one of Unicode's, or `legacy`.
    """
    blocks = iter(blocks)
    if encoding is None:
        for block in blocks:
            if found := _PAST_ASCII.search(block):
                block += next(blocks, b"")
                encoding = _encoding(block[found.start() // 4 * 4 :], legacy)
                blocks = chain([block], blocks)
                break
            yield block.decode("ascii"), "ascii"
    if encoding is not None:
        yield from ((text, encoding) for text in codecs.iterdecode(blocks, encoding, __name__))


def check_encoding(encoding: str) -> None:
    try:
        b"".decode(codecs.lookup(encoding).name)
        "a".encode(encoding)
    except LookupError:
        raise FormatError(f"unknown encoding {encoding!r}") from None


def _encoding(data: bytes, legacy: str) -> str:
    """A short sample, so that one bad byte later on is a fault of its line and not of the file.

    Any bytes fit UTF-16 and a code page, and brackets look like noise to the library. So it gets
    few candidates and no limit on noise, and UTF-8 goes first where it fits.
    """
    sample = next(_SAMPLE.finditer(data))[0]
    is_wide = sample.count(0) > len(sample) // 4
    candidates = [
        "utf_16",
        "utf_32",
        *(["utf_16_le", "utf_16_be"] if is_wide else ["utf_8", legacy]),
    ]
    matches = from_bytes(sample, threshold=math.inf, cp_isolation=candidates)
    return min((match.encoding for match in matches), key="utf_8".__ne__, default=legacy)


def _mark(error: Any) -> tuple[str, int]:
    return UNDECODED, error.end


codecs.register_error(__name__, _mark)

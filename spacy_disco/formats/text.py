"""Text as people save it: any line ends, a byte order mark or none, several encodings."""

import codecs
import re
from collections.abc import Iterator

from ..errors import FormatError
from .limits import MAX_LINE_BYTES
from .sources import HEAD_BYTES, Source

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_UNDECODED = re.compile("[\udc80-\udcff]")
_DECODED = re.compile("[^\0-\x7f\udc80-\udcff]")


def evident_encoding(head: bytes) -> str | None:
    """The encoding that a byte order mark shows, or the zero bytes of UTF-16."""
    for mark, encoding in _MARKS:
        if head.startswith(mark):
            return encoding
    even, odd = head[0:200:2].count(0), head[1:200:2].count(0)
    if max(even, odd) > len(head[:200]) // 4 + min(even, odd):
        return "utf-16-be" if even > odd else "utf-16-le"
    return None


def text_head(source: Source) -> str:
    """The start of the text, good enough to tell its format by."""
    encoding = source.encoding or evident_encoding(source.stream.head) or "utf-8"
    return source.stream.head.decode(encoding, "replace").lstrip("\ufeff")


def text_blocks(source: Source, fallback: str = "latin-1") -> Iterator[str]:
    """The text in blocks, with each line end as a newline.

    Unless the encoding is given or evident, it is UTF-8, or `fallback` if the first character
    past ASCII is no UTF-8. A file that has both is refused.
    """
    encoding = source.encoding or evident_encoding(source.stream.head)
    decoder = codecs.getincrementaldecoder(encoding or "utf-8")(
        "strict" if encoding else "surrogateescape"
    )
    is_utf8: bool | None = None
    line = 1
    held = ""
    is_first = True
    while True:
        data = source.stream.read(HEAD_BYTES)
        try:
            text = held + decoder.decode(data, final=not data)
        except UnicodeError as error:
            raise source.error(f"line {line} or later", f"it is not {encoding}") from error
        text, held = (text[:-1], "\r") if data and text.endswith("\r") else (text, "")
        text = text.replace("\r\n", "\n").replace("\r", "\n")
        if is_first:
            text, is_first = text.removeprefix("\ufeff"), False
        if encoding is None and not text.isascii():
            if is_utf8 is None:
                is_utf8 = _starts_as_utf8(text)
            text = _settle(source, text, line, is_utf8, fallback)
        yield text
        line += text.count("\n")
        if not data:
            return


def numbered_lines(source: Source) -> Iterator[tuple[int, str]]:
    number = 1
    rest = ""
    for block in text_blocks(source):
        lines = (rest + block).split("\n")
        rest = lines.pop()
        yield from enumerate(lines, number)
        number += len(lines)
        if len(rest) > MAX_LINE_BYTES:
            raise source.error(f"line {number}", f"it is longer than {MAX_LINE_BYTES >> 20} MB")
    if rest:
        yield number, rest


def check_encoding(encoding: str) -> None:
    try:
        b"".decode(codecs.lookup(encoding).name)
        "a".encode(encoding)
    except LookupError:
        raise FormatError(f"unknown encoding {encoding!r}") from None


def _starts_as_utf8(text: str) -> bool:
    undecoded, decoded = _UNDECODED.search(text), _DECODED.search(text)
    return undecoded is None or (decoded is not None and decoded.start() < undecoded.start())


def _settle(source: Source, text: str, line: int, is_utf8: bool, fallback: str) -> str:
    odd = (_UNDECODED if is_utf8 else _DECODED).search(text)
    if odd is not None:
        place = line + text.count("\n", 0, odd.start())
        raise source.error(
            f"line {place}",
            "the file mixes UTF-8 with another encoding; mend it, or name its encoding",
        )
    if is_utf8:
        return text
    try:
        return text.encode("utf-8", "surrogateescape").decode(fallback)
    except (UnicodeError, LookupError) as error:
        cause = f"it is neither UTF-8 nor {fallback}"
        raise source.error(f"line {line} or later", cause) from error

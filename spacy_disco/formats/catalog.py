"""All formats, and telling them apart."""

import re
from pathlib import PurePath

from ..errors import FormatError
from . import alpino, discbracket, docbin
from .format import Format
from .sources import Source
from .text import text_head

FORMATS = {
    format.name: format for format in (discbracket.FORMAT, alpino.FORMAT, docbin.FORMAT)
}


def format_named(name: str) -> Format:
    if name not in FORMATS:
        raise FormatError(f"unknown format {name!r}; use one of {', '.join(FORMATS)}")
    return FORMATS[name]


def format_of_suffix(path: PurePath) -> Format | None:
    suffix = PurePath(path.name.removesuffix(".gz")).suffix.lower()
    return next((format for format in FORMATS.values() if suffix in format.suffixes), None)


def detect_format(source: Source) -> Format | None:
    if source.stream.head[:2] == b"\x78\x9c":
        return docbin.FORMAT
    text = text_head(source).lstrip()
    if text.startswith("<") and re.search(r"<alpino_ds\b", text):
        return alpino.FORMAT
    return discbracket.FORMAT if text.startswith("(") else None

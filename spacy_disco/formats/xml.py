"""Streaming XML in, and escaping it on the way out."""

import codecs
import re
from collections.abc import Container, Iterator, Mapping

from lxml import etree

from ..errors import FormatError, TreeError
from .encoding import WESTERN
from .sources import Source
from .text import text_blocks, text_head

Event = tuple[str, Mapping[str, str] | None]
"""An element's name with its attributes where it starts, and with `None` where it ends."""

DECLARATION = b'<?xml version="1.0" encoding="UTF-8"?>\n'
_DECLARATION = re.compile(r"\A(\s*)<\?xml[^>]*\?>")
_ENCODING = re.compile(r"""\A\s*<\?xml[^>]*encoding\s*=\s*["']([\w-]+)""")
_ILLEGAL = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_ESCAPES = str.maketrans(
    {
        "&": "&amp;",
        "<": "&lt;",
        ">": "&gt;",
        '"': "&quot;",
        "\t": "&#9;",
        "\n": "&#10;",
        "\r": "&#13;",
    }
)


class _Collector:
    def __init__(self) -> None:
        self.events: list[Event] = []

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        self.events.append((tag.rpartition("}")[2], attributes))

    def end(self, tag: str) -> None:
        self.events.append((tag.rpartition("}")[2], None))

    def close(self) -> None:
        """lxml calls this at the end."""


def xml_events(source: Source, sentence: str, frame: Container[str]) -> Iterator[Event]:
    """A file with no `sentence` element must hold only those of the `frame`, and a head."""
    stranger = None
    has_sentence = in_head = False
    for name, values in _events(source):
        if not has_sentence:
            has_sentence = name == sentence
            in_head = values is not None if name == "head" else in_head
            stranger = stranger or (None if in_head or name in frame else name)
        yield name, values
    if stranger and not has_sentence:
        cause = f"it has <{stranger}> and no <{sentence}>, so it is another kind of XML"
        raise FormatError(f"{source.name}: {cause}")


def _events(source: Source) -> Iterator[Event]:
    """External entities and the network are off. No element tree is built, so memory stays flat.

    The bytes decide on the encoding, since editors change it and leave the declaration.
    """
    collector = _Collector()
    parser = etree.XMLParser(
        target=collector,
        encoding="utf-8",
        resolve_entities="internal",
        load_dtd=False,
        no_network=True,
        huge_tree=False,
    )
    try:
        for number, block in enumerate(text_blocks(source, _declared_encoding(source))):
            text = block if number else _DECLARATION.sub(r"\1", block)
            parser.feed(text.encode("utf-8", "surrogatepass"))
            _raise_first_error(parser, source)
            yield from collector.events
            collector.events.clear()
        parser.close()
    except etree.XMLSyntaxError as error:
        cause = re.sub(r", line \d+, column \d+$", "", error.msg or "").strip()
        raise source.error(f"line {error.lineno}", f"the XML is broken: {cause}") from error
    yield from collector.events


def _declared_encoding(source: Source) -> str:
    """Files that declare Latin-1 often hold Windows-1252."""
    declared = _ENCODING.match(text_head(source))
    try:
        name = codecs.lookup(declared[1] if declared else WESTERN).name
        "a".encode(name)
    except LookupError:
        return WESTERN
    return WESTERN if name.startswith(("utf", "ascii")) or name == "iso8859-1" else name


def _raise_first_error(parser: etree.XMLParser, source: Source) -> None:
    """With a target, lxml goes on after some errors, such as an entity that it won't resolve."""
    for entry in parser.feed_error_log.filter_from_errors():
        raise source.error(f"line {entry.line}", f"the XML is broken: {entry.message.strip()}")


def escape(text: str) -> str:
    if _ILLEGAL.search(text):
        raise TreeError(f"XML can't hold the control character in {text!r}")
    return text.translate(_ESCAPES)


def attributes(**values: object) -> str:
    """Those that aren't `None`, each after a space."""
    return "".join(
        f' {name}="{escape(str(value))}"' for name, value in values.items() if value is not None
    )

"""`spacy-disco parse`"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from enum import StrEnum
from itertools import chain, islice
from typing import Annotated

import typer
from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import minibatch

from ..formats import write
from ..formats.sources import Source, open_sources
from ..formats.text import check_encoding, numbered_lines
from ..formats.writing import output_format
from ..trees import Tree
from .loading import MODEL_HELP, Encoder, GpuId, Precision, load_pipeline, parser_of
from .reading import Encoding, To
from .terminal import track

_BATCH_SIZE = 256
_MAX_LINES = 50


class InputFormat(StrEnum):
    TEXT = "text"
    SENTENCES = "sentences"
    TOKENS = "tokens"


def parse(
    input: Annotated[str, typer.Argument(help="A text file, a folder of them, or - for stdin.")],
    model: Annotated[str, typer.Option("--model", "-m", help=MODEL_HELP)],
    input_format: Annotated[
        InputFormat,
        typer.Option(help="Running text, a sentence a line, or that with spaces between tokens."),
    ] = InputFormat.TEXT,
    n_best: Annotated[
        int,
        typer.Option(min=1, help="Write up to so many trees a sentence, with ids SENTENCE.RANK."),
    ] = 1,
    to: To = None,
    output: Annotated[str, typer.Option("--output", "-o", help="The file to write.")] = "-",
    encoding: Encoding = None,
    encoder: Encoder = None,
    gpu_id: GpuId = -1,
    precision: Precision = None,
) -> None:
    """Parse text into trees."""
    format = output_format(output, to)
    sources = open_sources(input)
    first = list(islice(sources, 1))  # A missing file is reported before the model is loaded.
    if encoding is not None:
        check_encoding(encoding)
    nlp = load_pipeline(model, encoder, gpu_id, precision)
    docs = (
        doc
        for source in chain(first, sources)
        for doc in _docs(nlp, replace(source, encoding=encoding), input_format)
    )
    trees = _best(nlp, docs) if n_best == 1 else _n_best(nlp, docs, n_best)
    write(track(trees, "Parsing sentences"), output, format.name)


def _best(nlp: Language, docs: Iterable[Doc]) -> Iterator[Tree]:
    for doc in nlp.pipe(docs, batch_size=_BATCH_SIZE):
        yield from doc._.disco_trees


def _n_best(nlp: Language, docs: Iterable[Doc], n: int) -> Iterator[Tree]:
    parser = parser_of(nlp)
    batches = minibatch(nlp.pipe(docs, batch_size=_BATCH_SIZE, disable=[parser.name]), _BATCH_SIZE)
    sentences = (
        trees for batch in batches for doc in parser.n_best_batch(batch, n) for trees in doc
    )
    for number, trees in enumerate(sentences, 1):
        for rank, tree in enumerate(trees, 1):
            yield tree.replace(id=f"{number}.{rank}")


def _docs(nlp: Language, source: Source, input_format: InputFormat) -> Iterator[Doc]:
    lines = _text_lines(source)
    if input_format is InputFormat.TEXT:
        yield from map(nlp.tokenizer, _paragraphs(lines))
        return
    for line in lines:
        if not line.strip():
            continue
        if input_format is InputFormat.TOKENS:
            doc = Doc(
                nlp.vocab, words=[word for word in line.replace("\t", " ").split(" ") if word]
            )
        else:
            doc = nlp.tokenizer(line.strip())
        for token in doc:
            token.is_sent_start = token.i == 0
        yield doc


def _text_lines(source: Source) -> Iterator[str]:
    for number, line in numbered_lines(source):
        if "\0" in line:
            raise source.error(f"line {number}", "this is no text: it has a zero byte")
        yield line


def _paragraphs(lines: Iterable[str]) -> Iterator[str]:
    """No sentence runs across a blank line. Text with no such lines is cut between sentences."""
    paragraph: list[str] = []
    for line in map(str.strip, lines):
        if line:
            paragraph.append(line)
        is_long = len(paragraph) >= _MAX_LINES and line.endswith((".", "?", "!"))
        if paragraph and (is_long or not line):
            yield " ".join(paragraph)
            paragraph = []
    if paragraph:
        yield " ".join(paragraph)

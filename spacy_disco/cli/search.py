"""`spacy-disco search`"""

import json
import sys
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Annotated, Any, Literal, NamedTuple

import typer

from ..errors import DiscoError
from ..formats.output import write_whole
from ..search import Pattern
from ..transforms import move_punctuation
from ..trees import Node, Tree
from .reading import Encoding, From, Punctuation, SkipErrors, Traces, read_treebank
from .terminal import track

Show = Literal["sentences", "trees", "drawings", "counts", "json"]


class Sentence(NamedTuple):
    file: str
    number: int
    tree: Tree

    @property
    def place(self) -> str:
        return f"{self.file}:{self.tree.id or self.number}"


def search(
    pattern: Annotated[str, typer.Argument(help="A Tregex pattern, such as 'VP{gap} > S'.")],
    files: Annotated[list[str], typer.Argument(help="Files, folders or archives, or - for stdin.")],
    show: Annotated[Show, typer.Option(help="What to print.")] = "sentences",
    as_json: Annotated[bool, typer.Option("--json", help="Short for --show json.")] = False,
    count: Annotated[bool, typer.Option("--count", "-c", help="Short for --show counts.")] = False,
    limit: Annotated[
        int | None, typer.Option(min=1, help="Stop after this many sentences with a match.")
    ] = None,
    punctuation: Punctuation = None,
    output: Annotated[str, typer.Option("--output", "-o", help="The file to write.")] = "-",
    from_: From = None,
    traces: Traces = True,
    encoding: Encoding = None,
    skip_errors: SkipErrors = False,
) -> None:
    """Find the phrases and words that match a pattern."""
    if as_json + count + (show != "sentences") > 1:
        raise DiscoError("--show, --json and --count exclude each other")
    show = "json" if as_json else "counts" if count else show
    compiled = Pattern(pattern)
    sentences: Iterator[Sentence] = (
        Sentence(file, number, move_punctuation(tree) if punctuation else tree)
        for file in files
        for number, tree in enumerate(read_treebank(file, from_, encoding, traces, skip_errors), 1)
    )
    is_on_screen = output == "-" and sys.stdout.isatty()
    if show == "counts" or not is_on_screen:  # A bar would be drawn over the matches.
        sentences = track(sentences, "Searching")
    searched = ((sentence, compiled.search(sentence.tree)) for sentence in sentences)
    hits = islice(((sentence, nodes) for sentence, nodes in searched if nodes), limit)
    if show == "counts":
        lines = _counts(hits, files)
    else:
        lines = (line for hit in hits for line in _lines(*hit, compiled, show, is_on_screen))
    _write((f"{line}\n".encode(errors="backslashreplace") for line in lines), output)


def _lines(
    sentence: Sentence, nodes: list[Node], pattern: Pattern, show: Show, colour: bool
) -> Iterator[str]:
    if show == "json":
        for match in pattern.matches(sentence.tree):
            record = {"file": sentence.file, "sentence": sentence.number, "id": sentence.tree.id}
            names = {name: _described(node) for name, node in match.names.items()}
            rest = {"names": names, "words": sentence.tree.words}
            yield json.dumps(record | _described(match.node) | rest, ensure_ascii=False)
    elif show == "trees":
        yield f"{sentence.tree}\t{sentence.place}"
    else:
        yield from (f"{sentence.place}\t{_marked(node, colour)}" for node in nodes)
        if show == "drawings":
            yield sentence.tree.draw().rstrip("\n") + "\n"


def _described(node: Node) -> dict[str, Any]:
    return {name: getattr(node, name) for name in ("label", "function", "text", "blocks", "score")}


def _marked(node: Node, colour: bool) -> str:
    """The sentence on one line, with brackets around each of the node's blocks."""
    words = [word if word.isprintable() else repr(word)[1:-1] for word in node.tree.words]
    start, end = ("\x1b[1;31m", "\x1b[0m") if colour else ("", "")
    for block in node.blocks:
        words[block[0]] = f"{start}[{node.label} {words[block[0]]}"
        words[block[-1]] += f"]{end}"
    return " ".join(words)


def _counts(hits: Iterable[tuple[Sentence, list[Node]]], files: list[str]) -> Iterator[str]:
    counts = {file: [0, 0] for file in files}
    for sentence, nodes in hits:
        counts[sentence.file][0] += len(nodes)
        counts[sentence.file][1] += 1
    rows = list(counts.items())
    if len(rows) > 1:
        rows.append(("total", [sum(column) for column in zip(*counts.values(), strict=True)]))
    yield "nodes\tsentences\tfile"
    yield from (f"{nodes}\t{sentences}\t{file}" for file, (nodes, sentences) in rows)


def _write(lines: Iterable[bytes], output: str) -> None:
    """Standard output gets each match as it is found. A file appears when it is complete."""
    if output != "-":
        write_whole(lines, output)
        return
    for line in lines:
        sys.stdout.buffer.write(line)
        sys.stdout.buffer.flush()

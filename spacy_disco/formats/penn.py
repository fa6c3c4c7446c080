"""Penn brackets. Traces stand for gaps, in reading and in writing."""

import re
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache, partial

from ..errors import DiscoWarning, TreeError
from ..transforms.continuity import raised_parents
from ..trees import ROOT, ROOT_LABELS, Tree, TreeBuilder
from ..trees.words import BRACKET_NAMES
from .format import FAILED_PARSE, FUNCTIONS, FailedParse, Format, Results
from .limits import MAX_NODES, TOO_MANY_NODES
from .sources import Source
from .text import numbered_lines
from .traces import EmptyElement, Indexed, resolve_traces

_EMPTY = "-NONE-"
_TOKEN = re.compile(r"[()]|[^\s()]+", re.ASCII)
_BLANK = re.compile(r"\s", re.ASCII)
_NEW_TREE = re.compile(r"\(\s*\(|\((ROOT|TOP|VROOT)\b")
_BRACKET_NAME = re.compile("|".join(BRACKET_NAMES))
_SUFFIX = re.compile(r"([-=])([^-=]*)")
# A real asterisk or zero is sometimes tagged as empty, under the tag that it should have.
_LITERAL = re.compile(r"\*+|0")
_LITERAL_TAGS = ("SYM", "CD", "LS", "NFP")


def read(source: Source, traces: bool) -> Results:
    """After a broken tree, reading goes on at the next line that starts with a bracket."""
    reader: _TreeReader | None = None
    start = 0
    is_lost = False
    for number, line in numbered_lines(source):
        if reader is not None and len(reader.builder) > 1 and _NEW_TREE.match(line):
            yield source.error(f"line {start}", "a bracket is never closed")
            reader = None
        if reader is None and (line.startswith("*x*") or (is_lost and not line.startswith("("))):
            continue
        is_lost = False
        if reader is None and FAILED_PARSE.fullmatch(line):
            yield FailedParse(*source.error(f"line {number}", "the tree has no words").args)
            continue
        try:
            for token in _TOKEN.findall(line):
                if reader is None:
                    if token.isspace():
                        continue
                    reader, start = _TreeReader(), number
                if reader.take(token):
                    finished, reader = reader, None
                    yield finished.build(traces)
        except TreeError as error:
            reader, is_lost = None, True
            place = f"line {number}" if start == number else f"lines {start} to {number}"
            yield source.error(place, error)
    if reader is not None:
        yield source.error(f"line {start}", "a bracket is never closed")


@dataclass(slots=True)
class _Open:
    """A bracket that is not closed yet. It gets its handle with its first child."""

    start: int
    atoms: list[str] = field(default_factory=list)
    handle: int | None = None


class _TreeReader:
    def __init__(self) -> None:
        self.builder = TreeBuilder()
        self.stack: list[_Open] = []
        self.length = 0
        self.empties: list[EmptyElement] = []
        self.indexed: list[Indexed] = []

    def take(self, token: str) -> bool:
        """Returns whether the tree is complete."""
        if token == "(":
            if self.stack and self.stack[-1].handle is None:
                self._become_phrase()
            self.stack.append(_Open(self.length))
            if len(self.builder) + len(self.empties) > MAX_NODES:
                raise TreeError(TOO_MANY_NODES)
        elif not self.stack:
            raise TreeError(f"{token[:40]!r} stands outside any tree")
        elif token == ")":
            self._close()
        elif self.stack[-1].handle is None and (self.stack[-1].atoms or not token.isspace()):
            self.stack[-1].atoms.append(token)
        elif not token.isspace():
            raise TreeError(f"the word {token[:40]!r} has no tag of its own")
        return not self.stack

    def build(self, traces: bool) -> Tree:
        if not self.length:
            raise TreeError("the tree has no words")
        if traces and self.indexed:
            resolve_traces(self.builder, self.empties, self.indexed)
        return self.builder.build()

    def _parent(self) -> int:
        return (self.stack[-2].handle if len(self.stack) > 1 else None) or self.builder.ROOT

    def _become_phrase(self) -> None:
        bracket = self.stack[-1]
        atoms = [atom for atom in bracket.atoms if not atom.isspace()]
        if len(atoms) > 1:
            raise TreeError(f"the word {atoms[1][:40]!r} has no tag of its own")
        if len(self.stack) == 1 and "".join(atoms) in ROOT_LABELS:
            bracket.handle = self.builder.ROOT
        elif not atoms:
            raise TreeError("a phrase has no label")
        else:
            label, function, _ = _split_label(atoms[0])
            bracket.handle = self.builder.add_phrase(label, self._parent(), function)

    def _close(self) -> None:
        bracket = self.stack[-1]
        if bracket.handle is None and bracket.atoms[1:2] == [_EMPTY] and len(bracket.atoms) == 3:
            text = bracket.atoms.pop()  # As in (NP -NONE- *), which lacks a pair of brackets.
            del bracket.atoms[1]
            self._become_phrase()
            self.empties.append(EmptyElement(text, bracket.handle or 0, self.length))
        handle = self._add_leaf(bracket.atoms) if bracket.handle is None else bracket.handle
        index = _split_label(bracket.atoms[0])[2] if handle else None
        if handle and index:
            self.indexed.append(Indexed(handle, index, bracket.start, self.length))
        self.stack.pop()

    def _add_leaf(self, atoms: list[str]) -> int | None:
        if len(atoms) != 2:
            raise TreeError(f"({' '.join(atoms)[:60]}) is not a tag and a word")
        (tag, function, _), word, parent = _split_label(atoms[0]), atoms[1], self._parent()
        if tag == _EMPTY:
            is_under_tag = self.builder.labels[parent] in _LITERAL_TAGS
            if not (_LITERAL.fullmatch(word) and (is_under_tag or len(word) > 1)):
                self.empties.append(EmptyElement(word, parent, self.length))
                return None
            tag = self.builder.labels[parent] if is_under_tag else "SYM"
            parent = self.builder.parents[parent] if is_under_tag else parent
        self.length += 1
        return self.builder.add_word(self.length, _unescape(word), tag, parent, function)


@lru_cache(maxsize=4096)
def _split_label(text: str) -> tuple[str, str | None, str | None]:
    """`NP-SBJ-1=2` has the label NP, the function SBJ and the index 1."""
    named = re.match(r"-[^-]*-|-+", text)
    rest = text[named.end() :] if named else _unescape(text)
    head = re.match(r"[^-=]*" if named else r".[^-=]*", rest)
    label = (named[0] if named else "") + (head[0] if head else "")
    functions, index = [], None
    for mark, part in _SUFFIX.findall(rest, head.end() if head else 0):
        if not part.isdigit():
            functions.append(part)
        elif mark == "-":
            index = part
    return label, "-".join(functions) or None, index


def _unescape(text: str) -> str:
    return _BRACKET_NAME.sub(lambda name: BRACKET_NAMES[name[0]], text) if "B-" in text else text


def _escape(text: str) -> str:
    return text.replace("(", "-LRB-").replace(")", "-RRB-")


def write(trees: Iterable[Tree]) -> Iterator[bytes]:
    """A child that stands apart from its phrase is raised, and leaves an `*ICH*` trace."""
    for tree in trees:
        yield (_render(tree) + "\n").encode()


def _render(tree: Tree) -> str:
    root = len(tree)
    parents = raised_parents(tree)
    moved = [node for node in range(len(parents)) if parents[node] != tree.parents[node]]
    indices = {node: index for index, node in enumerate(moved, 1)}
    children: dict[int, list[int]] = {}
    firsts = {}
    for word in range(root):
        node = word
        while node != root and node not in firsts:
            firsts[node] = word
            children.setdefault(parents[node], []).append(node)
            node = parents[node]
    parts = []
    pending: list[int | str] = [root]
    while pending:
        item = pending.pop()
        if isinstance(item, str):
            parts.append(item)
            continue
        label = ROOT if item == root else _label(tree, item, indices.get(item))
        if item < root:
            parts.append(f" ({label} {_word(tree.words[item])})")
            continue
        before: list[str] = []
        after: list[str] = []
        for child in tree.child_numbers[item]:
            if child in indices:
                holder = _label(tree, child, None) if child > root else "X"
                trace = f" ({holder} ({_EMPTY} *ICH*-{indices[child]}))"
                (before if firsts[child] < firsts[item] else after).append(trace)
        parts.append(f" ({label}")
        pending.extend(reversed([*before, *children.get(item, ()), *after, ")"]))
    return "".join(parts)[1:]


def _label(tree: Tree, node: int, index: int | None) -> str:
    label, function = tree.labels[node], tree.functions[node]
    text = _escape("-".join(str(part) for part in (label, function, index) if part))
    expected = (label, function or None, str(index) if index else None)
    if label in ("", _EMPTY) or _BLANK.search(text) or _split_label(text) != expected:
        named = f"{label!r} with the function {function!r}" if function else repr(label)
        raise TreeError(f"Penn brackets can't hold the label {named}; json can")
    return text


def _word(word: str) -> str:
    if word in BRACKET_NAMES:
        message = "a word such as -LRB- is a bracket's name in Penn brackets, and is read as one"
        warnings.warn(message, DiscoWarning, stacklevel=1)
    elif _BLANK.search(word) or _unescape(_escape(word)) != word:
        raise TreeError(f"Penn brackets can't hold the word {word!r}; json can")
    return _escape(word)


_SUFFIXES = (".mrg", ".ptb", ".penn", ".tree", ".brackets")
FORMAT = Format(
    "ptb", _SUFFIXES, partial(read, traces=True), write, frozenset({FUNCTIONS}), is_bare=True
)
WITHOUT_TRACES = Format("ptb", _SUFFIXES, partial(read, traces=False), write, FORMAT.holds)

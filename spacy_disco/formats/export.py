"""The NeGra export format: a line for each word and phrase, with the number of its parent.

Version 4 has a column for the lemma, and version 3 has none.
"""

import re
import warnings
from collections.abc import Iterable, Iterator
from functools import partial

from ..errors import DiscoWarning, TreeError
from ..trees import ROOT, Tree
from .empty_elements import without_empty_elements
from .format import EVERYTHING, LEMMAS, Format, Results
from .limits import MAX_NODES, TOO_MANY_NODES
from .sources import Source
from .text import numbered_lines

_NONE = "--"
_FIRST_PHRASE = 500
_FIELD = re.compile(r"[^ \t]+")
_PHRASE = re.compile(r"#([5-9][0-9]{2}|[1-9][0-9]{3,})")
_KEYWORDS = ("#BOS", "#EOS", "#BOT", "#EOT", "#FORMAT")
_OWN_ID = " sent_id = "
_UNWRITABLE = re.compile(r"[ \t\r\n]|%%")


def read(source: Source) -> Results:
    rows: list[list[str]] | None = None
    id, own_id, start = "", None, 0
    in_table = is_lost = False
    for number, line in numbered_lines(source):
        line, _, comment = line.partition("%%")
        fields = line.split() if line.replace("\t", "").isprintable() else _FIELD.findall(line)
        if not fields:
            continue
        keyword = fields[0]
        if rows is not None and keyword != "#EOS" and keyword != "#BOS":
            rows.append(fields)
            if len(rows) > MAX_NODES:
                raise source.error(f"line {start} (sentence {id})", TOO_MANY_NODES)
        elif keyword == "#BOS":
            if rows is not None:
                yield source.error(f"line {start} (sentence {id})", "it has no #EOS")
            rows, id, start = [], "".join(fields[1:2]), number
            own_id = comment.removeprefix(_OWN_ID).strip() if comment.startswith(_OWN_ID) else None
            in_table = is_lost = False
        elif rows is not None:
            try:
                if fields[1:2] not in ([], [id]):
                    raise TreeError(f"it ends with #EOS {fields[1]}")
                yield without_empty_elements(_build(rows, own_id or id or None))
            except TreeError as error:
                yield source.error(f"line {start} (sentence {id})", error)
            rows = None
        elif keyword in ("#BOT", "#EOT"):
            in_table = keyword == "#BOT"
        elif not (in_table or is_lost or keyword.lstrip("\ufeff") == "#FORMAT"):
            is_lost = True
            yield source.error(f"line {number}", f"{keyword[:40]!r} stands outside #BOS and #EOS")
    if rows is not None:
        yield source.error(f"line {start} (sentence {id})", "it has no #EOS")


def _build(rows: list[list[str]], id: str | None) -> Tree:
    """The version shows in the number of fields, since secondary edges come in pairs."""
    words, phrases = [], []
    parity = len(rows[0]) % 2 if rows else 0
    for row in rows:
        if len(row) < 5 or len(row) % 2 != parity:
            raise TreeError(f"the line of {row[0][:40]!r} has a field too many or too few")
        if parity:
            row.insert(1, _NONE)
        if row[0][0] == "#" and _PHRASE.fullmatch(row[0]):
            phrases.append(row)
        else:
            words.append(row)
    if not words:
        raise TreeError("it has no words")
    numbers = {row[0][1:]: number for number, row in enumerate(phrases, len(words) + 1)}
    if len(numbers) < len(phrases):
        raise TreeError("two phrases have the same number")
    numbers["0"] = len(words)
    nodes = [*words, [ROOT, _NONE, ROOT, _NONE, _NONE, "0"], *phrases]
    try:
        parents = [numbers[row[5]] for row in nodes]
        edges = [
            (node, numbers[row[field + 1]], None if row[field] == _NONE else row[field])
            for node, row in enumerate(nodes)
            if len(row) > 6
            for field in range(6, len(row), 2)
        ]
    except KeyError as error:
        raise TreeError(f"there is no phrase #{error.args[0][:40]}") from None
    return Tree(
        [row[0] for row in words],
        [row[2] for row in nodes],
        parents,
        functions=[None if row[4] == _NONE else row[4] for row in nodes],
        lemmas=[None if row[1] == _NONE else row[1] for row in words],
        morphology=[None if row[3] == _NONE else row[3] for row in words],
        secondary_edges=edges,
        id=id,
    )


def write(trees: Iterable[Tree], version: int) -> Iterator[bytes]:
    """Other tools need a whole number as the id, so any other id goes into a comment.

    The number is the id's own if that is free, as in `s2165`, or else the tree's in the file.
    """
    yield f"#FORMAT {version}\n".encode()
    taken, highest = set(), 0
    for number, tree in enumerate(trees, 1):
        id, comment = tree.id or str(number), ""
        if not re.fullmatch("[0-9]{1,9}", id):
            if re.search(r"[\r\n]|^\s|\s$", id):
                raise TreeError(f"export can't hold the id {id!r}; json can")
            own = re.fullmatch("[^0-9]+([0-9]{1,9})", id)
            wanted = int(own[1]) if own else number
            id, comment = str(highest + 1 if wanted in taken else wanted), f" %%{_OWN_ID}{id}"
        taken.add(int(id))
        highest = max(highest, int(id))
        yield "\n".join([f"#BOS {id}{comment}", *_lines(tree, version), f"#EOS {id}\n"]).encode()


def _lines(tree: Tree, version: int) -> Iterator[str]:
    phrases = list(reversed(tree.phrase_numbers))  # The format wants children before parents.
    numbers = {node: str(number) for number, node in enumerate(phrases, _FIRST_PHRASE)}
    numbers[len(tree)] = "0"
    secondary: dict[int, list[str]] = {}
    for child, parent, function in tree.secondary_edges:
        secondary.setdefault(child, []).extend([function or _NONE, numbers[parent]])
    for node in [*range(len(tree)), *phrases]:
        if node < len(tree):
            name = tree.words[node]
            lemma, morphology = _unspaced(tree.lemmas[node]), _unspaced(tree.morphology[node])
            if name in _KEYWORDS or _PHRASE.fullmatch(name):
                raise TreeError(f"export can't hold the word {name!r}; json can")
        else:
            name, lemma, morphology = f"#{numbers[node]}", None, None
        fields = [name, lemma or _NONE] if version == 4 else [name]
        fields += [tree.labels[node], morphology or _NONE, tree.functions[node] or _NONE]
        fields += [numbers[tree.parents[node]], *secondary.get(node, ())]
        yield "\t".join(map(_checked, fields))


def _unspaced(value: str | None) -> str | None:
    """Alpino has lemmas of two words. Refusing a whole treebank for those would help nobody."""
    if value is None or " " not in value:
        return value
    message = "export has no place for a space in a lemma or morphology, so it becomes _"
    warnings.warn(message, DiscoWarning, stacklevel=1)
    return value.replace(" ", "_")


def _checked(field: str) -> str:
    if not field or _UNWRITABLE.search(field):
        raise TreeError(f"export can't hold {field!r}; json can")
    return field


FORMAT = Format("export", (".export", ".negra"), read, partial(write, version=4), EVERYTHING)
FORMAT_3 = Format("export3", (), read, partial(write, version=3), EVERYTHING - {LEMMAS})

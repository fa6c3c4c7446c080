"""JSON lines: a tree's record on each line. It holds any tree whole."""

import json
from collections.abc import Iterable, Iterator

from ..errors import TreeError
from ..trees import Tree
from ..trees.record import from_record, to_record
from .format import EVERYTHING, Format, Results
from .limits import MAX_NODES, TOO_MANY_NODES
from .sources import Source
from .text import numbered_lines


def read(source: Source) -> Results:
    for number, line in numbered_lines(source):
        if not line.strip():
            continue
        try:
            tree = from_record(json.loads(line))
            if not 0 < len(tree) < len(tree.labels) <= MAX_NODES:
                raise TreeError(TOO_MANY_NODES if len(tree) else "the tree has no words")
        except TreeError as error:
            yield source.error(f"line {number}", error)
        except (ValueError, RecursionError) as error:
            yield source.error(f"line {number}", f"it is no JSON: {getattr(error, 'msg', error)}")
        else:
            yield tree


def write(trees: Iterable[Tree]) -> Iterator[bytes]:
    for tree in trees:
        yield (json.dumps(to_record(tree), ensure_ascii=False) + "\n").encode()


FORMAT = Format("json", (".jsonl", ".json"), read, write, EVERYTHING)

"""Where a tree's labels and branches go.

Each word has a column, and each label stands wholly over columns of its own words. Two nodes that
share a column share a word, so one is above the other. That is why no label meets another label
or a line, and why only the bars of phrases with a gap are ever crossed.
"""

from collections.abc import Collection, Sequence

from ..trees import Node, Tree
from .figure import Branch, Drop, Figure, Kind, Label, Ruler, column_starts, find_crossings, stack
from .spelling import visible

Blocks = list[tuple[int, int]]

_NO_FUNCTION = (None, "", "--")
_WORDS_IN_TITLE = 20


def lay_out_tree(
    tree: Tree,
    ruler: Ruler,
    functions: bool = True,
    scores: bool = False,
    marked: Collection[int] = (),
) -> Figure:
    """`marked` holds node numbers."""
    if not tree.words:
        return Figure([], [], [])
    blocks = _blocks(tree)
    labels = []
    for number, node_blocks in enumerate(blocks):
        node = Node(tree, number)
        kind = Kind.TAG if node.is_leaf else Kind.GAPPED if node_blocks[1:] else Kind.PHRASE
        text, note = visible(node.label), _note(node, functions, scores)
        width = ruler.measure(text, note, number in marked)
        labels.append(Label(kind, text, 0, 1, width, note, number in marked))
    words = [
        Label(Kind.WORD, text, 0, 0, ruler.measure(text, "", False))
        for text in map(visible, tree.words)
    ]

    rooms = _rooms(tree, labels)
    widths = [max(word.width, room) for word, room in zip(words, rooms, strict=False)]
    bottom_up = range(len(tree.labels) - 1, len(tree) - 1, -1)
    for number in bottom_up:
        _widen(widths, blocks[number], rooms[number], ruler.gap)
    starts = column_starts(widths, ruler.gap)
    for index, width in enumerate(widths):
        words[index] = words[index]._replace(x=starts[index] + width // 2)
        labels[index] = labels[index]._replace(x=words[index].x)

    branches = []
    lines = stack([(blocks[number][0][0], blocks[number][-1][1]) for number in bottom_up])
    for number, line in zip(bottom_up, lines, strict=True):
        drops = sorted(Drop(labels[n].x, labels[n].line) for n in tree.child_numbers[number])
        areas = [(starts[first], starts[last] + widths[last]) for first, last in blocks[number]]
        x = _centre([drop.x for drop in drops], areas, rooms[number], ruler.gap)
        labels[number] = labels[number]._replace(x=x, line=line + 1)
        title = _title(Node(tree, number), words, blocks[number])
        branches.append(Branch(labels[number], drops, blocks[number], title))
    find_crossings(branches)
    return Figure(words, labels[: len(tree)], branches[::-1])


def _blocks(tree: Tree) -> list[Blocks]:
    """For each node, the first and the last word of each of its blocks."""
    blocks: list[Blocks] = [[(n, n)] if n < len(tree) else [] for n in range(len(tree.labels))]
    for number in reversed(range(len(tree), len(tree.labels))):
        merged = blocks[number]
        for first, last in sorted(block for n in tree.child_numbers[number] for block in blocks[n]):
            if merged and merged[-1][1] == first - 1:
                merged[-1] = (merged[-1][0], last)
            else:
                merged.append((first, last))
    return blocks


def _note(node: Node, functions: bool, scores: bool) -> str:
    note = f"-{node.function}" if functions and node.function not in _NO_FUNCTION else ""
    if scores and node.score is not None:
        note += f" {node.score:.2f}"
    return visible(note)


def _title(node: Node, words: Sequence[Label], blocks: Blocks) -> str:
    def stretch(first: int, last: int) -> str:
        if last - first >= _WORDS_IN_TITLE:
            return f"{words[first].text} [{last - first - 1} words] {words[last].text}"
        return " ".join(word.text for word in words[first : last + 1])

    text = " … ".join(stretch(*block) for block in blocks)
    return f"{visible(node.label)}{_note(node, True, True)}: {text}"


def _rooms(tree: Tree, labels: Sequence[Label]) -> list[int]:
    """The width that each node needs. An only child makes room for its parent right above it."""
    rooms = [max(label.width, 1) for label in labels]
    for number in range(len(tree), len(tree.labels)):
        child, *others = tree.child_numbers[number]
        if not others:
            rooms[child] = max(rooms[child], rooms[number])
    return rooms


def _widen(widths: list[int], blocks: Blocks, room: int, gap: int) -> None:
    """See to it that one of the blocks has that much room."""
    size, first, last = max(
        (sum(widths[first : last + 1]) + gap * (last - first), first, last)
        for first, last in blocks
    )
    if size < room:
        widths[first] += (room - size) // 2
        widths[last] += (room - size + 1) // 2


def _centre(children: Sequence[int], areas: Blocks, room: int, gap: int) -> int:
    """A place near the children's middle that keeps a label within one of the areas."""
    middle = (children[0] + children[-1]) // 2
    ranges = [
        (start + room // 2, end - (room + 1) // 2) for start, end in areas if end - start >= room
    ]

    def fits(x: int) -> bool:
        return any(low <= x <= high for low, high in ranges)

    # A straight line through a child is easier to follow than a small step.
    if fits(middle):
        places = [x for x in children[1:-1] if abs(x - middle) <= gap and fits(x)] or [middle]
    else:
        places = list(filter(fits, children)) or [end for ends in ranges for end in ends]
    return min(places, key=lambda x: abs(x - middle))

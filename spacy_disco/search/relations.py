"""What each relation means, also for phrases with gaps.

A relation is a step from a set of nodes to all that any of them is related to. Taking whole sets
keeps a search linear in the size of the tree, except in gaps.
"""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from .index import Index, Nodes

Step = Callable[[Index, Nodes], Nodes]
Branch = Callable[[Index, int], bool]
"""Whether a relation may pass between a node and its parent."""
Order = Callable[[Sequence[int], Sequence[int], Nodes, Iterable[int]], Nodes]
"""From where nodes start and end, those of a pool that stand so to any of the given ones."""


class Relation(NamedTuple):
    """In `A < B`, `forward` leads from A to B, and `backward` from B to A."""

    forward: Step
    backward: Step


def find_relation(symbol: str) -> Relation | None:
    numbered = re.fullmatch(r"(<<<|<|>)(-?[1-9][0-9]{0,5})", symbol)
    if numbered and numbered[1] == "<<<":
        return _nth_word(int(numbered[2]))
    if numbered:
        relation = _dominance(_nth(int(numbered[2])))
        return relation if numbered[1] == "<" else Relation(*reversed(relation))
    return _RELATIONS.get(symbol.replace("%", "$").replace("'", "-").replace("`", "-"))


def _dominance(branch: Branch | None = None, repeat: bool = False) -> Relation:
    def down(index: Index, nodes: Nodes) -> Nodes:
        reached: Nodes = set()
        children = index.children
        pending = list(nodes)
        while pending:
            for child in children[pending.pop()]:
                if child not in reached and (branch is None or branch(index, child)):
                    reached.add(child)
                    if repeat:
                        pending.append(child)
        return reached

    def up(index: Index, nodes: Nodes) -> Nodes:
        reached: Nodes = set()
        parents, root = index.parents, index.root
        for node in nodes:
            while (
                node != root
                and parents[node] not in reached
                and (branch is None or branch(index, node))
            ):
                node = parents[node]
                reached.add(node)
                if not repeat:
                    break
        return reached

    return Relation(down, up)


def _only(index: Index, node: int) -> bool:
    return len(index.children[index.parents[node]]) == 1


def _starts(index: Index, node: int) -> bool:
    return index.firsts[node] == index.firsts[index.parents[node]]


def _ends(index: Index, node: int) -> bool:
    return index.lasts[node] == index.lasts[index.parents[node]]


def _heads(index: Index, node: int) -> bool:
    """A word heads its tag."""
    return node >= index.first_word or index.heads[index.parents[node]] == node


def _nth_word(number: int) -> Relation:
    def word(index: Index, node: int) -> int:
        if node >= index.first_word or index.lengths[node] < abs(number):
            return -1
        index.clock.check()
        return index.first_word + index.node(node).indices[number - (number > 0)]

    def down(index: Index, nodes: Nodes) -> Nodes:
        return {word(index, node) for node in nodes} - {-1}

    def up(index: Index, nodes: Nodes) -> Nodes:
        return {node for node in _above_words(index, nodes) if word(index, node) in nodes}

    return Relation(down, up)


def _words_below(index: Index, nodes: Nodes) -> Nodes:
    return {node for node in _RELATIONS["<<"].forward(index, nodes) if node >= index.first_word}


def _above_words(index: Index, nodes: Nodes) -> Nodes:
    return _RELATIONS[">>"].forward(index, {node for node in nodes if node >= index.first_word})


def _or_same(step: Step) -> Step:
    return lambda index, nodes: nodes | step(index, nodes)


def _nth(number: int) -> Branch:
    def is_nth(index: Index, node: int) -> bool:
        count = len(index.children[index.parents[node]])
        return index.ranks[node] == (number - 1 if number > 0 else count + number)

    return is_nth


def _after(starts: Sequence[int], ends: Sequence[int], nodes: Nodes, pool: Iterable[int]) -> Nodes:
    end = min((ends[node] for node in nodes), default=len(ends))
    return {node for node in pool if starts[node] > end}


def _before(starts: Sequence[int], ends: Sequence[int], nodes: Nodes, pool: Iterable[int]) -> Nodes:
    start = max((starts[node] for node in nodes), default=-1)
    return {node for node in pool if ends[node] < start}


def _next(starts: Sequence[int], ends: Sequence[int], nodes: Nodes, pool: Iterable[int]) -> Nodes:
    wanted = {ends[node] + 1 for node in nodes}
    return {node for node in pool if starts[node] in wanted}


def _prior(starts: Sequence[int], ends: Sequence[int], nodes: Nodes, pool: Iterable[int]) -> Nodes:
    wanted = {starts[node] - 1 for node in nodes}
    return {node for node in pool if ends[node] in wanted}


def _other(starts: Sequence[int], ends: Sequence[int], nodes: Nodes, pool: Iterable[int]) -> Nodes:
    return set(pool) - nodes if len(nodes) == 1 else set(pool)


def _in_sentence(order: Order) -> Step:
    return lambda index, nodes: order(index.firsts, index.lasts, nodes, index.nodes)


def _among_sisters(order: Order, by_rank: bool = False) -> Step:
    def step(index: Index, nodes: Nodes) -> Nodes:
        families: dict[int, Nodes] = {}
        for node in nodes - {index.root}:
            families.setdefault(index.parents[node], set()).add(node)
        starts, ends = (index.ranks, index.ranks) if by_rank else (index.firsts, index.lasts)
        reached: Nodes = set()
        for parent, sisters in families.items():
            reached |= order(starts, ends, sisters, index.children[parent])
        return reached

    return step


def _gap_contents(index: Index, phrases: Iterable[int], pool: Nodes) -> Iterable[tuple[int, Nodes]]:
    """Each phrase with a gap, and those of the pool whose words all stand in its gaps."""
    phrases = [phrase for phrase in phrases if index.has_gap(phrase)]
    firsts, lasts = index.firsts, index.lasts
    ordered = sorted(pool, key=firsts.__getitem__) if phrases else []
    for phrase in phrases:
        index.clock.check()
        start = bisect_right(ordered, firsts[phrase], key=firsts.__getitem__)
        end = bisect_right(ordered, lasts[phrase], key=firsts.__getitem__)
        own = set(index.node(phrase).indices)
        between = (node for node in ordered[start:end] if lasts[node] < lasts[phrase])
        yield phrase, {node for node in between if firsts[node] not in own}


def _in_gaps(index: Index, nodes: Nodes) -> Nodes:
    return {node for _, inside in _gap_contents(index, nodes, index.nodes) for node in inside}


def _around(index: Index, nodes: Nodes) -> Nodes:
    contents = _gap_contents(index, index.tree.phrase_numbers, nodes)
    return {phrase for phrase, inside in contents if inside}


def _same(index: Index, nodes: Nodes) -> Nodes:
    return nodes


def _anywhere(index: Index, nodes: Nodes) -> Nodes:
    return index.nodes


_PAIRS = {
    ("<", ">"): _dominance(),
    ("<,", ">,"): _dominance(_nth(1)),
    ("<-", ">-"): _dominance(_nth(-1)),
    ("<:", ">:"): _dominance(_only),
    ("<<", ">>"): _dominance(repeat=True),
    ("<<,", ">>,"): _dominance(_starts, repeat=True),
    ("<<-", ">>-"): _dominance(_ends, repeat=True),
    ("<<:", ">>:"): _dominance(_only, repeat=True),
    ("<#", ">#"): _dominance(_heads),
    ("<<#", ">>#"): _dominance(_heads, repeat=True),
    (".", ","): Relation(_in_sentence(_next), _in_sentence(_prior)),
    ("..", ",,"): Relation(_in_sentence(_after), _in_sentence(_before)),
    ("$", "$"): Relation(_among_sisters(_other, True), _among_sisters(_other, True)),
    ("$.", "$,"): Relation(_among_sisters(_next), _among_sisters(_prior)),
    ("$..", "$,,"): Relation(_among_sisters(_after), _among_sisters(_before)),
    ("$+", "$-"): Relation(_among_sisters(_next, True), _among_sisters(_prior, True)),
    ("$++", "$--"): Relation(_among_sisters(_after, True), _among_sisters(_before, True)),
    ("<^", ">^"): Relation(_in_gaps, _around),
    ("==", "=="): Relation(_same, _same),
    (":", ":"): Relation(_anywhere, _anywhere),
}
_RELATIONS = {symbol: relation for (symbol, _), relation in _PAIRS.items()} | {
    symbol: Relation(*reversed(relation)) for (_, symbol), relation in _PAIRS.items()
}
_RELATIONS["<<<"] = Relation(_words_below, _above_words)
_RELATIONS["<="] = Relation(*map(_or_same, _dominance()))

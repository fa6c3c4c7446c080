"""From Penn traces to phrases with gaps, after Evang and Kallmeyer (2011)."""

import re
from collections import defaultdict
from dataclasses import dataclass

from ...trees import TreeBuilder

_TRACE = re.compile(r"\*(T|ICH|EXP|RNR|CL)\*?(?:-([0-9]+))?")


@dataclass(frozen=True)
class EmptyElement:
    text: str
    parent: int
    position: int
    """The number of words before it."""


@dataclass(frozen=True)
class Indexed:
    """A node whose label has an index, with the positions at which its words start and end."""

    node: int
    index: str
    start: int
    end: int


def resolve_traces(
    builder: TreeBuilder, empties: list[EmptyElement], indexed: list[Indexed]
) -> None:
    """Move each antecedent to its trace's place in the tree. Its words stay where they are.

    A trace's index stands on the trace or on its parent. An index that leads nowhere is ignored,
    and of several antecedents with one index the nearest is taken.
    """
    antecedents = defaultdict(list)
    for candidate in indexed:
        if candidate.start < candidate.end:
            antecedents[candidate.index].append(candidate)
    on_empty_phrases = {entry.node: entry.index for entry in indexed if entry.start == entry.end}
    traces: dict[Indexed, list[tuple[str, EmptyElement]]] = defaultdict(list)
    for empty in empties:
        trace = _TRACE.fullmatch(empty.text)
        candidates = trace and antecedents.get(trace[2] or on_empty_phrases.get(empty.parent, ""))
        if trace and candidates:
            nearest = min(candidates, key=lambda candidate: _distance(candidate, empty))
            traces[nearest].append((trace[1], empty))
    has_children = set(builder.parents)
    for antecedent, found in traces.items():
        raised = [empty for kind, empty in found if kind == "RNR"]
        nearest_trace = min((empty for _, empty in found), key=lambda e: _distance(antecedent, e))
        holder = (raised[-1] if raised else nearest_trace).parent
        is_bare = holder not in has_children and holder != builder.ROOT
        if (
            _move(builder, antecedent.node, builder.parents[holder] if is_bare else holder)
            and is_bare
        ):
            functions = builder.functions
            functions[antecedent.node] = functions[antecedent.node] or functions[holder]


def _distance(antecedent: Indexed, empty: EmptyElement) -> int:
    return max(antecedent.start - empty.position, empty.position - antecedent.end, 0)


def _move(builder: TreeBuilder, antecedent: int, target: int) -> bool:
    """A quotation may hold the "she said" that its trace is in. That is lifted out first."""
    path = []
    node = target
    while node not in (antecedent, builder.ROOT):
        path.append(node)
        node = builder.parents[node]
    if node == antecedent:
        if not path:
            return False
        lifted = next((step for step in reversed(path) if builder.labels[step] == "PRN"), path[-1])
        builder.parents[lifted] = builder.parents[antecedent]
    builder.parents[antecedent] = target
    return True

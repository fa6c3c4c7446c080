"""The steps from dependencies to a tree."""

from collections.abc import Sequence

from ...errors import TreeError
from ...trees import Tree, TreeBuilder
from ..projection import project
from .arcs import Arcs
from .parts import Part
from .phrases import build
from .repairs import REPAIRS


def tiger_tree(
    words: Sequence[str],
    tags: Sequence[str],
    heads: Sequence[int | None],
    relations: Sequence[str],
    morphology: Sequence[str] | None = None,
    *,
    id: str | None = None,
) -> Tree:
    """A tree in TIGER's scheme, from STTS tags and the dependencies of a German spaCy pipeline.

    `heads` has the index of each word's head, or `None` for the root. `morphology` is as in
    `str(token.morph)`; it helps to mend the dependencies, and is not kept.

    >>> words = ["Darüber", "muss", "nachgedacht", "werden"]
    >>> tags = ["PROAV", "VMFIN", "VVPP", "VAINF"]
    >>> tiger_tree(words, tags, [2, None, 3, 1], ["op", "ROOT", "oc", "oc"]).constituents("VP")
    [<VP Darüber … nachgedacht werden>, <VP Darüber … nachgedacht>]
    """
    features = [""] * len(words) if morphology is None else list(morphology)
    if len(features) != len(words):
        raise TreeError("the morphology needs one entry for each word")
    functions = [name.upper() for name in relations]
    arcs = Arcs([word.lower() for word in words], list(tags), list(heads), functions, features)
    _projected(arcs)  # The repairs count on a well-formed input, and this refuses any other.
    for repair in REPAIRS:
        repair(arcs)
    tree = _projected(arcs)
    parts = {
        index: Part(tag, arcs.relations[index], index, tag, words[index])
        for index, tag in enumerate(arcs.tags)
    }
    for node in reversed(tree.phrase_numbers):
        head = int(tree.labels[node])
        dependents = [parts[child] for child in tree.child_numbers[node] if child != head]
        parts[node] = build(parts[head], sorted(dependents, key=lambda part: part.word))
    return _tree(words, [parts[node] for node in tree.child_numbers[len(tree)]], id)


def _projected(arcs: Arcs) -> Tree:
    """Each phrase is labelled with the index of its head word."""
    return project(arcs.words, arcs.tags, arcs.heads, arcs.relations, lambda head, _: str(head))


def _tree(words: Sequence[str], tops: list[Part], id: str | None) -> Tree:
    builder = TreeBuilder()
    pending = [(part, builder.ROOT) for part in tops]
    for part, parent in pending:
        function = None if parent == builder.ROOT else part.function
        if part.children:
            node = builder.add_phrase(part.label, parent, function)
            pending.extend((child, node) for child in part.children)
        else:
            builder.add_word(part.word, words[part.word], part.label, parent, function)
    return builder.build(id=id)

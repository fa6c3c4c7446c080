"""Whole gold sentences in which a heavy modifier trades places with the light phrase after it."""

from collections.abc import Iterator

from ...trees import Node, Tree
from .nouns import is_measure
from .stock import Stock

_LONGEST_SENTENCE = 40
_LONGEST_LIGHT_PHRASE = 6
_OPENINGS = {
    "PP": ("of", "about", "on", "for", "to", "against", "between", "than", "including", "except"),
    "SBAR": ("that", "which", "who", "whose", "than", "as", "to"),
    "S": ("to",),
}


def shifted(tree: Tree, stock: Stock) -> Iterator[Tree]:
    """As in "She filed a claim with the court for the return of her land"."""
    if len(tree) > _LONGEST_SENTENCE:
        return
    for whole in tree.constituents(discontinuous=False):
        if whole.label not in ("NP", "ADJP") or len(whole.children) != 2:
            continue
        core, modifier = whole.children
        light = _light_phrase_after(whole)
        if light is None or core.label != whole.label or not _can_move(core, modifier, stock):
            continue
        if len(modifier.indices) >= max(3, len(light.indices)):
            start, end = modifier.indices[0], light.indices[-1] + 1
            order = [*range(start), *light.indices, *modifier.indices, *range(end, len(tree))]
            yield _in_order(tree, order)


def _light_phrase_after(whole: Node) -> Node | None:
    """An object's neighbor in the VP, or a subject's VP if that has no noun phrase."""
    light = next(
        (node for node in whole.siblings if node.indices[0] == whole.indices[-1] + 1), None
    )
    if light is None or light.is_discontinuous or len(light.indices) > _LONGEST_LIGHT_PHRASE:
        return None
    below = {node.label for node in light.descendants}
    if below & {"S", "SBAR", ",", "CC"} or light.words[0].startswith("'"):
        return None
    if whole.function == "SBJ":
        is_definite = whole.words[0].lower() in ("the", "this", "these", "those")
        is_light = light.label == "VP" and len(light.indices) > 1 and "NP" not in below
        return light if is_light and not is_definite else None
    is_in_verb_phrase = whole.parent is not None and whole.parent.label == "VP"
    is_adverbial = light.label in ("PP", "ADVP", "PRT") or light.function == "TMP"
    return light if is_in_verb_phrase and is_adverbial else None


def _can_move(core: Node, modifier: Node, stock: Stock) -> bool:
    opening, head = modifier.words[0], core.words[-1].lower()
    if opening not in _OPENINGS.get(modifier.label, ()) or modifier.is_discontinuous:
        return False
    if modifier.function is not None or is_measure(head):
        return False
    if opening == "of":
        return core.words[0].lower() != "the" and head.endswith(("tion", "ence", "ment", "sis"))
    is_preposition = modifier.label == "PP" and opening in ("on", "for", "to")
    return not is_preposition or stock.takes[head, opening] > 1


def _in_order(tree: Tree, order: list[int]) -> Tree:
    nodes = [*order, *range(len(tree), len(tree.labels))]
    return Tree(
        [tree.words[index] for index in order],
        [tree.labels[node] for node in nodes],
        [tree.parents[node] for node in nodes],
        functions=[tree.functions[node] for node in nodes],
    )

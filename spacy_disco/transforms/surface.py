"""The tree with no gaps, in which each moved phrase stands where it is spoken."""

from ..trees import Tree
from ..trees.head_rules import fitting_rules
from .continuity import raise_phrases
from .draft import Draft, below, first, last
from .punctuation import move_punctuation
from .tags import penn_tags

_CLAUSES = ("S", "SINV", "SQ", "SBARQ")
_QUOTED = (*_CLAUSES, "FRAG")
_WH_PHRASES = ("WHNP", "WHADVP", "WHPP", "WHADJP")


def to_surface(tree: Tree) -> Tree:
    """The tree that the Penn Treebank has once its traces are left out.

    In other schemes, each phrase keeps the block with its head, as in `raise_phrases`.

    >>> tree = Tree.from_string("(SBAR (S (WHNP (WP who)) (VP (VBD left))))")
    >>> to_surface(tree).to_string("ptb")
    '(ROOT (SBAR (WHNP (WP who)) (S (VP (VBD left)))))'
    """
    surface = tree
    if fitting_rules(tree.labels, tree.functions).name == "penn":
        surface = move_punctuation(penn_tags(tree))
        for step in (_enclose_parentheticals, _front_wh_phrases, _front_topics, _extrapose):
            draft = Draft(surface)
            step(draft)
            surface = draft.build()
    return raise_phrases(move_punctuation(surface))._with(_anchor=tree._anchor)


def _enclose_parentheticals(draft: Draft) -> None:
    """In "Prices, she said, will rise", the quotation holds "she said" and is not its object."""
    for node in draft.tree.phrase_numbers:
        aside = _parenthetical(draft, node) if draft.labels[node] in _QUOTED else None
        if aside is not None:
            draft.move(node, draft.parents[aside])
            left = last(draft.words[node] & below(first(draft.words[aside])))
            right = first(draft.words[node] & ~below(last(draft.words[aside])))
            draft.move(aside, draft.lowest_phrase(left, right) if right >= 0 else node)


def _parenthetical(draft: Draft, node: int) -> int | None:
    """The phrase above this clause whose other words interrupt it, or are a PRN after it."""
    words = draft.words[node]
    above = [phrase for phrase in draft.ancestors(node) if draft.words[phrase] != words][:-1]
    if not above or draft.labels[above[0]] not in ("VP", "SBAR") or _opens_with_wh(draft, node):
        return None
    aside = None
    for phrase in above:
        rest = draft.words[phrase] & ~words
        if first(rest) < first(words):
            break
        if draft.labels[phrase] == "PRN":
            return phrase
        if last(rest) > last(words):
            break
        aside = phrase
    if aside is None or draft.labels[aside] not in _CLAUSES:
        return None
    is_set_off = draft.marks << 1 >> first(draft.spoken(aside) & ~words) & 1
    return aside if is_set_off else None


def _opens_with_wh(draft: Draft, node: int) -> bool:
    """Whether the node starts with a wh-phrase that belongs to a clause above it."""
    is_wh = False
    for phrase in draft.ancestors(max(first(draft.spoken(node)), 0)):
        label = draft.labels[phrase]
        is_wh = label in _WH_PHRASES or (is_wh and label not in ("SBAR", "SBARQ"))
        if phrase == node:
            break
    return is_wh


def _front_wh_phrases(draft: Draft) -> None:
    """A wh-phrase goes to the SBAR or SBARQ that it opens, also if it left no gap."""
    for node in draft.tree.phrase_numbers:
        if draft.labels[node] in _WH_PHRASES and draft.labels[draft.parents[node]][:2] != "WH":
            _front(draft, node, ("SBAR", "SBARQ"))


def _front_topics(draft: Draft) -> None:
    """What stands before its head, and apart from it or in an inverted clause, goes to a clause."""
    tree = draft.tree
    for phrase in reversed(tree.phrase_numbers):
        head = tree.head_word_numbers[phrase]
        for child in tree.child_numbers[phrase]:
            words = draft.spoken(child)
            if not words or first(words) >= head or draft.labels[child] in _WH_PHRASES:
                continue
            is_apart = not draft.holds_all(phrase, first(words), head)
            if child > len(tree) and (is_apart or _is_topic(draft, child)):
                inner = draft.children(child)
                is_shell = draft.labels[child] == "SBAR" and len(inner) == 1
                is_shell &= "TPC" not in (tree.functions[child] or "")
                _front(draft, inner[0] if is_shell else child, _CLAUSES)


def _is_topic(draft: Draft, node: int) -> bool:
    tree, parent = draft.tree, draft.parents[node]
    if draft.labels[parent] != "VP" or tree.head_numbers[parent] > len(tree):
        return False
    if "TPC" in (tree.functions[node] or "") or draft.labels[node] in (*_QUOTED, "SBAR"):
        return True
    clause = next(phrase for phrase in draft.ancestors(node) if draft.labels[phrase] != "VP")
    opens = first(draft.spoken(node)) == first(draft.spoken(parent))
    return opens and draft.labels[clause] == "SINV" and draft.parents[parent] == clause


def _front(draft: Draft, node: int, labels: tuple[str, ...]) -> None:
    """Move the node up to the lowest such phrase that goes on right after it."""
    words = draft.spoken(node)
    if not words:
        return
    start = first(words)
    for phrase in draft.ancestors(node):
        after = draft.spoken(phrase) & ~words & ~below(start)
        if (
            draft.labels[phrase] in labels
            and after
            and draft.holds_all(phrase, start, first(after))
        ):
            head = draft.tree.head_word_numbers[phrase]
            if head < start or draft.holds_all(phrase, start, head):
                draft.move(node, phrase)
                return
        if draft.spoken(phrase) & below(start):
            return


def _extrapose(draft: Draft) -> None:
    """What stands after its head and apart from it goes to the verb phrase that it follows."""
    tree = draft.tree
    moved = [
        child
        for phrase in tree.phrase_numbers
        for child in tree.child_numbers[phrase]
        if first(draft.spoken(child)) > tree.head_word_numbers[phrase]
    ]
    for node in sorted(moved, key=lambda node: first(draft.spoken(node))):
        start, parent = first(draft.spoken(node)), draft.parents[node]
        origin = last(draft.spoken(parent) & below(start))
        if origin < 0 or draft.holds_all(parent, origin, start):
            continue
        previous = last(below(start) & ~draft.marks)
        draft.move(node, _host(draft, draft.lowest_phrase(previous, origin), previous, node))


def _host(draft: Draft, top: int, previous: int, node: int) -> int:
    """From the top, go down the chain of verb phrases that ends with the previous word."""
    following = first(draft.words[top] & ~draft.marks & ~below(last(draft.words[node]) + 1))
    path = list(draft.ancestors(previous))
    host = top
    if following < 0:
        while draft.labels[host] in ("NP", "PP", "ADJP", "ADVP", "QP", "NML"):
            host = draft.parents[host]
            if last(draft.spoken(host)) > last(draft.words[node]) and draft.labels[host] != "VP":
                return top
    for phrase in reversed(path[: path.index(top)]):
        is_around = following >= 0 and draft.words[phrase] >> following & 1
        if draft.labels[phrase] not in ("VP", "SQ") and not is_around:
            break
        host = phrase
    return host

"""Putting each kind of moved phrase where the Penn Treebank has its words."""

from itertools import takewhile

from .draft import Draft, below, first, last

_CLAUSES = ("S", "SINV", "SQ", "SBARQ")
_QUOTED = (*_CLAUSES, "FRAG")
# Those after the first four, and CP, are the labels of the historical corpora.
_WH_PHRASES = ("WHNP", "WHADVP", "WHPP", "WHADJP", "WNP", "WADVP", "WPP", "WADJP", "WQP")
_WH_CLAUSES = ("SBAR", "SBARQ", "CP")


def enclose_parentheticals(draft: Draft) -> None:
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
    aside = None
    for phrase in takewhile(lambda phrase: phrase != len(draft.tree), draft.ancestors(node)):
        rest = draft.words[phrase] & ~words
        if not rest:
            continue
        if first(rest) < first(words) or (not aside and draft.labels[phrase] not in ("VP", "SBAR")):
            break
        if draft.labels[phrase] == "PRN":
            return None if _opens_with_wh(draft, node) else phrase
        if last(rest) > last(words):
            break
        aside = phrase
    if aside is None or draft.labels[aside] not in _CLAUSES or _opens_with_wh(draft, node):
        return None
    start = first(draft.spoken(aside) & ~words)
    if start < 1 or not draft.marks >> (start - 1) & 1:
        return None
    # In "It works, he seems to say", the clause "to say" only starts with its own object.
    around = draft.lowest_phrase(first(words), first(words & ~below(start)))
    return None if draft.labels[around] == "VP" and draft.heads[around] > start else aside


def _opens_with_wh(draft: Draft, node: int) -> bool:
    """Whether the node starts with a wh-phrase that belongs to a clause above it."""
    is_wh = False
    for phrase in draft.ancestors(max(first(draft.spoken(node)), 0)):
        label = draft.labels[phrase]
        is_wh = label in _WH_PHRASES or (is_wh and label not in _WH_CLAUSES)
        if phrase == node:
            break
    return is_wh


def front_wh_phrases(draft: Draft) -> None:
    """A wh-phrase goes to the SBAR or SBARQ that it opens, also if it left no gap."""
    for node in draft.tree.phrase_numbers:
        parent = draft.labels[draft.parents[node]]
        if draft.labels[node] in _WH_PHRASES and parent not in (*_WH_PHRASES, "EDITED"):
            _front(draft, node, _WH_CLAUSES)


def front_topics(draft: Draft) -> None:
    """What stands before its head, and apart from it or in an inverted clause, goes to a clause."""
    tree = draft.tree
    for phrase in reversed(tree.phrase_numbers):
        for child in tree.child_numbers[phrase]:
            start = first(draft.spoken(child))
            if child < len(tree) or start < 0 or draft.labels[child] in _WH_PHRASES:
                continue
            head = draft.heads[phrase]
            is_apart = start < head and not draft.holds_all(phrase, start, head)
            if child != tree.head_numbers[phrase] and (is_apart or _is_topic(draft, child)):
                _front(draft, _without_shell(draft, child), _CLAUSES)


def _without_shell(draft: Draft, node: int) -> int:
    """A phrase that only held the trace, as the SBAR after "said" does, is left behind."""
    inner, *others = draft.children(node)
    if others or _has_topic_tag(draft, node):
        return node
    return inner if draft.labels[node] == "SBAR" or _has_topic_tag(draft, inner) else node


def _has_topic_tag(draft: Draft, node: int) -> bool:
    return "TPC" in (draft.tree.functions[node] or "").split("-")


def _is_topic(draft: Draft, node: int) -> bool:
    """Whether it was fronted from a verb phrase that comes right after it, as in "Here is"."""
    tree, parent = draft.tree, draft.parents[node]
    start = first(draft.spoken(node))
    if draft.labels[parent] != "VP" or not start < tree.head_numbers[parent] < len(tree):
        return False
    if _has_topic_tag(draft, node) or draft.labels[node] in (*_QUOTED, "SBAR"):
        return True
    return start == first(draft.spoken(parent)) and draft.labels[draft.parents[parent]] == "SINV"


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
            head = draft.heads[phrase]
            if head < start or draft.holds_all(phrase, start, head):
                draft.move(node, phrase)
                return
        if draft.spoken(phrase) & below(start):
            return


def extrapose(draft: Draft) -> None:
    """What stands after its head and apart from it goes to the verb phrase that it follows."""
    tree = draft.tree
    moved = [
        child
        for phrase in tree.phrase_numbers
        for child in tree.child_numbers[phrase]
        if first(draft.spoken(child)) > draft.heads[phrase]
    ]
    for node in sorted(moved, key=lambda node: first(draft.spoken(node))):
        start, parent = first(draft.spoken(node)), draft.parents[node]
        origin = last(draft.spoken(parent) & below(start))
        if origin >= 0 and not draft.holds_all(parent, origin, start):
            previous = last(below(start) & ~draft.marks)
            draft.move(node, _host(draft, draft.lowest_phrase(previous, origin), previous, node))


def release_clauses(draft: Draft) -> None:
    """A subject clause leaves the NP of a dummy "it", spoken or not, as in "make sure that"."""
    tree = draft.tree
    for node in tree.phrase_numbers:
        phrase = tree.parents[node]
        if draft.labels[node] not in ("S", "SBAR") or draft.labels[phrase] != "NP":
            continue
        clause = tree.parents[phrase]
        if draft.labels[clause] not in _CLAUSES or tree.child_numbers[clause][-1] != phrase:
            continue
        others = draft.spoken(phrase) & ~draft.words[node]
        is_it = others.bit_count() == 1 and tree.words[first(others)].lower() == "it"
        follows_adjective = draft.labels[tree.child_numbers[clause][0]] == "ADJP"
        if tree.child_numbers[phrase][-1] == node and (is_it or (not others and follows_adjective)):
            draft.move(node, clause)


def _host(draft: Draft, top: int, previous: int, node: int) -> int:
    """The lowest in the chain of verb phrases, from the top down, that has the previous word.

    If the top is no clause or verb phrase and ends here, it is the one that the top stands in.
    """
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
        is_body = draft.labels[host] in _WH_CLAUSES and draft.labels[phrase] in _CLAUSES
        if not (draft.labels[phrase] == "VP" or is_around or (is_body and host == top)):
            break
        host = phrase
    return host

"""Keeping paired brackets and quotation marks in one phrase."""

from collections.abc import Iterator

from ..trees import Tree
from ..trees.words import BRACKET_NAMES, is_mark

_BRACKETS = {"(": ")", "[": "]", "{": "}"}
QUOTES = {
    **dict.fromkeys(['"', "``", "''", ",,", "“", "”", "„", "‟"], '"'),
    **dict.fromkeys(["'", "`", "‘", "’", "‚"], "'"),
    **dict.fromkeys("«»", "«"),
    **dict.fromkeys("‹›", "‹"),
}
"""Which way a quotation mark faces differs by language, so only its kind counts."""
_MARKS = frozenset([*_BRACKETS, *_BRACKETS.values(), *BRACKET_NAMES, *QUOTES])
_OPENING_TAG, _CLOSING_TAG, _POSSESSIVE_TAG = "``", "''", "POS"


def paired_marks(tree: Tree) -> Iterator[tuple[int, int]]:
    """The places of each opening mark and its closing one. A pair comes before those around it."""
    waiting: list[tuple[str, int]] = []
    for index, word in () if _MARKS.isdisjoint(tree.words) else enumerate(tree.words):
        if word not in _MARKS or (tag := tree.labels[index]) == _POSSESSIVE_TAG:
            continue
        mark = QUOTES.get(word) or BRACKET_NAMES.get(word, word)
        wanted = [closing for closing, _ in waiting]
        if mark in wanted and tag != _OPENING_TAG:
            depth = len(wanted) - 1 - wanted[::-1].index(mark)
            yield waiting[depth][1], index
            del waiting[depth:]
        elif mark in _BRACKETS or (word in QUOTES and tag != _CLOSING_TAG):
            waiting.append((_BRACKETS.get(mark, mark), index))


def pair_marks(tree: Tree) -> Tree:
    """Where a phrase holds one mark of a pair and all the words between, give it the other too.

    A phrase that holds one mark and none of those words gives it up.

    >>> tree = Tree.from_string('(S (NP (DT 0=The) (Q 1=") (NN 2=Buyer)) (Q 3=") (VBZ 4=pays))')
    >>> pair_marks(tree).constituents("NP")[0].words
    ('The', '"', 'Buyer', '"')
    """
    if not (pairs := list(paired_marks(tree))):
        return tree
    parents = list(tree.parents)

    def above(node: int) -> set[int]:
        """Of these, the lowest phrase has the highest number."""
        found = set()
        while (node := parents[node]) >= 0:
            found.add(node)
        return found

    for opening, closing in pairs:
        places = range(opening + 1, closing)
        words = [at for at in places if not is_mark(tree.words[at], tree.labels[at])]
        if not words:
            phrase = max(above(opening) & above(closing))
            if parents[opening] != parents[closing]:
                parents[opening : closing + 1] = [phrase] * (closing + 1 - opening)
            continue
        around = set.intersection(*map(above, words))
        phrase = max(around & (above(opening) | above(closing)))
        for mark in (*range(opening, words[0]), *range(words[-1] + 1, closing + 1)):
            nearest = words[0] if mark < words[0] else words[-1]
            parents[mark] = max(phrase, *above(mark) & above(nearest))
    return tree if tuple(parents) == tree.parents else tree.replace(parents=parents)

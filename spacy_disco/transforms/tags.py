"""Penn's own tags for what MASC and its kin tag otherwise, above all for quotes."""

from ..trees import Tree
from ..trees.head_rules import fitting_rules

_OPENING, _CLOSING = "``", "''"
_SIDELESS = ('"', "'")
_SIDES = {
    **dict.fromkeys(["``", "`", "“", "‘", "„", "«"], _OPENING),
    **dict.fromkeys(["''", "”", "’", "»"], _CLOSING),
}
_OTHER_TAGS = {
    **dict.fromkeys(["-LSB-", "-LCB-"], "-LRB-"),
    **dict.fromkeys(["-RSB-", "-RCB-"], "-RRB-"),
    **dict.fromkeys(["BES", "HVS"], "VBZ"),
    "PRO$": "PRP$",
    "D": "DT",
}
# MASC has a few words that lack a tag, and so stand right under their phrase's label.
_PHRASE_TAGS = {"ADJP": "JJ", "ADVP": "RB", "INTJ": "UH", "NML": "NN", "PRT": "RP", "QP": "CD"}
_PHRASE_TAGS |= {"NP": "NN", "PP": "IN", "SBAR": "IN", "WHNP": "WP", "EDITED": "XX", "FRAG": "XX"}
_SURE = 10


def penn_tags(tree: Tree) -> Tree:
    """Tag each quote as opening or closing, and mend MASC's slips such as `PRO$`.

    The tags that OntoNotes added, such as `HYPH`, stay. So do trees of other schemes.

    >>> penn_tags(Tree.from_string('(NP (" ") (UH no) (" "))')).tags
    ('``', 'UH', "''")
    """
    labels = list(tree.labels)
    for word, tag in enumerate(tree.tags):
        labels[word] = _OTHER_TAGS.get(tag) or _PHRASE_TAGS.get(tag) or tag
    starts = tree._sentence_starts or (0,)
    for start, end in zip(starts, [*starts[1:], len(tree)], strict=True):
        sentence = range(start, end)
        quotes = [word for word in sentence if labels[word] in (*_SIDELESS, _OPENING, _CLOSING)]
        for is_single in (True, False):
            alike = [word for word in quotes if (tree.words[word] in "'`‘’") == is_single]
            for word, tag in zip(alike, _sides(tree, alike, sentence), strict=True):
                labels[word] = tag
    if tuple(labels) == tree.labels or fitting_rules(tree.labels, tree.functions).name != "penn":
        return tree
    return tree.replace(labels=labels)._with(_anchor=tree._anchor)


def _sides(tree: Tree, quotes: list[int], sentence: range) -> list[str]:
    """Quotes of one kind open and close by turns. The cues tell which of the two comes first."""
    tags = [tree.labels[word] for word in quotes]
    # Some files have the closing tag on all straight quotes. A lone one is doubted only up front.
    is_one_tag = set(tags) == {_CLOSING} and (len(quotes) > 1 or quotes[0] == sentence[0])
    doubted = [
        tag in _SIDELESS or (is_one_tag and tree.words[word] in _SIDELESS)
        for word, tag in zip(quotes, tags, strict=True)
    ]
    cues = [
        _cue(tree, word, sentence) if is_doubted else _SURE if tag == _OPENING else -_SURE
        for word, tag, is_doubted in zip(quotes, tags, doubted, strict=True)
    ]
    opens = sum(cues[::2]) - sum(cues[1::2]) + (3 if len(quotes) % 2 == 0 else 0) > 0
    sides = []
    for cue in cues:
        opens = cue > 0 if abs(cue) == _SURE else opens
        sides.append(_OPENING if opens else _CLOSING)
        opens = not opens
    return sides


def _cue(tree: Tree, word: int, sentence: range) -> int:
    """Above zero if the quote seems to open, and below if it seems to close."""
    if tree.words[word] in _SIDES:
        return _SURE if _SIDES[tree.words[word]] == _OPENING else -_SURE
    if word == sentence[-1]:
        return -_SURE
    if word == sentence[0]:
        return _SURE
    if tree._anchor is not None:
        before, quote = tree._anchor.tokens([word - 1, word])
        if bool(before.whitespace_) != bool(quote.whitespace_):
            return _SURE if before.whitespace_ else -_SURE
    before, after = tree.labels[word - 1], tree.labels[word + 1]
    if after in (".", ",", "-RRB-"):
        return -4
    if before in ("-LRB-", "DT", "IN", "TO", "CC", "PRP$") or tree.words[word - 1] == ":":
        return 4
    parent = tree.parents[word]
    sisters = tree.child_numbers[parent]
    if word in (sisters[0], sisters[-1]):
        return 2 if word == sisters[0] else -2
    if before in (".", ","):
        return 2 if tree.labels[parent] == "VP" else -2
    return 2 if before.startswith("VB") else -1

"""Taking MASC's markup out of its trees, and the slips out of its functions."""

from ...transforms import remove_words
from ...trees import Tree

_MARKUP_TAGS = ("CODE", "SU")
_GARBLED = {"RSQUO": "'", "&#39;": "'", "n?t": "n't", "$$": "/"}
_OPENING = {"(": "(", "[": "[", "{": "{", "<bracket>": "[", "<curly>": "{"}
_CLOSING = {")": ")", "]": "]", "}": "}", "<$$bracket>": "]", "<$$curly>": "}"}
# The order in which MASC mostly writes a node's function tags.
_TAG_ORDER = str.split(
    "IMP CLF TMP LOC DIR MNR PRP EXT NOM TTL ADV VOC SBJ LGS CLR DTV PUT BNF PRD SEZ HLN ETC "
    "TPC UNF"
)


def tidy_functions(tree: Tree) -> Tree:
    """A phrase has each function tag once and in one order, and a word has none."""
    functions = [None] * len(tree) + [_tidy(function) for function in tree.functions[len(tree) :]]
    return tree if tuple(functions) == tree.functions else tree.replace(functions=functions)


def _tidy(function: str | None) -> str | None:
    if function is None or "-" not in function:
        return function
    tags = dict.fromkeys(function.split("-"))
    known = [tag for tag in _TAG_ORDER if tag in tags]
    return "-".join(known + [tag for tag in tags if tag not in known])


def remove_markup(tree: Tree) -> Tree:
    """Markup that spells a bracket becomes that bracket. The rest goes, and may leave no word.

    Apostrophes and slashes that some files spell in code are put back too.
    """
    words, labels = list(tree.words), list(tree.labels)
    markup = []
    for index, word in enumerate(tree.words):
        if labels[index] not in _MARKUP_TAGS:
            for garbled, meant in _GARBLED.items():
                words[index] = words[index].replace(garbled, meant)
        elif word in _OPENING:
            words[index], labels[index] = _OPENING[word], "-LRB-"
        elif word in _CLOSING:
            words[index], labels[index] = _CLOSING[word], "-RRB-"
        else:
            markup.append(index)
    return remove_words(tree.replace(words=words, labels=labels), markup)

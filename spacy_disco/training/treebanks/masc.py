"""Taking MASC's markup out of its trees."""

from ...transforms import remove_words
from ...trees import Tree

_MARKUP_TAGS = ("CODE", "SU")
_GARBLED = {"RSQUO": "'", "&#39;": "'", "n?t": "n't", "$$": "/"}
_OPENING = {"(": "(", "[": "[", "{": "{", "<bracket>": "[", "<curly>": "{"}
_CLOSING = {")": ")", "]": "]", "}": "}", "<$$bracket>": "]", "<$$curly>": "}"}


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

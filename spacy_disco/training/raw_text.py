"""A treebank's sentence as the text that someone would have typed."""

import re
from collections.abc import Sequence

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from ..documents.trees import set_span_tree
from ..trees import Tree
from ..trees.words import BRACKET_NAMES

_TYPED = {**BRACKET_NAMES, "``": "“", "''": "”", "`": "‘"}
_OPENING = frozenset("([{“‘„«$#")
_CLOSING = re.compile(r"[)\]}”’».,;:!?%]+")
_ENGLISH_CLITIC = re.compile(r"(?i)n['’]t|['’](s|m|d|re|ve|ll)?")


def raw_text_example(nlp: Language, tree: Tree) -> Example:
    """An example whose input is the sentence's text, cut by the pipeline's own tokenizer."""
    words = [_TYPED.get(word, word) for word in tree.words]
    gold = Doc(nlp.vocab, words=words, spaces=_spaces(words, tree.tags, nlp.lang == "en"))
    set_span_tree(gold[:], tree.replace(words=words))
    doc = nlp.make_doc(gold.text)
    for token in doc:
        token.is_sent_start = token.i == 0
    return Example(doc, gold)


def _spaces(words: Sequence[str], tags: Sequence[str], is_english: bool) -> list[bool]:
    """Whether a space follows each word. Treebanks don't record that, so it goes by rule."""
    spaces = [True] * (len(words) - 1) + [False]
    in_quote = False
    for index, word in enumerate(words):
        opens, closes = word in _OPENING, _CLOSING.fullmatch(word) is not None
        if word == '"':
            in_quote = tags[index] == "``" or (tags[index] != "''" and not in_quote)
            opens, closes = in_quote, not in_quote
        elif is_english and (tags[index] == "HYPH" or word == "/"):
            opens = closes = True
        elif is_english and _ENGLISH_CLITIC.fullmatch(word):
            opens, closes = tags[index] == "``", tags[index] != "``"
        if opens:
            spaces[index] = False
        if closes and index:
            spaces[index - 1] = False
    return spaces

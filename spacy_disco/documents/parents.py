"""`token._.disco_parent`. It is asked for word after word, so a sentence's tree is kept."""

from dataclasses import dataclass
from weakref import WeakKeyDictionary

from spacy.attrs import IDX, LEMMA, MORPH, ORTH
from spacy.tokens import Doc, Token

from ..trees import Node, Tree
from .storage import TREES, is_word
from .trees import Place, TokenAnchor, places_of, stored_tree


@dataclass(frozen=True)
class _Sentence:
    """It holds no Token and no anchor, which would keep its Doc alive."""

    record: object
    tree: Tree
    places: list[Place]
    state: bytes

    def fits(self, doc: Doc) -> bool:
        is_same = _state(doc, self.places) == self.state
        return is_same and TREES.as_stored(doc[self.places[0][0]]) is self.record


_WORDS: WeakKeyDictionary[Doc, dict[int, tuple[_Sentence, int]]] = WeakKeyDictionary()
"""By a token's index: its sentence, and which word of that it is."""


def get_token_parent(token: Token) -> Node | None:
    """The lowest phrase over the token in its sentence's tree: the root, if there is no other."""
    doc = token.doc
    words = _WORDS.setdefault(doc, {})
    known = words.get(token.i)
    if known is None or not known[0].fits(doc):
        stored = TREES.covering(token) if is_word(token) else None
        if stored is None:
            return None
        places = places_of(stored.tokens)
        tree = stored_tree(stored)._with(_anchor=None)
        _ = tree.canonical_ranges  # Found once, for all copies.
        sentence = _Sentence(TREES.as_stored(stored.tokens[0]), tree, places, _state(doc, places))
        words.update({place[0]: (sentence, index) for index, place in enumerate(places)})
    sentence, index = words[token.i]
    tree = sentence.tree._with(_anchor=TokenAnchor(doc, sentence.places))
    return Node(tree, tree.parents[index])


def _state(doc: Doc, places: list[Place]) -> bytes:
    """All that a tree takes from its tokens."""
    return doc[places[0][0] : places[-1][0] + 1].to_array([IDX, ORTH, LEMMA, MORPH]).tobytes()

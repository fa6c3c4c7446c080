"""The dictionary that the English parsers get."""

from importlib.metadata import PackageNotFoundError
from unittest.mock import Mock

import pytest

from recipes.data import english_lemmas
from spacy_disco import DiscoError, Tree


def test_it_has_the_plain_words_that_the_treebank_lacks():
    tree = Tree.from_string("(S (NNS 0=Geese) (VBD 1=fled))").replace(pos=["NOUN", "ADJ"])
    entries = set(english_lemmas.entries([tree]))
    assert {("VERB", "fled", "flee"), ("VERB", "lay", "lie"), ("VERB", "lay", "lay")} <= entries
    assert not {"geese", "Adams", "re-doing"} & {word for _, word, _ in entries}


def test_the_missing_package_is_named(monkeypatch):
    monkeypatch.setattr(english_lemmas, "distribution", Mock(side_effect=PackageNotFoundError))
    with pytest.raises(DiscoError, match="needs lemminflect"):
        english_lemmas.dictionary()

import json

import pytest
import spacy

from spacy_disco import FormatError, Tree
from spacy_disco.formats import to_nested
from spacy_disco.formats.nested import set_origin

from ..examples import T, deep_tree

TEXT = "👍 Ja. Darüber  muss\nnachgedacht werden."


@pytest.fixture
def sentence():
    span = spacy.blank("de")(TEXT)[3:]
    span._.disco_tree = T.replace(scores=[0.123456] * 9, functions=["OC"] * 9)
    return span


def nodes(nested):
    found = [nested["root"]]
    for node in found:
        found.extend(node.get("children", ()))
    return {node["id"]: node for node in found}


def test_offsets_count_in_the_text_of_the_doc(sentence):
    nested = json.loads(sentence._.disco_tree.to_string("nested"))
    assert nested == to_nested(sentence._.disco_tree)
    assert TEXT[nested["start"] : nested["end"]] == nested["text"] == sentence.text
    found = nodes(nested)
    phrase = found[7]
    assert [TEXT[start:end] for start, end in phrase["blocks"]] == ["Darüber", "nachgedacht werden"]
    assert (phrase["function"], phrase["score"]) == ("OC", 0.1235)
    assert found[phrase["head_word"]]["word"] == "werden"
    assert found[phrase["head"]] in phrase["children"]


def test_offsets_can_count_in_a_longer_text(sentence):
    set_origin(sentence.doc, 100, "a.txt")
    nested = to_nested(sentence._.disco_tree)
    assert (nested["file"], nested["start"], nodes(nested)[1]["start"]) == ("a.txt", 106, 115)


def test_conllu_keeps_the_spacing_of_the_doc(sentence):
    lines = sentence._.disco_tree.to_string("conllu").splitlines()
    assert lines[1] == "# text = Darüber muss nachgedacht werden."
    assert [line.split("\t")[9] for line in lines[2:]] == ["_", "_", "_", "SpaceAfter=No", "_"]


def test_a_tree_too_deep_for_json_is_refused():
    assert Tree.from_string(deep_tree(290).to_string("nested")) == deep_tree(290)
    with pytest.raises(FormatError, match="300 levels"):
        deep_tree(3000).to_string("nested")

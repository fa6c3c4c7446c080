import sys

import pytest

from recipes.data.german_lemmas import LemmaChecker, dictionary
from spacy_disco import DiscoError, Tree


def sentence(*rows):
    words, lemmas, pos, features = zip(*rows, strict=True)
    leaves = " ".join(f"(X {index}={word})" for index, word in enumerate(words))
    return Tree.from_string(f"(ROOT {leaves})").replace(lemmas=lemmas, pos=pos, morphology=features)


@pytest.fixture(scope="module")
def checker():
    rows = ("beim", "bei", "ADP", None), ("Sie", "Sie", "PRON", None), ("sie", "sie", "PRON", None)
    return LemmaChecker([sentence(*rows, ("'s", "es", "PRON", None))])


@pytest.mark.parametrize(
    ("word", "given", "pos", "lemma"),
    [
        ("wusste", "wussen", "VERB", "wissen"),
        ("Kommst", "Kommst", "VERB", "kommen"),
        ("geschlossen", "geschlossen", "VERB", "schließen"),
        ("Flüsse", "Fluß", "NOUN", "Fluss"),
        ("Lachen", "lachen", "NOUN", "Lachen"),
        ("Hühnerstallampeln", "Hühnerstallampe", "NOUN", "Hühnerstallampel"),
        ("jünger", "jüng", "ADJ", "jung"),
        ("beim", "bein", "ADP", "bei"),
        ("dir", "dire", "PRON", "du"),
        ("Wann", "wan", "ADV", "wann"),
        ("u.", "NATO", "X", "u."),
        ("’s", "be", "PRON", "es"),
    ],
)
def test_a_lemma_that_is_none_is_replaced(checker, word, given, pos, lemma):
    assert checker(sentence((word, given, pos, None))).lemmas == (lemma,)


def test_a_lemma_that_may_be_right_stands(checker):
    tree = sentence(
        ("Sie", "sie", "PRON", None),
        ("gelangt", "gelangen", "VERB", None),
        ("Halle", "Halle", "NOUN", "Number=Sing"),
        ("dringend", "dringend", "ADJ", None),
        ("Maßen", "Maß", "NOUN", "Number=Plur"),
        ("Orlens", "Orlen", "PROPN", None),
        ("Mach", None, "VERB", None),
    )
    assert checker(tree).lemmas == tree.lemmas


def test_a_plural_does_not_stay_its_own_lemma(checker):
    assert checker(sentence(("Äpfel", "Äpfel", "NOUN", "Number=Plur"))).lemmas == ("Apfel",)


def test_the_missing_package_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "simplemma.strategies.dictionaries", None)
    with pytest.raises(DiscoError, match="needs simplemma"):
        dictionary()

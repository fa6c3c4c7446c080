"""The real bundled parsers. A test that needs an encoder runs once that has been downloaded."""

from functools import cache

import pytest
import spacy

from spacy_disco.bundles.catalog import bundle_named, language_and_parser

from .examples import each_bundle, has_encoder

CASES = {
    "nl": [
        ("Gisteren heeft zij een fiets gekocht.", "PPART", ["Gisteren", "een fiets gekocht"]),
        ("Daar denk ik nog vaak aan.", "PP", ["Daar", "aan"]),
        ("Er kwam een man binnen die niemand kende.", "NP", ["een man", "die niemand kende"]),
    ],
    "de": [
        ("Darüber muss nachgedacht werden.", "VP", ["Darüber", "nachgedacht"]),
        ("Den Brief hat sie geschrieben.", "VP", ["Den Brief", "geschrieben"]),
        ("Er hat ein Buch gelesen, das keiner kennt.", "NP", ["ein Buch", "das keiner kennt"]),
    ],
    "en": [
        ("What did she buy?", "VP", ["What", "buy"]),
        ("A man came in who nobody knew.", "NP", ["A man", "who nobody knew"]),
        ("A review appeared of her new book.", "NP", ["A review", "of her new book"]),
        ("Beans I never eat.", "VP", ["Beans", "eat"]),
        ("More people came than we had expected.", "NP", ["More people", "than we had expected"]),
        ("“What didn’t the well-known author (a friend) buy?”", "VP", ["What", "buy"]),
    ],
}


@pytest.mark.parametrize("name", each_bundle())
def test_a_bundle_is_small_and_carries_its_licence(name):
    bundle = bundle_named(name)
    assert bundle.manifest.licence and bundle.manifest.sources
    limit = 15_000_000 if bundle.manifest.encoder else 12_000_000
    assert sum(file.stat().st_size for file in bundle.folder.iterdir()) <= limit
    card = " ".join((bundle.folder / "README.md").read_text("utf8").split())
    assert "weights are under" in card and bundle.manifest.licence in card
    assert bundle.manifest.encoder or "CC BY-SA 4.0" in card


@cache
def pipeline(name):
    if not has_encoder(name):
        pytest.skip("its encoder has not been downloaded")
    language, parser = language_and_parser(name)
    nlp = spacy.blank(language)
    nlp.add_pipe("disco_constituency", config={"parser": parser} if "-" in name else {})
    return nlp


@pytest.mark.parametrize("language", CASES)
def test_one_line_finds_split_phrases(language):
    nlp = pipeline(language)
    for text, label, blocks in CASES[language]:
        phrases = nlp(text)._.disco_tree.constituents(label, discontinuous=True)
        assert blocks in [[span.text for span in phrase.spans] for phrase in phrases]


def test_english_says_who_did_what():
    tree = pipeline("en")("Acme bought Zenith last year.")._.disco_tree
    functions = {phrase.text: phrase.function for phrase in tree.constituents("NP")}
    assert functions == {"Acme": "SBJ", "Zenith": None, "last year": "TMP"}
    assert tree.constituents("VP")[0].head_word.text == "bought"
    assert "SBJ" not in tree.to_string()


def test_words_in_pieces_stand_side_by_side():
    tree = pipeline("en")("The co-founder re-entered the market.")._.disco_tree
    assert tree.lowest_phrase([4, 5, 6]).children[:3] == tuple(tree.leaves[4:7])


def test_dutch_ties_a_wh_word_to_its_place():
    ((phrase, function),) = (
        pipeline("nl")("Waar praat je over?")._.disco_tree.leaves[0].secondary_parents
    )
    assert (phrase.label, phrase.text, function) == ("PP", "over", "obj1")


@pytest.mark.slow
def test_the_large_dutch_parser_gives_phrases_lemmas_and_dependencies():
    doc = pipeline("nl-large")("Er kwamen twee mannen binnen die niemand kende.")
    (phrase,) = doc._.disco_tree.constituents("NP", discontinuous=True)
    assert [span.text for span in phrase.spans] == ["twee mannen", "die niemand kende"]
    noun = doc[3]
    assert (noun.lemma_, noun.pos_, str(noun.morph)) == ("man", "NOUN", "Number=Plur")
    assert (noun.dep_, noun.head.text, doc[7].head) == ("nsubj", "kwamen", noun)
    assert next(doc.noun_chunks).text == "twee mannen"


@pytest.mark.parametrize("name", ["en", pytest.param("en-large", marks=pytest.mark.slow)])
def test_english_gives_phrases_lemmas_and_dependencies(name):
    doc = pipeline(name)("Two men came in who nobody knew.")
    (phrase,) = doc._.disco_tree.constituents("NP", discontinuous=True)
    assert [span.text for span in phrase.spans] == ["Two men", "who nobody knew"]
    noun = doc[1]
    assert (noun.lemma_, noun.pos_, str(noun.morph)) == ("man", "NOUN", "Number=Plur")
    assert (noun.dep_, noun.head.text) == ("nsubj", "came")
    assert next(doc.noun_chunks).text == "Two men"


def test_german_gives_phrases_lemmas_and_dependencies():
    doc = pipeline("de")("Sie musste beim Amt die Briefe abholen, die niemand wollte.")
    (phrase,) = doc._.disco_tree.constituents("NP", discontinuous=True)
    assert [span.text for span in phrase.spans] == ["die Briefe", "die niemand wollte"]
    assert [token.lemma_ for token in doc[1:6]] == ["müssen", "bei", "Amt", "der", "Brief"]
    assert (doc[5].dep_, doc[5].head.text, doc[10].head) == ("obj", "abholen", doc[5])


@pytest.mark.slow
def test_the_multilingual_parser_is_the_default_of_other_languages():
    doc = pipeline("sv")("Vad pratade du om? Hon läste tidningarna.")
    first, second = doc._.disco_trees
    (phrase,) = first.constituents("PP", discontinuous=True)
    assert [span.text for span in phrase.spans] == ["Vad", "om"]
    noun = doc[7]
    assert (noun.lemma_, noun.pos_, noun.dep_, noun.head.i) == ("tidning", "NOUN", "obj", 6)
    assert second.clauses()[0].subject.text == "Hon"


def test_german_nests_its_verb_phrases_as_the_papers_do():
    tree = pipeline("de")("Darüber muss nachgedacht werden")._.disco_tree
    phrases = [(phrase.text, phrase.function) for phrase in tree.constituents("VP")]
    assert phrases == [("Darüber nachgedacht werden", "OC"), ("Darüber nachgedacht", "OC")]
    assert tree.constituents("S")[0].head_word.text == "muss"

"""The real fast parsers, which are whole inside the package."""

import subprocess
import sys
from functools import cache

import pytest
import spacy

from .examples import PROJECT

CASES = {
    "en": ("What did she buy?", "VP", ["What", "buy"], "she", "SBJ"),
    "nl": ("Daar denk ik nog vaak aan.", "PP", ["Daar", "aan"], "ik", "su"),
    "de": ("Den Brief hat sie geschrieben.", "VP", ["Den Brief", "geschrieben"], "sie", "SB"),
    "fr": ("Que voulez-vous faire ?", "VP", ["Que", "faire"], "-vous", "nsubj"),
}
each_language = pytest.mark.parametrize("language", CASES)
FRENCH = [
    "Horaires d'hiver",
    "Le bac, dont le moteur a été changé en mai, ne part plus que trois fois par jour. Pourquoi ?",
    "Les élèves qui habitent sur l'île devront dormir au collège quand le vent se lèvera.",
    "« Nous n'en avons jamais parlé », dit la maire.",
]

WITH_NO_NETWORK = """
import socket, sys

def refuse(*arguments, **options):
    sys.exit("it tried the network")

socket.socket.connect = socket.getaddrinfo = refuse
import spacy

spacy.blank("en")  # This imports the plugin spacy-transformers, and with it transformers' core.
before = set(sys.modules)
from spacy_disco.loading import load

for language in sys.argv[1:]:
    assert load(f"{language}-fast")("Anna lacht.")._.disco_tree.constituents()
assert not [name for name in sys.modules.keys() - before if name.startswith("transformers")]
"""


@cache
def pipeline(language):
    nlp = spacy.blank(language)
    nlp.add_pipe("disco_constituency", config={"parser": "fast"})
    return nlp


def scored(doc):
    return [(tree, [phrase.score for phrase in tree.constituents()]) for tree in doc._.disco_trees]


def test_none_needs_the_network_or_transformers():
    subprocess.run([sys.executable, "-c", WITH_NO_NETWORK, *CASES], check=True)


@each_language
def test_it_gives_gaps_functions_scores_and_other_readings(language):
    text, label, blocks, subject, function = CASES[language]
    nlp = pipeline(language)
    tree = (doc := nlp(text))._.disco_tree
    (phrase,) = tree.constituents(label, discontinuous=True)
    assert [span.text for span in phrase.spans] == blocks
    assert 0.5 < phrase.score <= 1
    assert [node.text for node in tree.root.descendants if node.function == function] == [subject]
    (readings,) = nlp.get_pipe("disco_constituency").n_best(doc, 3)
    assert len(set(readings)) == 3 and readings[0] == tree
    (unparsed,) = nlp.get_pipe("disco_constituency").n_best(nlp.make_doc(text), 3)
    nothing = dict.fromkeys(["lemmas", "morphology", "pos", "arcs"], (None,) * len(tree))
    assert len(set(unparsed)) == 3 and unparsed[0] == tree.replace(**nothing)


def paragraphs(language):
    if language == "fr":
        return FRENCH
    text = (PROJECT / "benchmarks" / "documents" / f"{language}.txt").read_text("utf8")
    return text.replace("¦", "").split("\n\n")


@each_language
def test_a_tree_does_not_depend_on_its_batch(language):
    nlp, lines = pipeline(language), paragraphs(language)
    for line, doc in zip(lines, nlp.pipe(lines), strict=True):
        assert nlp(line)._.disco_trees == doc._.disco_trees


def test_french_has_lemmas_and_dependencies():
    doc = pipeline("fr")("Les enfants du village vont aux champs.")
    verb, noun = doc[4], doc[6]
    assert (verb.lemma_, verb.pos_, verb.dep_) == ("aller", "VERB", "ROOT")
    assert (noun.lemma_, noun.morph.get("Number"), noun.head) == ("champ", ["Plur"], verb)
    assert doc._.disco_tree.clauses()[0].subject.text == "Les enfants du village"


@pytest.mark.parametrize(
    ("language", "text", "lemmas"),
    [
        ("en", "The children sang an old song.", ("child", "sing")),
        ("nl", "De kinderen belden hun moeder op.", ("kind", "opbellen")),
        ("de", "Die Kinder sangen ein altes Lied.", ("Kind", "singen")),
    ],
)
def test_they_give_lemmas_and_dependencies(language, text, lemmas):
    noun, verb = pipeline(language)(text)[1:3]
    assert (noun.lemma_, verb.lemma_) == lemmas
    assert (verb.pos_, verb.dep_) == ("VERB", "ROOT")
    assert (noun.morph.get("Number"), noun.head) == (["Plur"], verb)


def test_a_german_command_is_a_clause():
    tree = pipeline("de")("Nehmt eure Jacken mit!")._.disco_tree
    assert tree.tags[0] == "VVIMP"
    assert tree.constituents("S")[0].text == "Nehmt eure Jacken mit"


def test_a_fronted_dutch_question_phrase_belongs_with_its_verb():
    (clause,) = pipeline("nl")("Welke trein heeft je zus gisteren genomen?")._.disco_tree.clauses()
    assert (clause.predicate.text, clause.object.text) == ("genomen", "Welke trein")


def test_a_saved_pipeline_parses_alike(tmp_path):
    nlp, text = pipeline("en"), CASES["en"][0]
    nlp.to_disk(tmp_path)
    assert scored(spacy.load(tmp_path)(text)) == scored(nlp(text))

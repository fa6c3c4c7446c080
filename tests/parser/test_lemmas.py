"""From the network's scores to lemmas: known lemmas, rules for endings, and particles."""

import numpy
import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_disco.parser.decoding.analysis import Sentence
from spacy_disco.parser.decoding.endings import EndingRules
from spacy_disco.parser.settings import Settings
from spacy_disco.parser.tasks import Batch, task_types
from spacy_disco.parser.tasks.lemma import Lemma
from spacy_disco.trees import Dependency

TASKS = ["pos", "morph", "lemma", "dep"]


@pytest.mark.parametrize(
    ("word", "scores", "wanted"),
    [
        ("lieve", {"ronde": 3, "gave": 0}, "lief"),
        ("lieve", {"ronde": 9, "gave": 0}, "liev"),
        ("brave", {"ronde": 0, "gave": 1}, "braf"),
        ("lieve", {"katten": 30, "ronde": 3, "gave": 0}, "lief"),
        ("blauw", {"katten": 1}, "blauw"),
    ],
)
def test_a_known_lemma_is_taken_unless_its_tree_is_far_less_likely(word, scores, wanted):
    def labels_of(pairs, known):
        gold = Sentence(list(pairs), gold={"lemma": list(pairs.values())})
        return Lemma.collect_labels([gold], known)

    earlier = labels_of({"liefst": "lief", "gave": "gaf"}, {})
    labels = labels_of({"ronde": "rond", "katten": "kat"}, earlier)
    row = [scores.get(example, -50.0) for _, example, _ in labels["lemma"]]
    batch = Batch([Sentence([word])], lambda _: numpy.array([row]))
    assert Lemma(Settings(), labels).decode(batch) == [[wanted]]


@pytest.mark.parametrize(
    ("word", "wanted"),
    [
        ("tiennent", "tenir"),
        ("Tenu", "tenir"),
        ("Tiennent", "tenir"),
        ("retiennent", "retienner"),
    ],
)
def test_an_unlikely_tree_wins_if_it_replaces_a_long_ending_and_makes_a_known_lemma(word, wanted):
    pairs = {"parlent": "parler", "deviennent": "devenir", "tenu": "tenir", "vite": "vite"}
    labels = Lemma.collect_labels([Sentence(list(pairs), gold={"lemma": [*pairs.values()]})], {})
    scores = {"parlent": 0.0, "vite": -1.0, "tenu": -9.0, "deviennent": -15.0}
    row = [scores[example] for _, example, _ in labels["lemma"]]
    batch = Batch([Sentence([word])], lambda _: numpy.array([row]))
    assert Lemma(Settings(), labels).decode(batch) == [[wanted]]


def test_a_lemma_has_no_space_at_its_ends():
    labels = Lemma.collect_labels([Sentence(["500"] * 2, gold={"lemma": [" 500"] * 2})], {})
    row = [float(word == "500") for _, word, _ in labels["lemma"]]
    batch = Batch([Sentence(["000"])], lambda _: numpy.array([row]))
    assert Lemma(Settings(), labels).decode(batch) == [["000"]]


def test_a_teachers_lemma_is_known_only_where_it_is_the_word_itself():
    taught = Sentence(["sais", "peste"], gold={"lemma": ["sair", "peste"]}, is_taught=True)
    labels = Lemma.collect_labels([taught, Sentence(["vas"], gold={"lemma": ["aller"]})], {})
    assert labels["lemma.known"] == [["aller", "peste"]]


def test_a_curly_apostrophe_gives_the_lemma_of_a_straight_one():
    labels = Lemma.collect_labels([Sentence(["j'"], gold={"lemma": ["je"]})], {})
    batch = Batch([Sentence(["L'", "l’"])], lambda _: numpy.zeros((2, 1)))
    assert Lemma(Settings(), labels).decode(batch) == [["le", "le"]]


def tagged(text):
    words, pos, lemmas = zip(*(word.split("/") for word in text.split()), strict=True)
    return Sentence(words, gold={"pos": pos, "lemma": lemmas})


INFLECTED = tagged(
    "noted/VERB/note voted/VERB/vote walked/VERB/walk talked/VERB/talk asked/VERB/ask "
    "not/PART/not Ann/PROPN/Ann wicked/ADJ/wicked cats/NOUN/cat dogs/NOUN/dog"
)


def lemma_of(word, pos, best, labels):
    """The network prefers the class of the word `best`."""
    best = Lemma.class_of_label(Lemma.label(*best.split("/")))
    row = [2.0 * (Lemma.class_of_label(label) == best) for label in labels["lemma"]]
    batch = Batch([Sentence([word])], lambda _: numpy.array([row]), answers={"pos": [[pos]]})
    return Lemma(Settings(tasks=TASKS), labels | {"pos": [[pos]]}).decode(batch)[0][0]


@pytest.mark.parametrize(
    ("word", "pos", "best", "wanted"),
    [
        ("noted", "VERB", "asked/ask", "note"),
        ("quoted", "VERB", "asked/ask", "quote"),
        ("barked", "VERB", "voted/vote", "bark"),
        ("naked", "ADJ", "asked/ask", "naked"),
        ("s", "NOUN", "cats/cat", "s"),
        ("McKay", "PROPN", "Ann/Ann", "McKay"),
        ("NASA", "PROPN", "Ann/Ann", "NASA"),
        ("LONDON", "PROPN", "Ann/Ann", "London"),
        ("iPads", "NOUN", "cats/cat", "iPad"),
        ("HENS", "NOUN", "cats/cat", "hen"),
    ],
)
def test_a_words_letters_correct_the_networks_lemma(word, pos, best, wanted):
    assert lemma_of(word, pos, best, Lemma.collect_labels([INFLECTED], {})) == wanted


@pytest.mark.parametrize(
    ("word", "pos", "best", "wanted"),
    [
        ("fled", "VERB", "asked/ask", "flee"),
        ("Geese", "NOUN", "not/not", "goose"),
        ("bus", "NOUN", "cats/cat", "bus"),
        ("Geese", "NOUN", "Ann/Ann", "Geese"),
        ("noted", "VERB", "asked/ask", "note"),
    ],
)
def test_a_dictionary_gives_lemmas_that_no_class_makes(word, pos, best, wanted):
    entries = [("VERB", "fled", "flee"), ("NOUN", "geese", "goose"), ("NOUN", "bus", "bus")]
    labels = Lemma.with_dictionary(Lemma.collect_labels([INFLECTED], {}), entries)
    assert lemma_of(word, pos, best, labels) == wanted


def test_corrections_add_exceptions_to_the_rules_and_start_none():
    earlier = Lemma.collect_labels([INFLECTED], {})
    corrections = [tagged("faked/VERB/fake baked/VERB/bake caked/VERB/cake")]
    labels = Lemma.collect_labels(corrections, earlier)
    assert lemma_of("faked", "VERB", "asked/ask", labels) == "fake"
    assert lemma_of("barked", "VERB", "voted/vote", labels) == "bark"
    del earlier["lemma.rules"]
    assert "lemma.rules" not in Lemma.collect_labels(corrections, earlier)


@given(st.dictionaries(st.text("ab ", min_size=1, max_size=4), st.text("abc", max_size=4)))
def test_the_rules_give_each_word_that_they_were_made_from_its_lemma(lemmas):
    made = EndingRules().with_those_of(("X", *pair) for pair in lemmas.items())
    rules = EndingRules(made.rules)
    assert all(lemma in rules.lemmas("X", word) for word, lemma in lemmas.items())


def verb_and_particle(verb, particle, lemma=None, idiom=()):
    """The words of an `idiom` depend on the particle."""
    arcs = [Dependency(None, "ROOT"), Dependency(0, "compound:prt")]
    arcs += [Dependency(1, "fixed")] * len(idiom)
    words = [verb, particle, *idiom]
    return Sentence(words, gold={"dep": arcs, "lemma": [lemma, *words[1:]]})


@pytest.mark.parametrize(
    ("sentence", "best", "tasks", "wanted"),
    [
        (verb_and_particle("kwam", "op"), "kwam", TASKS, "opkomen"),
        (verb_and_particle("Stak", "Binnen"), "stak", TASKS, "binnensteken"),
        (verb_and_particle("kwam", "binnen"), "kwamen", TASKS, "binnenkomen"),
        (verb_and_particle("kwamen", "binnen"), "kwamen", TASKS, "binnenkomen"),
        (verb_and_particle("lieten", "binnen"), "lieten", TASKS, "laten"),
        (verb_and_particle("kwam", "op", idiom=["gang"]), "kwam", TASKS, "komen"),
        (verb_and_particle("kwam", "klaar"), "kwam", TASKS, "komen"),
        (verb_and_particle("stod", "op"), "stod", TASKS, "stå"),
        (verb_and_particle("kwam", "op"), "kwam", ["lemma"], "komen"),
    ],
)
def test_a_verb_gets_its_particle_where_the_treebank_joins_them(sentence, best, tasks, wanted):
    earlier = Lemma.collect_labels([verb_and_particle("kwam", "binnen", "binnenkomen")], {})
    gold = [verb_and_particle("stak", "op", "opsteken"), verb_and_particle("stod", "op", "stå")]
    # With no arcs, the particle is part of the edit tree.
    gold.append(Sentence(["kwamen", "lieten"], gold={"lemma": ["opkomen", "oplaten"]}))
    labels = Lemma.collect_labels(gold, earlier) | {"dep": [["compound:prt"]]}
    rows = [[float(word == best) for _, word, _ in labels["lemma"]]] * len(sentence.words)
    batch = Batch([Sentence(["a"]), sentence], lambda _: numpy.array([rows[0], *rows]))
    batch.answers["dep"] = [[Dependency(None, "ROOT")], sentence.gold["dep"]]
    assert Lemma(Settings(tasks=tasks), labels).decode(batch)[1][0] == wanted


@pytest.mark.parametrize(
    ("word", "wanted"),
    [
        ("Opgevraagd", "opvragen"),
        ("opgezaagd", "opzagen"),
        ("opgedraagd", "opgedragen"),  # Neither "dragen" nor "opdragen" is known.
        ("afgevraagd", "afgevragen"),  # Nor is the particle "af".
    ],
)
def test_a_participle_gets_its_particle_and_the_lemma_of_the_rest(word, wanted):
    gold = [verb_and_particle("vroeg", "op", "opvragen")]
    gold.append(
        Sentence(["jaagd", "geklaagd", "x"], gold={"lemma": ["jagen", "klagen", "opzagen"]})
    )
    labels = Lemma.collect_labels(gold, {})
    row = [float(own == "jaagd") for _, own, _ in labels["lemma"]]
    batch = Batch([Sentence([word])], lambda _: numpy.array([row]))
    assert Lemma(Settings(), labels).decode(batch) == [[wanted]]


@pytest.mark.parametrize("tasks", [["lemma", "pos", "dep"], ["dep", "lemma", "pos"]])
def test_lemmas_are_decoded_after_the_tasks_that_they_read_in_any_config(tasks):
    *earlier, last = (task.name for task in task_types(Settings(tasks=tasks)))
    assert last == "lemma" and {"dep", "pos"} < set(earlier)
    assert [task.name for task in task_types(Settings(tasks=["lemma"]))][2:] == ["lemma"]

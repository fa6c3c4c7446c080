"""The tasks beside the phrases: parts of speech, features, lemmas and dependencies."""

import pickle
from itertools import product

import numpy
import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy import displacy
from spacy.language import Language
from spacy.matcher import DependencyMatcher, Matcher
from spacy.tokens import Doc, DocBin, Token
from spacy.util import fix_random_seed
from thinc.api import Adam
from udtools import Validator

from spacy_disco import AnnotationError, DiscoWarning, ModelError, write
from spacy_disco.annotation.storage import note_written
from spacy_disco.loading import parser_of
from spacy_disco.models.shim import shim_of
from spacy_disco.parser.tasks import WordTask
from spacy_disco.parser.tasks.dep import best_heads
from spacy_disco.training.corpus import gold_tokens_example

from .. import tiny

TASKS = ["pos", "morph", "lemma", "dep"]
GOLD = """
Oude/oud/ADJ//1/amod katten/kat/NOUN/Number=Plur/2/nsubj sliepen/slapen/VERB/Tense=Past/2/ROOT
Waar/waar/ADV//1/obl praat/praten/VERB/Tense=Pres/1/ROOT je/je/PRON//1/nsubj over/over/ADP//0/case
Anna/Anna/PROPN//2/nsubj Smit/Smit/PROPN//0/flat zag/zien/VERB/Tense=Past/2/ROOT \
de/de/DET//4/det boeken/boek/NOUN/Number=Plur/2/obj van/van/ADP//6/case NS/NS/PROPN//4/nmod
""".strip().splitlines()
TEXTS = [" ".join(word.partition("/")[0] for word in line.split()) for line in GOLD]
PHRASES = tiny.TRAINED_ON[4:8]


def gold_doc(vocab, line):
    rows = (word.split("/") for word in line.split())
    words, lemmas, pos, morphs, heads, deps = map(list, zip(*rows, strict=True))
    columns = {"lemmas": lemmas, "pos": pos, "morphs": morphs, "heads": list(map(int, heads))}
    return Doc(vocab, words, deps=deps, **columns)


def columns(doc):
    return " ".join(f"{t}/{t.lemma_}/{t.pos_}/{t.morph}/{t.head.i}/{t.dep_}" for t in doc)


def trained(config, steps=70):
    """No sentence has both phrases and dependencies."""
    nlp = tiny.pipeline(disco_constituency=config)
    examples = [gold_tokens_example(gold_doc(nlp.vocab, line)) for line in GOLD]
    examples += tiny.examples_of(nlp, PHRASES)
    fix_random_seed(0)
    nlp.initialize(lambda: examples * 2)
    optimizer = Adam(0.01)
    for _ in range(steps):
        nlp.update(examples, sgd=optimizer)
    return nlp


@pytest.fixture(scope="module")
def fast():
    return trained(tiny.fast_config(tasks=TASKS))


@pytest.fixture(scope="module")
def accurate():
    return trained(tiny.parser_config(tasks=TASKS))


def with_parser(source, *components, **changes):
    """A new pipeline with a copy of the parser, and then these components."""
    nlp = spacy.blank("nl")
    parser = nlp.add_pipe("disco_constituency", source=pickle.loads(pickle.dumps(source)))
    vars(parser).update(changes)
    for name in components:
        nlp.add_pipe(name)
    return nlp


@Language.component("test_lemmas", assigns=["token.lemma"])
def add_missing_lemmas(doc):
    for token in doc:
        token.lemma_ = token.lemma_ or "theirs"
    return doc


@pytest.mark.parametrize("name", ["fast", "accurate"])
@pytest.mark.slow
def test_one_run_learns_phrases_and_dependencies_from_different_sentences(name, request, tmp_path):
    request.getfixturevalue(name).to_disk(tmp_path)
    nlp = spacy.load(tmp_path)
    assert list(map(columns, nlp.pipe(TEXTS))) == GOLD
    assert list(map(str, tiny.parse_words(nlp, PHRASES))) == list(map(str, PHRASES))
    examples = [gold_tokens_example(gold_doc(nlp.vocab, line)) for line in GOLD]
    examples[0].reference[0].lemma_ = "another"
    scores = nlp.evaluate([*examples, *tiny.examples_of(nlp, PHRASES)])
    assert [scores[name] for name in ("pos_acc", "morph_acc", "dep_las", "bracket_f1")] == [1] * 4
    assert scores["lemma_acc"] == pytest.approx(13 / 14)


def test_a_task_with_no_answers_in_the_data_is_left_out():
    nlp = tiny.train(tiny.pipeline(disco_constituency=tiny.parser_config(tasks=TASKS)), steps=1)
    doc = nlp("De kat slaapt")
    assert doc.has_annotation("TAG") and not doc.has_annotation("DEP")


def test_users_add_a_task_of_their_own():
    Token.set_extension("length", default=None, force=True)

    @spacy.registry.misc("test.length")
    class Length(WordTask):
        name = "length"

        @classmethod
        def value(cls, token):
            return token._.length or ("long" if len(token) > 3 else "short")

        @classmethod
        def write(cls, doc, sentences, answers):
            for token, value in zip(sentences[0], answers[0], strict=True):
                token._.length = value

    doc = trained(tiny.fast_config(tasks=["test.length"]), 30)(TEXTS[1])
    assert [token._.length for token in doc] == ["long", "long", "short", "long"]
    with pytest.raises(ModelError, match="no task 'lemmas'; use one of dep, dep_phrases, "):
        tiny.pipeline(disco_constituency=tiny.fast_config(tasks=["lemmas"]))


def test_what_a_doc_has_is_left_and_what_we_wrote_is_replaced(fast):
    doc = fast.make_doc(TEXTS[0])
    doc[0].pos_ = "X"
    fast(doc)[0].lemma_ = "corrected"
    assert doc._.disco_tree.lemmas[0] == "corrected"
    (doc,) = DocBin(docs=[doc], store_user_data=True).get_docs(fast.vocab)
    assert [(token.pos_, token.lemma_) for token in fast(doc)[:2]] == [("X", "oud"), ("", "kat")]


def test_what_a_later_component_assigns_is_left_to_it(fast):
    nlp = with_parser(fast, "test_lemmas")
    for pipeline in (nlp, pickle.loads(pickle.dumps(nlp))):
        assert (pipeline(TEXTS[0])[1].lemma_, pipeline(TEXTS[0])[1].pos_) == ("theirs", "NOUN")
    with nlp.select_pipes(disable="test_lemmas"):
        assert nlp(TEXTS[0])[1].lemma_ == "kat"


def test_the_setting_annotate(fast):
    def filled(annotate, *components):
        doc = with_parser(fast, *components, annotate=annotate)(TEXTS[0])
        return [name for name in ("TAG", "POS", "MORPH", "DEP") if doc.has_annotation(name)], doc

    assert filled([])[0] == []
    assert filled(["tag_", "head"])[0] == ["TAG", "DEP"]
    assert filled(["lemma"], "test_lemmas")[1][1].lemma_ == "kat"
    with pytest.raises(ModelError, match="annotate names 'ents'"):
        filled(["ents"])


def test_whitespace_and_pieces_keep_the_sentences_and_their_one_root(fast):
    words = ["\n", "Oude", " ", "katten", "sliepen", "\n", "\n\n", *TEXTS[2].split()]
    doc = Doc(fast.vocab, words, sent_starts=[index in (0, 6, 7) for index in range(len(words))])
    with pytest.warns(DiscoWarning, match="in pieces"):
        doc = with_parser(fast, max_length=4)(doc)
    assert [(span.start, span.end) for span in doc.sents] == [(0, 6), (6, 7), (7, 14)]
    assert [[token.dep_ for token in span].count("ROOT") for span in doc.sents] == [1, 1, 1]
    assert [token.head.i for token in doc[:6]] == [1, 3, 1, 4, 4, 4]
    assert [len(fast(text)) for text in ("", " ")] == [0, 1]


@pytest.mark.parametrize(
    ("text", "pos", "heads", "deps", "chunks"),
    [
        ("Koju kupi knjigu", "DET VERB NOUN", [2, 1, 1], "det ROOT obj", ["knjigu"]),
        (
            "Koju ima novu kuću",
            "DET VERB ADJ NOUN",
            [3, 1, 3, 1],
            "det ROOT amod obj",
            ["novu kuću"],
        ),
        ("Ana pjeva Horvat", "PROPN VERB PROPN", [1, 1, 0], "nsubj ROOT flat", ["Ana"]),
    ],
)
def test_a_noun_chunk_ends_at_a_gap(fast, text, pos, heads, deps, chunks):
    doc = Doc(fast.vocab, text.split(), pos=pos.split(), heads=heads, deps=deps.split())
    note_written(doc, ["dep"])
    assert [chunk.text for chunk in doc.noun_chunks] == chunks


def test_spacys_tools_work_on_the_result(fast):
    doc = fast(TEXTS[2])
    chunks = ["Anna Smit", "de boeken", "NS"]
    copy = Doc(fast.vocab).from_bytes(doc.to_bytes())
    assert [[chunk.text for chunk in each.noun_chunks] for each in (doc, copy)] == [chunks] * 2
    with pytest.raises(ValueError, match="E1019"):
        list(fast.make_doc(TEXTS[2]).noun_chunks)
    matcher, arcs = Matcher(fast.vocab), DependencyMatcher(fast.vocab)
    matcher.add("see", [[{"LEMMA": "zien", "MORPH": "Tense=Past"}]])
    child = {"LEFT_ID": "v", "REL_OP": ">", "RIGHT_ID": "o", "RIGHT_ATTRS": {"DEP": "obj"}}
    arcs.add("object", [[{"RIGHT_ID": "v", "RIGHT_ATTRS": {"POS": "VERB"}}, child]])
    assert (matcher(doc)[0][1:], arcs(doc)[0][1]) == ((2, 3), [2, 4])
    assert displacy.render(doc).count("displacy-arrowhead") == len(doc) - 1
    assert columns(Doc(fast.vocab).from_json(doc.to_json())) == GOLD[2]
    assert [node.text for node in doc._.disco_tree.search("{lemma=zien}")] == ["zag"]


def test_parses_pass_the_validator_of_universal_dependencies(fast, tmp_path):
    doc = fast(f"{TEXTS[2]}.\n\nWaar  praat je (nu) over?")
    write(doc._.disco_trees, path := tmp_path / "parsed.conllu")
    assert len(doc._.disco_trees) == 2
    assert Validator("nl", level=2).validate_files([str(path)]).passed()


@given(st.integers(1, 4), st.integers(0, 2**31))
def test_the_heads_are_the_best_tree_with_one_root(size, seed):
    def is_tree(heads):
        tops = numpy.array(heads)
        for _ in range(size):
            tops = numpy.take(heads, tops)
        return len(set(tops.tolist())) == 1 and heads[tops[0]] == tops[0]

    scores = numpy.random.default_rng(seed).normal(size=(size, size)).astype(numpy.float32)
    trees = filter(is_tree, product(range(size), repeat=size))
    assert tuple(best_heads(scores)) == max(trees, key=lambda own: scores[range(size), own].sum())


def test_phrases_from_predicted_arcs_are_those_of_the_gold_arcs(tmp_path):
    nlp = trained(tiny.fast_config(tasks=[*TASKS, "dep_phrases"]), 40)
    assert "nodes" not in shim_of(parser_of(nlp).model).module
    nlp.to_disk(tmp_path)
    nlp = spacy.load(tmp_path, config={"components.disco_constituency.annotate": []})
    plain = tiny.pipeline(disco_constituency={"parser": "dependencies"})
    golds = [plain(gold_doc(nlp.vocab, line)) for line in GOLD]
    assert golds[1]._.disco_tree.constituents("PP")[0].words == ("Waar", "over")
    for gold, doc in zip(golds, nlp.pipe(TEXTS), strict=True):
        tree, wanted = doc._.disco_tree, gold._.disco_tree
        assert (str(tree), tree.functions) == (str(wanted), wanted.functions)
        assert all(0.9 < node.score <= 1 for node in tree.constituents())
        assert not doc.has_annotation("DEP") and not doc.has_annotation("POS")

    before = nlp(TEXTS[2])._.disco_tree.score
    parser_of(nlp).calibrate(map(gold_tokens_example, golds))
    (trees,) = parser_of(nlp).n_best(nlp.make_doc(TEXTS[2]), 5)
    scores = [tree.score for tree in trees]
    assert len(set(trees)) == 5 and scores == sorted(scores, reverse=True) and sum(scores) <= 1
    assert before != scores[0] == pytest.approx(nlp(TEXTS[2])._.disco_tree.score, abs=1e-4)
    assert min(node.score for tree in trees for node in tree.constituents()) < 0.5


def test_trees_from_another_parser_need_universal_dependencies(tmp_path):
    nlp = spacy.blank("xx")
    nlp.add_pipe("disco_constituency", config={"parser": "dependencies"})
    nlp.to_disk(tmp_path)
    nlp = spacy.load(tmp_path)
    with pytest.raises(AnnotationError, match="an earlier component must set"):
        nlp("Ja")
    with pytest.raises(AnnotationError, match="token 0, 'boeken' has the relation 'dobj'"):
        nlp(gold_doc(nlp.vocab, GOLD[2].replace("/obj", "/dobj")))
    assert nlp("")._.disco_trees == []
    with pytest.warns(DiscoWarning, match='parser = "dependencies"'):
        spacy.blank("xx").add_pipe("disco_constituency")

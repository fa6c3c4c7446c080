from random import Random

import pytest
import spacy
import srsly
from spacy.cli.train import train
from spacy.tokens import Doc, DocBin
from spacy.training import Example
from thinc.api import fix_random_seed

from recipes.splitter import __main__ as recipe
from recipes.splitter.documents import Typist
from recipes.splitter.hyphens import learn_log_odds
from recipes.splitter.phrases import Phrases
from recipes.splitter.sources import (
    CarefulSplitter,
    sentence_key,
    treebank_paragraphs,
    without,
)
from spacy_disco import DiscoError, ModelError
from spacy_disco.senter import weights
from spacy_disco.senter.hyphens import is_hyphenated
from spacy_disco.senter.model import build_senter

from .examples import gold_doc, sentences, text_and_sentences

SMALL = {"model": {"width": 8, "hidden_width": 16}}
TELEGRAMS = ["SHIP LATE STOP ¦SEND Dr. HALE. NOW STOP ¦LOVE", "ALL WELL. HERE STOP ¦SEND MONEY"]
PARAGRAPHS = [["The cat saw a bird.", "Did it fly to Rome?"], ["We left the house early."]]
SOURCES = {"tatoeba": PARAGRAPHS, "treebank": PARAGRAPHS}


def examples(nlp, texts=TELEGRAMS):
    golds = [gold_doc(nlp, marked) for marked in texts]
    return [Example(nlp.make_doc(gold.text), gold) for gold in golds]


@pytest.fixture(scope="module")
def trained():
    fix_random_seed(0)
    nlp = spacy.blank("en")
    nlp.add_pipe("disco_senter", config=SMALL)
    optimizer = nlp.initialize(lambda: examples(nlp))
    optimizer.learn_rate = 0.02
    for _ in range(60):
        nlp.update(examples(nlp), sgd=optimizer, drop=0.1)
    return nlp


def test_it_learns_and_keeps_that_when_saved(trained, tmp_path):
    trained.to_disk(tmp_path)
    fresh = spacy.blank("en")
    fresh.add_pipe("disco_senter", config=SMALL)
    with pytest.raises(ModelError, match="needs training"):
        fresh("Hello")
    for nlp in (trained, spacy.load(tmp_path), fresh.from_bytes(trained.to_bytes())):
        for text, expected in map(text_and_sentences, TELEGRAMS):
            assert sentences(nlp(text)) == expected
    assert trained.evaluate(examples(trained))["sents_f"] == 1


def test_gold_with_other_tokens_gives_the_same_loss(trained):
    def loss(words, spaces, starts):
        gold = Doc(trained.vocab, words=words, spaces=spaces, sent_starts=starts)
        example = Example(trained.make_doc(gold.text), gold)
        return trained.get_pipe("disco_senter").update([example])["disco_senter"]

    same = loss(["GO", ".", " ", "NOW", "HE", "!"], [0, 1, 0, 1, 0, 0], [1, -1, -1, 1, -1, -1])
    assert same > 1
    assert same == loss(
        ["GO", ".", " ", "NOW", "HE", "!"], [0, 1, 0, 1, 0, 0], [1, -1, 1, -1, -1, -1]
    )
    assert same == loss(["GO.", " ", "NOW", "HE!"], [1, 0, 1, 0], [1, -1, 1, -1])


def test_initializing():
    nlp = spacy.blank("en")
    senter = nlp.add_pipe("disco_senter")
    bundled = senter.model.to_bytes()
    nlp.initialize()
    assert senter.model.to_bytes() == bundled
    with pytest.raises(DiscoError, match="more than one sentence"):
        nlp.initialize(lambda: examples(nlp, ["Only one."]))
    nlp.initialize(lambda: examples(nlp))
    assert senter.model.to_bytes() != bundled
    senter.initialize(lambda: examples(nlp), bundled=True)
    assert senter.model.to_bytes() == bundled


def test_a_pipeline_with_rules_is_saved(tmp_path):
    nlp = spacy.blank("xx")
    senter = nlp.add_pipe("disco_senter", config={"split_lines": True})
    nlp.to_disk(tmp_path)
    assert sentences(spacy.load(tmp_path)("Ab cd. Ef\ngh")) == ["Ab cd.", "Ef", "gh"]
    with pytest.raises(ModelError, match="bundled for 'xx'"):
        senter.initialize(lambda: examples(nlp), bundled=True)


def test_later_weights_are_refused(trained, tmp_path, monkeypatch):
    trained.to_disk(tmp_path)
    srsly.write_json(tmp_path / "disco_senter" / "cfg", {"version": weights.VERSIONS.current + 1})
    with pytest.raises(ModelError, match="splitter has version 2"):
        spacy.load(tmp_path)
    model = weights.bundled_model("en")
    with monkeypatch.context() as patch:
        patch.setattr(weights.VERSIONS, "migrations", [dict])
        weights.save_weights(model, tmp_path / "later")
    with pytest.raises(ModelError, match="splitter has version 2"):
        weights.load_weights(build_senter(), tmp_path / "later")


def test_spacy_train(trained, tmp_path):
    DocBin(docs=[example.reference for example in examples(trained)]).to_disk(tmp_path / "a.spacy")
    overrides = {
        **dict.fromkeys(["paths.train", "paths.dev"], str(tmp_path / "a.spacy")),
        "training.max_steps": 30,
        "training.eval_frequency": 29,
        "training.optimizer.learn_rate.warmup_steps": 1,
    }
    train(recipe.CONFIG, tmp_path / "out", overrides=overrides)
    assert srsly.read_json(tmp_path / "out/model-last/meta.json")["performance"]["sents_f"] == 1


@pytest.mark.slow
def test_the_recipe(tmp_path, monkeypatch):
    monkeypatch.setattr("recipes.splitter.corpus._COUNTED_DOCUMENTS", 50)
    monkeypatch.setattr(weights, "FOLDER", tmp_path)
    for split in ("train", "dev"):
        srsly.write_json(tmp_path / f"nl-{split}.json", SOURCES)
    recipe.train("nl", tmp_path, tmp_path, steps=80)
    recipe.bundle("nl", tmp_path)
    nlp = spacy.blank("nl")
    nlp.add_pipe("disco_senter")
    assert sentences(nlp(" ".join(PARAGRAPHS[0]))) == PARAGRAPHS[0]


def test_learning_where_hyphens_belong():
    text = "well-known well-made well-read wellness hand-made handsome unknown abilities " * 2
    table = learn_log_odds([text])
    assert is_hyphenated("well", "kept", {**table, "-": 0})
    assert is_hyphenated("hand", "made", table)
    assert not any(is_hyphenated(*cut, table) for cut in [("well", "ness"), ("abili", "ties")])


@pytest.mark.parametrize("language", ["en", "nl", "de", "sv"])
def test_typed_sentences_start_on_a_word(language):
    typist = Typist(Phrases(language, SOURCES, Random(0)))
    for text, starts in (typist() for _ in range(100)):
        assert starts == sorted(set(starts))
        assert not text[: starts[0]].strip()
        assert not any(text[start].isspace() for start in starts)
        assert "{" not in text


def test_splitting_raw_text():
    line = "Then Mr. Lee left Acme Inc. The rest stayed. see me. It was (very. Late now."
    splitter = CarefulSplitter([line, "The end. " * 20], ["Mr.", "Inc."], ordinals=False)
    assert list(splitter(line)) == [
        ["Then Mr. Lee left Acme Inc.", "The rest stayed. see me."],
        ["Late now."],
    ]


def test_treebank_paragraphs_without_the_held_out_sentences():
    notes = [
        "# newpar\n# text = A b.",
        "# text = Don't!",
        "# text = C",
        "# newpar id = 2\n# text = D",
        "# newdoc_id = 3\n# text = E",
    ]
    paragraphs = treebank_paragraphs("".join(f"{note}\n1\tx\n\n" for note in notes))
    assert without(paragraphs, {sentence_key("do n't !")}) == [["A b.", "C"], ["D"], ["E"]]

"""The components among spaCy's other parts: saving, sourcing, processes and listeners."""

import gc
import os
import pickle
import subprocess
import sys
from configparser import ConfigParser
from importlib.metadata import distribution

import numpy
import pytest
import spacy
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import load_config, load_model_from_config

from spacy_disco import ModelError
from spacy_disco.cli import main

from .. import tiny
from ..examples import PROJECT

TEXTS = [" ".join(tree.words) for tree in tiny.TRAINED_ON]
LISTENER = {"@architectures": "spacy.Tok2VecListener.v1", "width": 24}


def run_python(program, *arguments, **environment):
    command = [sys.executable, "-c", program, *map(str, arguments)]
    return subprocess.check_output(
        command, text=True, timeout=600, env={**os.environ, **environment}
    )


@pytest.fixture(scope="module")
def shared_tok2vec():
    nlp = tiny.pipeline(
        tok2vec={"model": tiny.EMBED},
        disco_reorder=tiny.reorder_config(LISTENER),
        disco_constituency=tiny.parser_config(LISTENER),
    )
    return tiny.train(nlp)


@pytest.fixture(scope="module")
def shared_transformer(transformer_folder, pytestconfig):
    """Only slow tests need it to have learned its sentences."""
    overrides = {"vars.encoder": transformer_folder, "system.gpu_allocator": None}
    for name in ("disco_reorder", "disco_constituency"):
        settings = {**tiny.SIZES, "learn_rate_scale": 5.0}
        overrides.update({f"components.{name}.model.{key}": settings[key] for key in settings})
    config = load_config(PROJECT / "configs/shared_transformer.cfg", overrides)
    steps = 90 if pytestconfig.getoption("--slow") else 1
    return tiny.train(load_model_from_config(config, auto_fill=True), steps=steps, rate=0.002)


SHARED = [pytest.param(f"shared_{it}", marks=pytest.mark.slow) for it in ("tok2vec", "transformer")]


@pytest.fixture(params=["nlp", "transformer_nlp", *SHARED])
def any_nlp(request):
    return request.getfixturevalue(request.param)


@pytest.mark.slow
def test_it_overfits_and_is_saved_and_loaded(any_nlp, tmp_path):
    any_nlp.to_disk(tmp_path)
    for nlp in (any_nlp, spacy.load(tmp_path)):
        assert tiny.parse_words(nlp, tiny.TRAINED_ON) == tiny.TRAINED_ON
    scores = any_nlp.evaluate(tiny.examples_of(any_nlp, tiny.TRAINED_ON))
    assert scores["bracket_f1"] == scores["disco_f1"] == scores.get("edge_f1", 1) == 1


def test_odd_texts_leave_the_others_alone(any_nlp):
    long = "de kat " * 140
    docs = list(any_nlp.pipe(["", " \n", "\u200b", long, f" {TEXTS[6]}\n"]))
    assert [len(doc._.disco_tree) for doc in docs[:4]] == [0, 0, 0, 280]
    assert docs[4]._.disco_tree == tiny.TRAINED_ON[6]
    assert any_nlp("")._.disco_trees == []


def test_a_shared_transformer_sees_text_as_it_sees_a_treebank(shared_transformer):
    words = ["“", "kat", "s", "”"]
    typed = Doc(shared_transformer.vocab, words=words, spaces=[False] * 4)
    spelled = Doc(shared_transformer.vocab, words=["``", "kat", "s", "''"])
    first, second = (
        shared_transformer(doc)._.trf_data.wordpieces.strings for doc in (typed, spelled)
    )
    assert not shared_transformer.get_pipe("transformer")(
        Doc(typed.vocab, words=words)
    ).has_annotation("SENT_START")
    assert first == second == [["[CLS]", '"', "kat", "s", '"', "[SEP]"]]


@pytest.mark.parametrize(
    ("name", "encoder"), [("shared_tok2vec", "tok2vec"), ("shared_transformer", "transformer")]
)
def test_a_disabled_encoder_is_an_error(name, encoder, request):
    nlp = request.getfixturevalue(name)
    with (
        nlp.select_pipes(disable=encoder),
        pytest.raises(ModelError, match=f"listens to a {encoder}"),
    ):
        nlp(TEXTS[0])


def test_the_encoder_learns_when_the_last_listener_has_nothing_to_learn():
    nlp = tiny.pipeline(
        tok2vec={"model": tiny.EMBED},
        disco_reorder=tiny.reorder_config(LISTENER),
        disco_constituency={**tiny.parser_config(LISTENER), "max_length": 1},
    )
    tiny.train(nlp, steps=0)
    before = nlp.get_pipe("tok2vec")(nlp.make_doc(TEXTS[6])).tensor
    with pytest.warns(UserWarning, match="skips gold sentences with more than max_length = 1"):
        for _ in range(2):
            nlp.update(tiny.examples_of(nlp, tiny.TRAINED_ON))
    assert not numpy.allclose(nlp.get_pipe("tok2vec")(nlp.make_doc(TEXTS[6])).tensor, before)


def test_a_listener_can_be_replaced(shared_tok2vec, tmp_path):
    shared_tok2vec.to_disk(tmp_path)
    nlp = spacy.load(tmp_path)
    nlp.replace_listeners("tok2vec", "disco_constituency", ["model.tok2vec"])
    with nlp.select_pipes(enable="disco_constituency"):
        assert tiny.parse_words(nlp, tiny.TRAINED_ON) == tiny.TRAINED_ON


@pytest.mark.slow
def test_sourcing_under_another_name(transformer_nlp, tmp_path):
    transformer_nlp.to_disk(tmp_path / "source")
    nlp = spacy.blank("nl")
    nlp.add_pipe("sentencizer")
    nlp.add_pipe("disco_constituency", name="phrases", source=spacy.load(tmp_path / "source"))
    nlp.to_disk(tmp_path / "target")
    for copy in (nlp, spacy.load(tmp_path / "target"), pickle.loads(pickle.dumps(nlp))):
        assert [doc._.disco_tree for doc in copy.pipe(TEXTS)] == tiny.TRAINED_ON


@pytest.mark.slow
@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_several_processes_offline_with_no_import_of_ours(
    method, transformer_nlp, transformer_folder, tmp_path
):
    transformer_nlp.to_disk(tmp_path / "saved")
    config = tmp_path / "saved" / "config.cfg"
    config.write_text(config.read_text().replace(transformer_folder, "nobody/nothing"))
    program = """
import multiprocessing, sys, spacy, torch
multiprocessing.set_start_method(sys.argv[1])
torch.set_num_threads(2)
nlp = spacy.load(sys.argv[2])
texts = sys.argv[3:]
nlp(" ".join(texts * 20))
for doc in nlp.pipe(texts, n_process=2, batch_size=3):
    print(doc._.disco_tree)
"""
    offline = {"HF_HUB_OFFLINE": "1", "HF_HOME": str(tmp_path / "empty")}
    output = run_python(program, method, tmp_path / "saved", *TEXTS, **offline)
    assert output.splitlines() == list(map(str, tiny.TRAINED_ON))


def test_every_declared_entry_point_is_installed_and_found_by_spacy():
    setup = ConfigParser()
    setup.read(PROJECT / "setup.cfg")
    declared = {
        (group, *line.split(" = "))
        for group, lines in setup["options.entry_points"].items()
        for line in lines.strip().splitlines()
    }
    installed = distribution("spacy_disco").entry_points
    assert {(entry.group, entry.name, entry.value) for entry in installed} == declared
    for entry in installed:
        function, kind = entry.load(), entry.group.removeprefix("spacy_")
        if kind == "factories":
            assert spacy.blank("nl").has_factory(entry.name)
        elif kind == "console_scripts":
            assert function is main
        else:
            assert spacy.registry.get(kind, entry.name) is function


def test_other_pipelines_do_not_pay_for_our_models():
    program = "import spacy, sys; spacy.blank('en'); print(*sys.modules)"
    loaded = set(run_python(program).split())
    assert "spacy_disco.pipeline.factories" in loaded
    assert "spacy_disco.models" not in loaded


def test_a_listener_skips_sentences_that_are_tokenized_otherwise(shared_tok2vec):
    gold = tiny.examples_of(shared_tok2vec, tiny.TRAINED_ON[:1])[0].reference
    example = Example(Doc(gold.vocab, words=["De kat", "slaapt", "."]), gold)
    with pytest.warns(UserWarning, match="cuts otherwise"):
        assert shared_tok2vec.update([example], sgd=False)["disco_constituency"] == 0


@pytest.mark.parametrize("was_running", [True, False])
def test_the_garbage_collector_is_left_as_it_was_also_after_an_error(nlp, was_running, monkeypatch):
    def failing(docs):
        raise OSError(gc.isenabled())

    (gc.enable if was_running else gc.disable)()
    try:
        nlp(TEXTS[0])
        assert gc.isenabled() == was_running
        monkeypatch.setattr("spacy_disco.pipeline.component.split_sentences", failing)
        with pytest.raises(OSError, match="False"):
            nlp(TEXTS[0])
        with pytest.raises(OSError, match="False"):
            list(nlp.pipe(TEXTS))
        assert gc.isenabled() == was_running
    finally:
        gc.enable()


def test_a_batch_that_fails_goes_to_spacys_error_handler_and_the_next_is_parsed(nlp, monkeypatch):
    component, failed = nlp.get_pipe("disco_constituency"), []
    predict = component.predict
    monkeypatch.setattr(component, "predict", lambda docs: predict(docs if failed else None))
    monkeypatch.setattr(component, "error_handler", lambda *given: failed.extend(given[2]), False)
    (doc,) = nlp.pipe(TEXTS[:2], batch_size=1)
    assert [failed[0].text, doc.text] == list(TEXTS[:2])
    assert doc._.disco_tree.words

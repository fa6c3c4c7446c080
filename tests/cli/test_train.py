"""`train` and `calibrate` lose nothing, and name what is wrong."""

import errno
import json
import os
import shutil
from pathlib import Path

import pytest
import spacy
from spacy.cli.package import package
from spacy.language import Language

from spacy_disco import evaluate, load, read, write
from spacy_disco.bundles import catalog
from spacy_disco.bundles.credit import bundle_sources
from spacy_disco.bundles.saving import save_bundle
from spacy_disco.files.claim import claim
from spacy_disco.loading import parser_of
from spacy_disco.models.shim import shim_of
from spacy_disco.pipeline.component import DiscoComponent
from spacy_disco.training.settings import CONFIGS

from .. import tiny
from ..examples import each_bundle
from ..pipeline.test_tasks import GOLD

MODEL = "--components.disco_constituency.model"
SMALL = [f"{MODEL}.width", 8, f"{MODEL}.depth", 1, f"{MODEL}.tok2vec.width", 8]
START = "--initialize.components.disco_constituency"
TREES = tiny.TRAINED_ON[4:8]


@pytest.fixture
def train(run):
    Path("corpus").mkdir()
    write(TREES, "corpus/train.spacy")
    write(tiny.TRAINED_ON[8:11], "corpus/dev.spacy")

    def train(*options, config="cpu", settings=SMALL):
        steps = ["--training.max_steps", 2, "--training.eval_frequency=2"]
        return run("train", config, "corpus", "out", *steps, *settings, *options)[::2]

    return train


def files(folder="out"):
    return {path: path.read_bytes() for path in Path(folder).rglob("[!.]*") if path.is_file()}


def fail(*arguments, **options):
    raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


def test_a_finished_training_is_replaced_only_when_asked(train):
    assert train("--language", "nl", "--training.seed", 7)[0] == 0
    config, before = spacy.util.load_config("out/model-best/config.cfg"), files()
    assert (config["nlp"]["lang"], config["training"]["seed"]) == ("nl", 7)
    assert config["training"]["optimizer"]["learn_rate"]["total_steps"] == 2
    status, messages = train("--language", "nl", "--training.seed", 7)
    assert (status, "finished" in messages, files()) == (0, True, before)
    status, messages = train("--language", "nl")
    assert (status, "--overwrite" in messages, files()) == (1, True, before)
    write(TREES[1:], "corpus/dev.spacy")
    assert (train("--language", "nl", "--training.seed", 7)[0], files()) == (1, before)
    assert (train("--overwrite", f"{MODEL}.width", "wide")[0], files()) == (1, before)
    assert train("--overwrite")[0] == 0
    assert spacy.load("out/model-best").lang == "xx"


def test_it_goes_on_only_with_the_same_data(train, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(DiscoComponent, "update", fail)
        assert train()[0] == 1
    before = files()
    write(TREES[::-1], "corpus/train.spacy")
    status, messages = train()
    assert (status, "other data (corpus" in messages, files()) == (1, True, before)
    write(TREES, "corpus/train.spacy")
    assert "other settings (training.seed)" in train("--training.seed", 7)[1]
    status, messages = train()
    assert (status, "Going on after step 0" in messages) == (0, True)


def test_a_full_disk_is_named_and_leaves_no_draft(train, monkeypatch):
    to_disk = Language.to_disk
    monkeypatch.setattr(Language, "to_disk", lambda *given: fail(to_disk(*given)))
    status, messages = train()
    assert (status, files(), list(Path("out").glob("*.draft"))) == (1, {}, [])
    assert f"{Path('out/model-best')}: it can't be written: No space left" in messages


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--language", "german"], "no language 'german'; give a code such as de"),
        (["--bundled", "--language", "tt"], "no bundled parser"),
        (["--epoch", "3"], "no option --epoch"),
        (["--trainning.seed", "3"], "trainning -> seed"),
        (["--training.batcher.@batchers", "mine"], "mine"),
        (["--training.max_steps", "many"], "must be a number"),
        (["--paths.dev", "nowhere"], "nowhere: no such file"),
        (["--text", "corpus/dev.spacy"], "needs --start"),
        (["--treebank", "tiger"], "these can: alpino"),
    ],
)
def test_wrong_options(train, options, message):
    status, messages = train(*options)
    assert (status, message in messages) == (1, True), messages


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda text: text[: text.index(b"[training]")], "it has no [training]"),
        (lambda text: text.replace(b"${system.seed}", b"${sytsem.seed}"), "sytsem"),
        (lambda text: text.replace(b'y = "disco_constituency"', b'y = "disco"'), "'disco'"),
        (lambda text: b"Hello", "no section headers"),
        (lambda text: b"\xff" + text, "UTF-8"),
    ],
)
def test_wrong_configs(train, change, message):
    Path("my.cfg").write_bytes(change((CONFIGS / "cpu.cfg").read_bytes()))
    status, messages = train(config="my.cfg")
    assert (status, "Error: my.cfg: " in messages, message in messages) == (1, True, True), messages
    assert "none of the configs cpu, default" in train(config="dflt")[1]


def test_a_package_carries_licence_and_credit(train):
    assert "--licence" in train()[1]
    assert train("--licence", "CC BY 4.0", "--credit", "Één project", "--treebank", "pcc")[0] == 0
    Path("packages").mkdir()
    package(Path("out/model-best"), Path("packages"), name="mine", create_sdist=False)
    (folder,) = Path("packages").iterdir()
    meta = json.loads((folder / "meta.json").read_bytes())
    assert meta["license"].startswith("CC BY-NC-SA 4.0") and meta["license"].endswith("CC BY 4.0")
    assert meta["license"] in (folder / "LICENSE").read_text("utf8")
    for name in ("LICENSES_SOURCES", "README.md"):
        text = (folder / name).read_text("utf8")
        assert "Één project" in text and "Potsdam" in text


@pytest.mark.parametrize("name", each_bundle())
def test_each_bundled_parser_has_a_licence_to_pass_on(name):
    *sources, parser = bundle_sources(catalog.bundle_named(name))
    assert sources and all(source.licence and source.credit for source in sources)
    assert parser.licence in parser.terms


def test_a_second_run_is_refused_and_a_killed_ones_drafts_are_cleared(train):
    with claim(Path("out")):
        status, messages = train()
    assert (status, "another run is writing" in messages) == (1, True)
    Path("out/.model-best.1234.draft").mkdir()
    assert (train()[0], list(Path("out").glob("*.draft"))) == (0, [])


def test_no_input_is_replaced(train):
    shutil.copytree("corpus", "out/model-best")
    before = files()
    status, messages = train("--dev", "out/model-best/dev.spacy", "--overwrite")
    assert (status, "would replace the input" in messages, files()) == (1, True, before)


def log_of(output):
    header, _, *rows = (line.split() for line in output.splitlines() if line.strip())
    header.remove("LOSS")
    return [dict(zip(header, map(float, row), strict=True)) for row in rows]


@pytest.mark.parametrize(
    "options",
    [["--start", "nl"], ["--bundled"], [f"{START}.start", "nl"], [START, '{"start":"nl"}']],
)
def test_step_0_is_the_bundle_and_stays_best(options, run, transformer_nlp, tmp_path, monkeypatch):
    monkeypatch.setattr(catalog, "BUNDLES", tmp_path / "bundles")
    start = parser_of(transformer_nlp)
    save_bundle(start.model, tmp_path / "bundles/nl", languages=["nl"], licence="MIT")
    Path("corpus").mkdir()
    write([TREES[0].replace(labels=[*TREES[0].labels[:-1], "NEW"])], "corpus/train.spacy")
    write(tiny.TRAINED_ON, "corpus/dev.spacy")
    Path("text.txt").write_text("\n".join(" ".join(tree.words) for tree in tiny.TRAINED_ON))
    harm = ["--training.max_steps", 2, "--training.optimizer.learn_rate.initial_rate", 1.0]
    options = [*options, *harm, "--language", "nl", "--text", "text.txt"]
    status, output, messages = run("train", "default", "corpus", "out", *options)
    assert status == 0, messages
    first, *_, last = log_of(output)
    wanted = tiny.parse_words(load("nl"), tiny.TRAINED_ON)
    assert first["BRACKET_F1"] == pytest.approx(evaluate(tiny.TRAINED_ON, wanted).f1, abs=0.01)
    assert first["KEPT_F1"] == 100 > last["KEPT_F1"] and "that of step 0" in messages
    best = spacy.load("out/model-best")
    assert list(map(str, tiny.parse_words(best, tiny.TRAINED_ON))) == list(map(str, wanted))
    assert set(parser_of(best).labels) == {*start.labels, "NEW"}
    assert best.config["components"]["disco_constituency"]["model"]["tok2vec"]["adapter_rank"] == 4
    assert best.meta["license"] == "MIT"


CORRECTED = """
(S (NP (DT The) (JJ old)) (VP (VBP man) (NP (DT the) (NNS boats))) (. .))
(S (NP (NN Fruit) (NNS flies)) (VP (VBP like) (FOOD (DT a) (FRUIT banana))) (. .))
"""


@pytest.mark.parametrize(
    "options",
    [
        ["fast", "--bundled", "--language", "en", "--epochs", 5],
        pytest.param(["default", "--start", "en-fast"], marks=pytest.mark.slow),
    ],
)
def test_a_fast_parser_is_fine_tuned_on_a_file(options, run):
    Path("corrected.mrg").write_text(CORRECTED)
    status, output, messages = run("train", options[0], "corrected.mrg", "out", *options[1:])
    assert status == 0, messages
    log, nlp = log_of(output), spacy.load("out/model-best")
    assert (nlp.lang, log[0]["KEPT_F1"], parser_of(nlp).method.runs_in_numpy) == ("en", 100, True)
    assert log[-1]["KEPT_F1"] > 90
    if "--epochs" not in options:
        trees = list(read("corrected.mrg"))
        assert evaluate(trees, tiny.parse_words(nlp, trees)).f1 == 100 > log[0]["BRACKET_F1"]
        assert "FRUIT" in nlp("Fruit flies like a banana.")._.disco_tree.labels
        assert "SBJ" in nlp("The old man the boats.")._.disco_tree.functions


def write_conllu(path):
    """Three sentences, and before them one with a multiword token."""
    sentences = [
        [
            [number, word, lemma, pos, "_", features or "_", int(head) + 1, name, "_", "_"]
            for number, text in enumerate(line.split(), 1)
            for word, lemma, pos, features, head, name in [text.split("/")]
        ]
        for line in GOLD
    ]
    for row in (row for rows in sentences for row in rows if row[7] == "ROOT"):
        row[6:8] = 0, "root"
    joined = "1-2 zum _ _ _ _ _ _ _ _|1 zu zu ADP _ _ 3 case _ _|2 dem der DET _ _ 3 det _ _"
    rows = f"{joined}|3 Glück Glück NOUN _ _ 0 root _ _".split("|")
    sentences[:0] = [[row.split() for row in rows]] * 3
    blocks = ("".join("\t".join(map(str, row)) + "\n" for row in rows) for rows in sentences)
    Path(path).write_text("\n".join(blocks) + "\n", "utf8")


@pytest.mark.parametrize("with_tags", [False, True])
def test_dependencies_teach_no_phrases_and_their_tags_on_request(with_tags, train):
    write_conllu("ud.conllu")
    status, messages = train("--dependencies", "ud.conllu", *["--dependency-tags"] * with_tags)
    assert status == 0, messages
    nlp = spacy.load("out/model-best")
    labels, phrases = parser_of(nlp).label_data, (tree.labels[len(tree) + 1 :] for tree in TREES)
    assert set(parser_of(nlp).labels) == {label for labels in phrases for label in labels}
    assert (["PROPN"] in labels["tags"], ["PROPN"] in labels["pos"]) == (with_tags, True)
    assert ["det"] in labels["dep"] and not list(Path("out").glob(".splits*"))
    weights = nlp.config["training"]["score_weights"]
    assert all(weights[name] for name in ("pos_acc", "morph_acc", "lemma_acc", "dep_las"))


@pytest.mark.slow
def test_conllu_alone_teaches_all_tasks_on_spacys_tokens(run):
    Path("ud").mkdir()
    write_conllu("ud/xx-train.conllu")
    write_conllu("ud/xx-dev.conllu")
    assert "as --dependencies" in run("train", "fast", "ud", "out", "--start", "nl-fast")[2]
    options = ["--training.max_steps", 1, *SMALL]
    status, output, messages = run("train", "fast", "ud", "out", *options)
    assert status == 0, messages
    assert {"POS_ACC", "DEP_LAS"} <= set(output.split())
    nlp = spacy.load("out/model-best")
    words = shim_of(parser_of(nlp).model.get_ref("tok2vec")).spec["words"]
    assert "zum" in words and "dem" not in words and nlp("zum Glück").has_annotation("DEP")


@pytest.mark.skipif(not Path("/proc/self/maps").exists(), reason="only Linux tells")
def test_calibrate_replaces_no_mapped_file(run, nlp_folder, monkeypatch):
    """Windows would refuse that."""
    shutil.copytree(nlp_folder, "pipeline")
    write(tiny.TRAINED_ON, "dev.spacy")
    replace, before = os.replace, files("pipeline")

    def as_on_windows(source, target):
        if str(Path(target).resolve()) in Path("/proc/self/maps").read_text():
            raise PermissionError(errno.EACCES, "Access is denied")
        replace(source, target)

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", fail)
        assert "No space left" in run("calibrate", "pipeline", "dev.spacy")[2]
    assert files("pipeline") == before
    monkeypatch.setattr(os, "replace", as_on_windows)
    status, _, messages = run("calibrate", "pipeline", "dev.spacy")
    assert status == 0, messages
    assert files("pipeline").keys() == before.keys()
    assert files("pipeline") != before

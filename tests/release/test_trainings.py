"""The trainings that earlier releases stored end as they would have."""

import shutil
import tarfile
from pathlib import Path

import pytest
import spacy
from spacy.util import load_config

from spacy_disco.training import settings
from spacy_disco.training.distilling.student import Student
from spacy_disco.training.supervised import Supervised

from ..training.test_resuming import PowerCutError, fail_at
from .expected import assert_parses

RELEASE = "0.2.0"
OPTIONS = ["--language", "nl", "--epochs", "40"]
DISTILL = ["distill", "pipelines/accurate", "text.txt", "trainings/student"]
DISTILL += ["--treebank", "student-corpus", "--epochs", "60", "--config"]


@pytest.mark.parametrize(
    ("release", "config", "folder", "parses"),
    [
        ("0.1.0", "trainings/cpu.cfg", "cpu", "cpu"),
        ("0.1.0", "default", "default", "default"),
        ("0.2.0", "trainings/default.cfg", "unfinished", "default"),
        ("0.2.0", "default", "unfinished", "default"),
    ],
)
def test_an_unfinished_training(release, config, folder, parses, run, monkeypatch):
    """That holds too if it names a config of the package, and if it is stopped once more."""
    with tarfile.open(Path(__file__).with_name(f"{release}.tar.xz")) as archive:
        archive.extractall(filter="data")
    command = ["train", config, "corpus", f"trainings/{folder}", *OPTIONS]
    assert "other settings (nlp.lang)" in run(*command, "--language", "de")[2]
    steps = fail_at(monkeypatch, Supervised, "add_gradients", 9)
    with pytest.raises(PowerCutError):
        run(*command)
    status, _, messages = run(*command)
    assert (status, len(steps)) == (0, 1 + 40 - 24), messages
    assert_parses(spacy.load(f"trainings/{folder}/model-last"), f"trainings/{parses}.json")
    assert "this training, finished" in run(*command)[2]


@pytest.mark.parametrize("config", ["trainings/default.cfg", "default"])
def test_a_finished_training(config, run):
    command = ["train", config, "corpus", "trainings/finished", *OPTIONS]
    status, _, messages = run(*command)
    assert (status, "training, finished" in messages) == (0, True), messages
    assert run(*command, "--training.seed", "1")[0] == 1
    assert_parses(spacy.load("trainings/finished/model-last"), "trainings/default.json")


@pytest.mark.parametrize(
    "name", [pytest.param("trainings/fast.cfg", marks=pytest.mark.slow), "fast"]
)
def test_an_unfinished_student(name, run, in_process, monkeypatch, tmp_path):
    """The package's config is taken to have been the student's, and to have gained tasks since."""
    config = load_config("trainings/fast.cfg")
    config["components"]["disco_constituency"]["model"]["tasks"] = ["lemma", "test.unknown"]
    config.to_disk("fast.cfg")
    monkeypatch.setattr(settings, "CONFIGS", tmp_path)
    monkeypatch.setattr("spacy_disco.training.loop._CHECKPOINT_SECONDS", 0)
    parts = fail_at(monkeypatch, Student, "learn", 3)
    with pytest.raises(PowerCutError):
        run(*DISTILL, name)
    status, _, messages = run(*DISTILL, name)
    assert (status, len(parts)) == (0, 1 + 60 - 40), messages
    assert_parses(spacy.load("trainings/student/model-best"), "trainings/student.json")
    assert not Path("trainings/student/progress.pt").exists()


def test_a_finished_student(run):
    """It had no model-last, and the mark of a finished training."""
    Path("trainings/student/progress.pt").unlink()
    shutil.copytree("pipelines/fast", "trainings/student/model-best")
    shutil.copy("trainings/finished/model-best/meta.json", "trainings/student/model-best")
    status, _, messages = run(*DISTILL, "trainings/fast.cfg")
    assert (status, "training, finished" in messages) == (0, True), messages

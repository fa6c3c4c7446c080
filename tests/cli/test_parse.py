import json
import sys
from functools import cache
from pathlib import Path

import pytest
import spacy
import torch

from spacy_disco import ModelError, Tree, loading
from spacy_disco.pipeline.constituency import MAX_N_BEST
from spacy_disco.senter import reading
from spacy_disco.senter.tokenizer import make_tokenizer

from .. import tiny


@pytest.fixture(autouse=True)
def loaded_once(nlp, monkeypatch):
    """Loading the pipeline for each run would take most of the time."""
    monkeypatch.setattr(nlp, "tokenizer", _tokenizer(nlp))
    monkeypatch.setattr(sys.modules["spacy_disco.cli.parse"], "load", lambda *arguments: nlp)


_tokenizer = cache(make_tokenizer())


def nested(run, nlp_folder, text, *options):
    status, output, _ = run("parse", "-", "-m", nlp_folder, "--to", "nested", *options, stdin=text)
    assert status == 0
    return [json.loads(line) for line in output.splitlines()]


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ([], ["De kat  slaapt.", "Hij ziet de\r\n\thond 👍🏽", "Ja"]),
        (["--split-lines"], ["De kat  slaapt.", "Hij ziet de", "hond 👍🏽", "Ja"]),
        (["--input-format", "sentences"], ["De kat  slaapt. Hij ziet de", "hond 👍🏽", "Ja"]),
        (["--input-format", "tokens"], ["De kat  slaapt. Hij ziet de", "hond 👍🏽", "Ja"]),
        (["--n-best", 2], ["De kat  slaapt.", "Hij ziet de\r\n\thond 👍🏽", "Ja"]),
    ],
)
def test_offsets_count_in_the_input(run, nlp_folder, options, expected):
    text = "\r\n  De kat  slaapt. Hij ziet de\r\n\thond 👍🏽 \r\n \r\n\r\n Ja"
    trees = nested(run, nlp_folder, text, *options)
    assert list(dict.fromkeys(text[tree["start"] : tree["end"]] for tree in trees)) == expected


def test_a_long_paragraph_is_cut_between_sentences(run, nlp_folder, monkeypatch):
    monkeypatch.setattr(reading, "_LONG_PARAGRAPH", 10)
    sentence = "Gisteren sprak ik in de stad met prof.\nJansen over de kat."
    text = f"{sentence}\n" * 3
    trees = nested(run, nlp_folder, text)
    assert [text[tree["start"] : tree["end"]] for tree in trees] == [sentence] * 3
    lines = enumerate(text.splitlines(keepends=True))
    assert len(list(reading._joined(spacy.blank("nl"), lines))) == 3


def test_markdown_is_known_by_its_name_and_its_offsets_count_in_the_file(run, nlp_folder):
    text = "# Ja\r\n\r\n```\r\nx = 1\r\n```\r\n- De **kat** [slaapt](a.md)."
    Path("a.md").write_bytes(text.encode())
    trees = list(
        map(json.loads, run("parse", "a.md", "-m", nlp_folder, "--to=nested")[1].splitlines())
    )
    typed = [text[tree["start"] : tree["end"]] for tree in trees]
    assert typed == ["Ja", "De **kat** [slaapt](a.md)."]
    assert len(nested(run, nlp_folder, text, "--input-format", "markdown")) == 2


def test_files_from_python(nlp, tmp_path):
    (tmp_path / "a.txt").write_text("De kat slaapt.\n\n Ja")
    (tmp_path / "b.txt").write_text("Nee")
    found = [
        (Path(file).name, start, [tree.words for tree in doc._.disco_trees])
        for file, start, doc in reading.parse_files(nlp, tmp_path)
    ]
    words = ("De", "kat", "slaapt", ".")
    assert found == [("a.txt", 0, [words]), ("a.txt", 17, [("Ja",)]), ("b.txt", 0, [("Nee",)])]


@pytest.mark.parametrize(
    ("input", "output"), [("in/a", "in/a"), ("in/a", "link"), ("link", "in/./a"), ("in", "in/b")]
)
def test_the_input_is_neither_replaced_nor_added_to(run, nlp_folder, input, output):
    Path("in").mkdir()
    Path("in/a").write_text("Ja")
    Path("link").symlink_to("in/a")
    status, _, messages = run("parse", input, "-m", nlp_folder, "-o", output)
    assert (status, "the input" in messages) == (1, True)
    assert [path.read_text() for path in Path("in").iterdir()] == ["Ja"]


def has_gap(tree):
    return any(phrase.is_discontinuous for phrase in tree.constituents())


def test_surface_trees_have_no_gaps(run, nlp_folder):
    gapped = next(tree for tree in tiny.TRAINED_ON if has_gap(tree))
    command = "parse", "-", "-m", nlp_folder, "--input-format", "tokens"
    for options in ([], ["--surface"]):
        output = run(*command, *options, stdin=" ".join(gapped.words))[1]
        assert has_gap(Tree.from_string(output)) == (not options)


def test_functions_are_written_when_asked_for(run, nlp_folder, monkeypatch):
    tree = Tree.from_string("(S (NP (N 0=Jan)) (V 1=slaapt))")
    parsed = tree.replace(
        functions=["su" if label == "NP" else None for label in tree.labels],
        scores=[1.0] * len(tree.labels),
    )
    monkeypatch.setattr(sys.modules["spacy_disco.cli.parse"], "_best", lambda *_: [parsed])
    assert "(NP " in run("parse", "-", "-m", nlp_folder)[1]
    assert "(NP-su " in run("parse", "-", "-m", nlp_folder, "--functions")[1]


def test_too_many_trees_are_refused_before_the_model_is_loaded(run):
    status, _, messages = run("parse", "-", "-m", "nowhere", "--n-best", MAX_N_BEST + 1)
    assert status == 2
    assert str(MAX_N_BEST) in messages


def test_only_a_default_tokenizer_is_replaced(nlp_folder, tmp_path):
    assert len(loading.load(str(nlp_folder)).make_doc("zo’n 👍🏽")) == 2
    own = spacy.load(nlp_folder)
    own.tokenizer.add_special_case("kweenie", [{"ORTH": "kwee"}, {"ORTH": "nie"}])
    own.to_disk(tmp_path)
    assert len(loading.load(str(tmp_path)).make_doc("👍🏽 kweenie")) == 4


@pytest.mark.parametrize(
    ("cuda", "devices", "has_cupy", "gpu_id", "message"),
    [
        (None, 0, True, 0, "built for the CPU only"),
        ("13.0", 0, True, 0, "torch finds no GPU"),
        ("13.0", 2, True, 2, "GPU 2 can't be used: torch finds only GPU 0, 1$"),
        ("13.0", 1, False, 0, "pip install cupy-cuda13x"),
        ("12.8", 1, False, 0, "pip install cupy-cuda12x"),
        ("13.0", 1, True, 0, "GPU 0 can't be used: it is busy"),
    ],
)
def test_a_gpu_that_cannot_be_used(monkeypatch, cuda, devices, has_cupy, gpu_id, message):
    def require_gpu(gpu_id):
        raise RuntimeError("it is busy")

    monkeypatch.setattr("platform.system", lambda: "Linux")
    monkeypatch.setattr(torch.version, "cuda", cuda)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: devices)
    monkeypatch.setattr("thinc.compat.has_cupy", has_cupy)
    monkeypatch.setattr("thinc.compat.has_cupy_gpu", has_cupy)
    monkeypatch.setattr(spacy, "require_gpu", require_gpu)
    with pytest.raises(ModelError, match=message):
        loading.use_gpu(gpu_id)

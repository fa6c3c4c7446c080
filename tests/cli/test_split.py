from pathlib import Path

import pytest

from spacy_disco import read


@pytest.fixture
def treebank(run):
    words = [*range(19), 0]
    Path("in.mrg").write_text("".join(f"(S (A w{word}))\n" for word in words))


def parts(folder, suffix="spacy"):
    return [
        [tree.words[0] for tree in read(f"{folder}/{name}.{suffix}")]
        for name in ("train", "dev", "test")
    ]


def test_in_order_and_without_repeats_in_train(run, treebank):
    status, _, messages = run("split", "in.mrg", "out", "--in-order", "--dev", "3")
    train, dev, test = parts("out")
    assert (status, dev, test) == (0, ["w15", "w16", "w17"], ["w18", "w0"])
    assert train == [f"w{word}" for word in range(1, 15)]
    assert "Left out 1 of train" in messages


def test_the_seed_decides(run, treebank):
    for folder, seed in [("a", 1), ("b", 1), ("c", 2)]:
        run("split", "in.mrg", folder, "--seed", seed, "--to", "ptb")
    assert parts("a", "mrg") == parts("b", "mrg") != parts("c", "mrg")


@pytest.mark.parametrize(
    ("options", "message"),
    [("--dev 0.9", "none to train on"), ("--dev 1.5", "neither"), ("--test 0", "another split")],
)
def test_refusals_leave_the_folder_as_it_was(run, treebank, options, message):
    run("split", "in.mrg", "out")
    before = parts("out")
    status, _, messages = run("split", "in.mrg", "out", *options.split())
    assert (status, message in messages, parts("out")) == (1, True, before)

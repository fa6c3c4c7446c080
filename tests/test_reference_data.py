"""Checks against real treebanks and other tools' results, which are not part of the project.

They run when SPACY_DISCO_DATA names a folder with `treebanks/` (the archives) and `reference/`.
"""

import lzma
import os
import re
import zlib
from collections import Counter
from functools import cache
from pathlib import Path

import pytest

from benchmarks.oracles import replay
from recipes.data.universal import read_splits, universal_tree
from recipes.treebanks.splits import treebank_named, worded
from spacy_disco import evaluate, evaluate_pipeline, load, read, write
from spacy_disco.evaluation.statistics import describe
from spacy_disco.reordering import backward_edges, rearrange
from spacy_disco.training.treebanks.catalog import OPEN_TREEBANKS
from spacy_disco.training.treebanks.fetching import fetch
from spacy_disco.transforms import move_punctuation, to_surface

from .examples import each_bundle, has_encoder

DATA = Path(os.environ.get("SPACY_DISCO_DATA", ""))
pytestmark = [
    pytest.mark.skipif("SPACY_DISCO_DATA" not in os.environ, reason="SPACY_DISCO_DATA is not set"),
    pytest.mark.filterwarnings("ignore:left out"),
]


@pytest.fixture(scope="module")
def fetched(tmp_path_factory):
    folder = tmp_path_factory.mktemp("assets")
    for name, treebank in OPEN_TREEBANKS.items():
        fetch(treebank, folder / name, DATA / "treebanks")
    return folder


@pytest.fixture(scope="module")
def cdb(fetched):
    return list(read(fetched / "alpino/Treebank/cdb"))


@pytest.mark.parametrize(
    ("gold", "predicted", "max_length", "figures"),
    [
        (
            "scoring-cases.gold",
            "scoring-cases.pred",
            None,
            "80.00 80.00 80.00 60.00 94.59 50.00 60.00 54.55",
        ),
        (
            "alpino-dev.gold",
            "alpino-dev.disco-dop",
            None,
            "58.15 58.90 58.52 18.42 94.42 16.49 29.00 21.03",
        ),
        (
            "alpino-dev.gold",
            "alpino-dev.disco-dop",
            40,
            "59.32 60.26 59.79 19.16 94.59 17.65 29.43 22.06",
        ),
    ],
)
def test_scores_equal_those_of_disco_dop(gold, predicted, max_length, figures):
    files = (read(DATA / "reference" / f"{name}.discbracket") for name in (gold, predicted))
    scores = evaluate(*files, max_length=max_length)
    names = ["recall", "precision", "f1", "exact_match", "tag_accuracy"]
    names += ["disco_recall", "disco_precision", "disco_f1"]
    assert " ".join(f"{scores[name]:.2f}" for name in names) == figures


def test_alpinos_action_graphs(cdb):
    found = describe(cdb).to_dict()
    assert (found["sentences"], found["tokens"]) == (7136, 140778)
    assert found["reordered_sentences"] == found["sentences_with_gaps"] == 3435
    assert list(found["actions"].values())[:4] == [7599, 3258, 6224, 2067]
    orders = [list(move_punctuation(tree).canonical_order) for tree in cdb]
    assert sum(rearrange(len(order), backward_edges(order)) != order for order in orders) == 1374


def test_alpino_is_read_as_disco_dop_reads_it(cdb):
    ours = {tree.id: tree for tree in cdb if int(tree.id) // 100 % 10 == 8}
    theirs = {tree.id: tree for tree in read(DATA / "reference/alpino-dev.gold.export")}
    assert len(ours) == 695
    for id, tree in ours.items():  # Export can't hold the space that a few lemmas have.
        assert tree.replace(lemmas=[lemma.replace(" ", "_") for lemma in tree.lemmas]) == theirs[id]


@pytest.mark.parametrize(
    ("name", "sentences", "tokens", "percent_with_gaps"),
    [
        ("alpino", 19860, 251485, 31),
        ("masc", 33550, 542260, 14),
        ("craft", 21731, 561032, 6),
        ("pcc", 2193, 33222, 30),
    ],
)
def test_treebanks_are_read_whole(fetched, name, sentences, tokens, percent_with_gaps):
    found = describe(read(fetched / name))
    assert (found.sentences, found.tokens) == (sentences, tokens)
    assert round(100 * found.sentences_with_gaps / sentences) == percent_with_gaps


def test_oracles_replay_alpino(cdb):
    assert replay(cdb).failures == 0


def test_other_tools_files_are_read():
    files = [file for file in DATA.glob("reference/formats/*/*") if "LICENSE" not in file.name]
    assert len(files) == 9
    assert all(list(read(file)) for file in files)


@pytest.mark.parametrize("name", ["de_gsd", "en_gumopen", "fi_tdt", "nl_lassysmall"])
def test_conllu_comes_back_byte_for_byte(name, tmp_path):
    file = DATA / "treebanks" / "ud" / f"{name}-dev.conllu.xz"
    write(read(file), tmp_path / "a.conllu")
    assert (tmp_path / "a.conllu").read_bytes() == lzma.decompress(file.read_bytes())


def empty_elements(text):
    """Each one's kind, with the number of words before it."""
    found, words = Counter(), 0
    for tag, word in re.findall(r"\(([^\s()]+)\s+([^\s()]+)\s*\)", text):
        found[re.sub(r"-[0-9]+$", "", word), words] += tag == "-NONE-"
        words += tag != "-NONE-"
    return +found


def test_the_traces_of_mascs_dev_split_come_back(fetched):
    gold = put_back = right = 0
    for file in (fetched / "masc").glob("**/*.mrg"):
        for tree in read(file) if zlib.crc32(file.stem.encode()) % 10 == 8 else ():
            wanted = empty_elements(tree.to_string("ptb"))
            found = empty_elements(to_surface(tree, traces=True).to_string("ptb"))
            gold, put_back = gold + wanted.total(), put_back + found.total()
            right += (wanted & found).total()
    assert (gold, round(100 * right / gold), round(100 * right / put_back)) == (2849, 90, 91)


DEV_TREEBANKS = {
    "af": "af_afribooms",
    "fr": "fr_sequoia",
    "en": "masc",
    "nl": "alpino",
    "de": "pcc",
}
FLOORS = {
    "af-ud": 81,
    "fr-fast": 84.3,
    "en-large": 87.4,
    "en": 86.1,
    "en-fast": 83.2,
    "nl-large": 91.1,
    "nl": 91,
    "nl-fast": 88.1,
    "de": 83.7,
    "de-fast": 81.9,
}
"""A point under each parser's F1 on the sample, as it varies between processors."""


@cache
def dev_sample(name, folder):
    if (treebank := OPEN_TREEBANKS[name]).is_universal:
        trees = [universal_tree(text, treebank.language) for text in read_splits(folder)["dev"]]
    else:
        assigned = treebank_named(name).assign(folder)
        trees = worded(tree for split, tree in assigned if split == "dev")
    return trees[:: max(1, len(trees) // 150)][:150]


@pytest.mark.parametrize("name", each_bundle())
def test_each_bundled_parser_keeps_its_f1(name, fetched):
    if not has_encoder(name):
        pytest.skip("its encoder has not been downloaded")
    treebank = DEV_TREEBANKS[name.partition("-")[0]]
    assert evaluate_pipeline(load(name), dev_sample(treebank, fetched / treebank)).f1 > FLOORS[name]

"""The fast parser's network."""

import pickle
from collections import Counter

import pytest
import spacy
import torch

from spacy_disco.models.parser import head_shim
from spacy_disco.networks.fast.rounding import rounded
from spacy_disco.networks.fast.words import FIRST_WORD, WordTable, most_frequent
from spacy_disco.networks.layers import BiLSTM

from .. import tiny
from ..examples import sample_trees
from ..pipeline.test_relations import TREES as RELATED

needs_int8 = pytest.mark.skipif(
    not torch.cpu.get_capabilities().get("avx2"), reason="int8 can't be emulated"
)
TREES = [*tiny.TRAINED_ON[:8], *RELATED]


@pytest.fixture(scope="module")
def fast():
    """Wide enough that its layers are rounded."""
    config = tiny.fast_config(width=128, action_width=64)
    return tiny.train(tiny.pipeline(disco_constituency=config), TREES * 2, steps=70, rate=0.004)


def test_it_learns_gaps_functions_and_secondary_edges(fast, tmp_path):
    fast.to_disk(tmp_path)
    for nlp in (fast, spacy.load(tmp_path), pickle.loads(pickle.dumps(fast))):
        assert tiny.parse_words(nlp, TREES) == TREES


def test_the_best_tree_leads_the_n_best(fast):
    doc = fast("Waar praat je over")
    (trees,) = fast.get_pipe("disco_constituency").n_best(doc, 4)
    assert (trees[0], len(set(trees))) == (doc._.disco_tree, 4)
    assert [tree.score for tree in trees] == sorted((t.score for t in trees), reverse=True)


@needs_int8
def test_int8_is_near_float32(fast):
    exact = tiny.pipeline(disco_constituency=tiny.fast_config(width=128, action_width=64))
    exact.from_bytes(fast.to_bytes())
    head_shim(exact.get_pipe("disco_constituency").model).module.precision = "float32"
    rough, fine = ([t.score for t in tiny.parse_words(nlp, TREES)] for nlp in (fast, exact))
    assert rough != fine
    assert rough == pytest.approx(fine, abs=0.02)


def test_a_tree_does_not_depend_on_its_batch(fast):
    unseen = sample_trees()[8:]
    together = tiny.parse_words(fast, unseen)
    alone = [tiny.parse_words(fast, [tree])[0] for tree in unseen]
    assert together == alone
    assert [tree.score for tree in together] == pytest.approx([t.score for t in alone], rel=2e-3)


def test_parsing_follows_training(fast):
    nlp = pickle.loads(pickle.dumps(fast))
    (before,) = tiny.parse_words(nlp, TREES[:1])
    nlp.update(tiny.examples_of(nlp, sample_trees()[8:]), sgd=nlp.create_optimizer())
    assert tiny.parse_words(nlp, TREES[:1])[0].scores != before.scores


@needs_int8
@pytest.mark.parametrize("width", [6, 64])
@torch.no_grad()
def test_the_compiled_lstm_is_torchs_and_exact_in_any_batch(width):
    torch.manual_seed(0)
    layer, lengths = BiLSTM(32, width), torch.tensor([9, 1, 4, 9, 7, 2])
    vectors = torch.randn(6, 9, 32)
    wanted, found = (torch.cat(each(vectors, lengths), dim=2) for each in (layer, rounded(layer)))
    for row, length in enumerate(lengths):
        assert torch.allclose(found[row, :length], wanted[row, :length], atol=0.03)
        alone = rounded(layer)(vectors[row : row + 1, :length], lengths[row : row + 1])
        assert torch.equal(torch.cat(alone, dim=2)[0], found[row, :length])


def test_words_are_known_whatever_their_case_digits_and_apostrophes():
    counts = Counter({"The": 1, "the": 3, "1999": 1, "2024": 1, "it’s": 1, "it's": 1, "rare": 1})
    assert most_frequent(counts, 9) == {"the": "the", "0000": "1999", "it's": "it’s"}
    assert list(most_frequent(counts, 1)) == ["the"]


def test_a_compound_takes_the_row_of_its_last_part():
    table = WordTable(["rad", "fahrrad", "haus"], 3, 0.0).eval()
    table.table.data[FIRST_WORD:] = torch.eye(3)
    words = ["Damenfahrrad", "HAUS", "Lenkrad", "x" * 10**5 + "haus"]
    assert table([words]).tolist() == [[0, 1, 0], [0, 0, 1], [0, 0, 0], [0, 0, 1]]

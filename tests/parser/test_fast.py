"""The fast parser's network."""

import pickle
from collections import Counter
from dataclasses import replace

import numpy
import pytest
import safetensors.torch
import spacy
import torch

from spacy_disco.models.encoder import set_precision
from spacy_disco.models.shim import shim_of
from spacy_disco.models.word_table import build_word_table
from spacy_disco.parser.decoding.analysis import Sentence, padded
from spacy_disco.parser.decoding.nodes import Nodes
from spacy_disco.parser.decoding.relations import node_classes
from spacy_disco.parser.encoders.word_rows import FIRST_WORD, WordRows, most_frequent
from spacy_disco.parser.encoders.word_table import WordTable
from spacy_disco.parser.layers.common import length_mask
from spacy_disco.parser.network import Network
from spacy_disco.parser.numpy_network import NumpyNetwork
from spacy_disco.parser.settings import FAST
from spacy_disco.parser.tasks import Phrases, Tags
from spacy_disco.training.distilling.muon import Muon
from spacy_disco.training.distilling.vocabulary import _as_tensor, frequent_pieces, read_vocabulary

from .. import tiny
from ..examples import sample_trees
from ..pipeline.test_relations import TREES as RELATED

TREES = [*tiny.TRAINED_ON[:8], *RELATED]


@pytest.fixture(scope="module")
def fast():
    config = tiny.fast_config(width=64, action_width=32)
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


def test_int8_is_near_float32(fast):
    def scores(precision):
        nlp = pickle.loads(pickle.dumps(fast))
        set_precision(nlp.get_pipe("disco_constituency").model, precision)
        return [tree.score for tree in tiny.parse_words(nlp, TREES)]

    rough, fine = scores("int8"), scores("float32")
    assert rough != fine
    assert rough == pytest.approx(fine, abs=0.02)


def test_a_tree_does_not_depend_on_its_batch(fast):
    unseen = sample_trees()[8:]
    together = tiny.parse_words(fast, unseen)
    alone = [tiny.parse_words(fast, [tree])[0] for tree in unseen]
    assert together == alone
    assert [tree.score for tree in together] == pytest.approx([t.score for t in alone], rel=1e-3)


def test_parsing_follows_training(fast):
    nlp = pickle.loads(pickle.dumps(fast))
    (before,) = tiny.parse_words(nlp, TREES[:1])
    nlp.update(tiny.examples_of(nlp, sample_trees()[8:]), sgd=nlp.create_optimizer())
    assert tiny.parse_words(nlp, TREES[:1])[0].scores != before.scores


@pytest.mark.parametrize(("precision", "error"), [("int8", 0.08), ("float32", 0.001)])
@pytest.mark.parametrize("width", [6, 128])
@torch.no_grad()
def test_the_scores_in_numpy_are_torchs(width, precision, error):
    torch.manual_seed(0)
    trees = [*RELATED, *sample_trees()[:6]]
    sizes = {"depth": 2, "action_width": 10, "span_width": 12, "node_width": 14}
    settings = replace(FAST, width=width, precision=precision, **sizes)
    gold = [Sentence(tree.words, gold={"phrases": tree, "tags": tree.tags}) for tree in trees]
    labels = Phrases.collect_labels(gold, {}) | Tags.collect_labels(gold, {})
    head = Network(5, labels, settings).eval()
    for weight in head.parameters():
        weight += 0.1 * torch.randn_like(weight)
    lengths = torch.tensor(list(map(len, trees)))
    size = int(lengths.max())
    vectors, is_word = torch.randn(len(trees), size, 5), length_mask(lengths, size).numpy()
    orders = padded([tree.canonical_order for tree in trees[::-1]], 0)
    nodes = Nodes.of(trees, range(0, size * len(trees), size), node_classes(labels))

    def everything(ask):
        spans = ask("spans", numpy.arange(len(trees))[::-1].copy(), orders)
        logits = torch.from_numpy(spans.labels(numpy.arange(0, len(spans.odds()), 3)))
        of_nodes = ask("nodes", nodes)
        return [
            ask("tagger"),
            ask("actions").swapaxes(1, 2)[is_word].clip(-100),
            *(spans.odds(), logits.log_softmax(dim=1).numpy()),
            *(of_nodes.functions(), of_nodes.children(), of_nodes.edges(nodes.pairs())),
        ]

    wanted = everything(head.scores(vectors, lengths))
    arrays = {name: weight.numpy() for name, weight in head.state_dict().items()}
    sentences = [rows[:length].numpy() for rows, length in zip(vectors, lengths, strict=True)]
    found = everything(NumpyNetwork(arrays, labels, settings).scores(sentences))
    for exact, rough in zip(wanted, found, strict=True):
        spread = exact[exact > -100].std()
        assert abs(rough - exact).mean() < error * spread
        assert abs(rough - exact).max() < 7.5 * error * spread


def test_muon_steps_as_torchs_does():
    torch.manual_seed(0)
    ours = torch.nn.Parameter(torch.randn(48, 32))
    theirs, start = torch.nn.Parameter(ours.detach().clone()), ours.detach().clone()
    optimizers = [
        Muon([ours], 0.1),
        torch.optim.Muon([theirs], weight_decay=0.1, adjust_lr_fn="match_rms_adamw"),
    ]
    for _ in range(3):
        ours.grad = torch.randn(48, 32)
        theirs.grad = ours.grad.clone()
        for optimizer in optimizers:
            optimizer.param_groups[0]["lr"] = 0.1
            optimizer.step()
    assert (ours - theirs).norm() < 0.05 * (theirs - start).norm()


def test_words_are_known_whatever_their_case_digits_and_apostrophes():
    counts = Counter({"The": 1, "the": 3, "1999": 1, "2024": 1, "it’s": 1, "it's": 1, "rare": 1})
    assert most_frequent(counts, 9) == {"the": "the", "0000": "1999", "it's": "it’s"}
    assert list(most_frequent(counts, 1)) == ["the"]


def test_a_compound_takes_the_row_of_its_last_part():
    table = WordTable(["rad", "fahrrad", "haus"], [], 3, 0.0).eval()
    table.table.data[FIRST_WORD:] = torch.eye(3)
    words = ["Damenfahrrad", "HAUS", "Lenkrad", "x" * 10**5 + "haus"]
    assert table([words]).tolist() == [[0, 1, 0], [0, 0, 1], [0, 0, 0], [0, 0, 1]]


def test_a_word_has_the_rows_of_its_two_longest_pieces():
    rows = WordRows(["kind"], ["kinder", "kind", "ver", "garten"])([["Verkindergartens", "Kind"]])
    pieces = [[row - FIRST_WORD - 1 for row in own if row > FIRST_WORD] for own in rows.tolist()]
    assert pieces == [[0, 3], [1]]


def test_an_unknown_word_starts_near_the_words_with_its_pieces(tmp_path):
    """Only the middle of each word says what its vector is."""
    ends = [first + second for first in "bdgkpt" for second in "aeiou"]
    keys = [f"{end}x{stem}x{end}{end}" for stem in ("water", "flame") for end in ends]
    pieces = frequent_pieces(keys, 50)
    vectors = torch.eye(2).repeat_interleave(len(ends), dim=0)
    stored = {"keys": _as_tensor(keys), "pieces": _as_tensor(pieces), "vectors": vectors}
    safetensors.torch.save_file(stored, tmp_path / "words")
    read_vocabulary(tmp_path / "words", model := build_word_table(width=2))
    table = shim_of(model).module.eval()
    of_the_shape = table([keys]) - vectors
    assert (of_the_shape - of_the_shape[0]).abs().max() < 1e-5
    water, flame = table([["zzxwaterxzzzz", "zzxflamexzzzz"]]).tolist()
    assert water[0] - flame[0] > 0.4 and flame[1] - water[1] > 0.4

"""Parsing on a CPU takes shortcuts through the layers, which must give what training computes."""

import numpy
import pytest
import torch

from spacy_disco.parser.layers.common import Linear
from spacy_disco.parser.layers.nodes import _EdgeScorer


def parsing_and_training(layer, *inputs):
    with torch.no_grad():
        parsing = layer.eval()(*inputs)
    return parsing, layer.train()(*inputs).detach()


@pytest.mark.parametrize("rows", [(), (0,), (127,), (128,), (256,), (3, 100), (7, 100)])
def test_a_linear_layer_takes_any_number_of_rows(rows):
    torch.manual_seed(0)
    every_other = torch.randn(*rows, 40)[..., ::2]
    torch.testing.assert_close(*parsing_and_training(Linear(20, 7), every_other))


def test_many_secondary_edges_are_scored_in_parts():
    torch.manual_seed(0)
    pairs = numpy.random.default_rng(0).integers(30, size=(2500, 3))
    torch.testing.assert_close(*parsing_and_training(_EdgeScorer(8, 3), torch.randn(30, 8), pairs))

"""The registered scorers and span getter. setup.cfg gives them their names."""

from collections.abc import Callable
from functools import partial
from typing import Any

from spacy.tokens import Doc, Span

from ..errors import DiscoError
from .scoring import score_orders, score_trees
from .span_getter import sentence_spans


def make_tree_scorer() -> Callable[..., dict[str, Any]]:
    """`spacy_disco.tree_scorer.v1`"""
    return score_trees


def make_order_scorer() -> Callable[..., dict[str, Any]]:
    """`spacy_disco.order_scorer.v1`"""
    return score_orders


def make_sentence_spans(
    window: int = 128, stride: int = 96
) -> Callable[[list[Doc]], list[list[Span]]]:
    """`spacy_disco.sentence_spans.v1`"""
    if not 0 < stride <= window:
        raise DiscoError(f"stride must be from 1 to the window of {window}, not {stride}")
    return partial(sentence_spans, window=window, stride=stride)

"""The `disco_constituency` component."""

from collections.abc import Iterable
from typing import Any, cast

from spacy.tokens import Doc, Token
from spacy.vocab import Vocab

from ..documents.orders import given_orders, store_order
from ..documents.storage import ORDERS, TREES
from ..documents.trees import store_tree
from ..errors import ModelError
from ..models.parser import ParserModel, head_type
from ..trees import ROOT, Tree
from .component import DiscoComponent
from .sentences import Parsed


class DiscoConstituency(DiscoComponent):
    """Stores a tree for each sentence. It follows an order that was set before it."""

    def __init__(
        self, vocab: Vocab, model: ParserModel, name: str, *, set_tags: bool = False, **shared: Any
    ) -> None:
        if not head_type(model).builds_trees:
            raise ModelError(f"{name}: this architecture finds orders, not trees")
        super().__init__(vocab, model, name, **shared)
        self.set_tags = set_tags

    @property
    def labels(self) -> tuple[str, ...]:
        """The phrase labels."""
        chains = self.label_data.get("phrases", [])
        return tuple(sorted({label for chain in chains for label in chain} - {ROOT}))

    def set_annotations(self, docs: Iterable[Doc], results: list[list[Parsed]]) -> None:
        for doc, sentences in zip(docs, results, strict=True):
            TREES.reset(doc)
            if not any(parsed.followed_order for parsed in sentences):
                ORDERS.reset(doc)
            for parsed in sentences:
                analysis, tree = parsed.analysis, cast(Tree, parsed.analysis.tree)
                store_tree(parsed.tokens, tree)
                if not parsed.followed_order:
                    store_order(parsed.tokens, analysis.order, analysis.edges, given=False)
                if self.set_tags:
                    for token, tag in zip(parsed.tokens, tree.tags, strict=True):
                        token.tag_ = tag

    def _given_orders(self, doc: Doc, sentences: list[list[Token]]) -> list[list[int] | None]:
        return given_orders(doc, sentences)

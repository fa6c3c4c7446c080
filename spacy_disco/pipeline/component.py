"""What both components share: parsing and learning, sentence by sentence."""

import warnings
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Token
from spacy.training import Example, validate_examples, validate_get_examples
from spacy.util import minibatch
from spacy.vocab import Vocab
from thinc.api import Optimizer, set_dropout_rate

from ..bundles import catalog
from ..bundles.manifest import DEFAULT_PARSER
from ..errors import DiscoError, DiscoWarning
from ..formats.docbin import NO_TREES
from ..models.method import Method
from ..models.parser import STATES, Input, ParserModel, initialize_model, method_of
from ..models.shim import shim_of
from ..models.vectors import Item, listens
from ..parser.decoding.analysis import Labels, Sentence
from ..parser.decoding.calibration import CALIBRATION
from ..parser.tasks import Phrases, Task
from ..senter.splitting import split_sentences
from .garbage import collector_paused
from .sentences import cut_in_pieces, gold_items, gold_sentences, sentence_tokens
from .weights import WeightedPipe


@dataclass(frozen=True)
class Parsed:
    """The result for one sentence."""

    tokens: list[Token]
    answers: dict[str, Any]
    """By the names of their tasks."""


class DiscoComponent(WeightedPipe):
    """A trainable component over sentences. The method is the model's business."""

    def __init__(
        self,
        vocab: Vocab,
        model: ParserModel,
        name: str,
        *,
        language: str,
        parser: str = DEFAULT_PARSER,
        encoder: str | None = None,
        precision: str | None = None,
        max_length: int = 300,
        scorer: Callable[..., dict[str, Any]] | None = None,
    ) -> None:
        if max_length < 1:
            raise DiscoError(f"{name}: max_length must be at least 1, not {max_length}")
        super().__init__(vocab, model, name, language, parser, encoder, precision)
        self.max_length = max_length
        self.scorer = scorer
        self._has_seen_gold = False

    @property
    def method(self) -> Method:
        return method_of(self.model)

    @property
    def label_data(self) -> Labels:
        """The model's classes, as `initialize` takes them and `spacy init labels` writes them."""
        if shim_of(self.model).is_built:
            return shim_of(self.model).spec["labels"]
        return self.bundle.manifest.network["labels"] if self.bundle else {}

    @property
    def tasks(self) -> list[type[Task]]:
        """Those that the model has learned."""
        labels = self.label_data
        return [task for task in self.method.task_types if task.is_learned(labels)]

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        """As spaCy's, but a batch's results are gone before the garbage collector goes on."""
        for docs in minibatch(stream, batch_size):
            try:
                with collector_paused():
                    self.set_annotations(docs, self.predict(docs))
                yield from docs
            except Exception as error:
                self.get_error_handler()(self.name, self, docs, error)

    def predict(self, docs: Iterable[Doc]) -> list[list[Parsed]]:
        """For each Doc, the results for its sentences."""
        return self.analyse(docs, [Phrases.name])

    @collector_paused()
    def analyse(
        self, docs: Iterable[Doc], wanted: Iterable[str], alternatives: int = 0
    ) -> list[list[Parsed]]:
        """The answers of the `wanted` tasks. It sets sentence boundaries, and stores no more."""
        self.load()
        docs = list(docs)
        split_sentences(docs)
        items: list[Item] = []
        plan: list[tuple[int, list[Token], int]] = []
        for number, doc in enumerate(docs):
            sentences = sentence_tokens(doc)
            for tokens, order in zip(sentences, self._given_orders(doc, sentences), strict=True):
                pieces = cut_in_pieces(number, tokens, order, self.max_length, alternatives)
                items.extend(pieces)
                plan.append((number, tokens, len(pieces)))
        if len(items) > len(plan):
            warnings.warn(
                f"a sentence of more than max_length = {self.max_length} tokens is parsed in "
                f"pieces under one root; its tree has in_pieces set",
                DiscoWarning,
                stacklevel=1,
            )
        found = iter(self.model.predict(Input(docs, items, frozenset(wanted))).answers)
        joins = {STATES: Task.join} | {task.name: task.join for task in self.method.task_types}
        results: list[list[Parsed]] = [[] for _ in docs]
        for number, tokens, count in plan:
            answers, *rest = parts = list(islice(found, count))
            if rest:
                answers = {
                    name: joins[name]([part[name] for part in parts], alternatives)
                    for name in answers
                }
            results[number].append(Parsed(tokens, answers))
        return results

    def _write(self, task: type[Task], doc: Doc, sentences: list[Parsed]) -> None:
        answers = [parsed.answers[task.name] for parsed in sentences]
        task.write(doc, [parsed.tokens for parsed in sentences], answers)

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        """Once some examples have had trees, a batch may have none, as in a mixed corpus."""
        self.load()
        examples = list(examples)
        validate_examples(examples, f"{type(self).__name__}.update")
        losses = {} if losses is None else losses
        needs_tokens = listens(self.model.get_ref("tok2vec"))
        found = list(gold_items(examples, self.method, self.max_length, needs_tokens))
        self._has_seen_gold |= bool(found)
        if examples and not self._has_seen_gold:
            raise DiscoError(f"{self.name}: the training data {NO_TREES}")
        if items := [item for item in found if item is not None]:
            self._is_as_bundled = False
            shim_of(self.model).annotate(CALIBRATION, None)  # It was fitted to the old weights.
        set_dropout_rate(self.model, drop)
        output, backprop = self.model.begin_update(Input([eg.predicted for eg in examples], items))
        backprop(output)
        if sgd not in (None, False):
            self.finish_update(sgd)
        losses[self.name] = losses.get(self.name, 0.0) + output.loss
        return losses

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        labels: Labels | None = None,
        bundled: bool = False,
        start: str | None = None,
    ) -> None:
        """Start fresh, from the bundle that `start` names, or with `bundled` from the language's.

        A bundle brings its settings and weights. It keeps its labels beside those of the examples,
        unless it is for another language. With no trees to learn from, as in a bare
        `nlp.initialize()`, a default component stays the bundled parser.
        """
        validate_get_examples(get_examples, f"{type(self).__name__}.initialize")
        if bundled and not start:
            is_fast = method_of(self._configured).runs_in_numpy
            start = catalog.bundle_name(
                self.language, catalog.FAST_PARSER if is_fast else self.parser
            )
        bundle = catalog.bundle_named(start) if start else None
        self.cfg.pop("sources", None)
        self._use_model(bundle.manifest.model if bundle else None)
        sentences = self._gold(get_examples())
        self._has_seen_gold = bool(sentences)
        if not sentences and labels is None:
            if bundle is None and not self._may_use_bundle:
                raise DiscoError(f"{self.name}: the training data {NO_TREES}")
            name = catalog.bundle_name(self.language, self.parser)
            self._load_bundle(bundle or catalog.bundle_named(name))
            return
        if labels is None:
            is_own = bundle and self.language in bundle.manifest.languages
            known = bundle.manifest.network["labels"] if bundle and is_own else {}
            labels = self.method.collect_labels(sentences, known)
        if bundle is not None:
            self._load_bundle(bundle, labels)
        else:
            docs = (example.predicted for example in get_examples() if len(example.predicted))
            initialize_model(self.model, docs, labels)

    def _gold(self, examples: Iterable[Example]) -> list[Sentence]:
        return [each for eg in examples for _, each in gold_sentences(eg.reference, self.method)]

    def _given_orders(self, doc: Doc, sentences: list[list[Token]]) -> list[list[int] | None]:
        return [None] * len(sentences)

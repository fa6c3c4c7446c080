"""The `disco_constituency` component."""

from collections.abc import Iterable
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Token
from spacy.training import Example
from spacy.vocab import Vocab

from ..annotation.orders import given_orders
from ..annotation.storage import note_written, written_by_us
from ..annotation.trees import anchored
from ..errors import DiscoError, ModelError
from ..models.parser import ParserModel, method_of
from ..models.shim import shim_of
from ..parser.decoding.calibration import CALIBRATION
from ..parser.tasks import Phrases, Task
from ..trees import ROOT, Tree
from .annotating import free_tasks, named_tasks
from .calibration import fit_scalings
from .component import DiscoComponent, Parsed
from .garbage import collector_paused
from .noun_chunks import NounChunks

MAX_N_BEST = 1000


class DiscoConstituency(DiscoComponent):
    """Stores a tree for each sentence, and fills in the attributes that its tokens lack."""

    def __init__(
        self,
        vocab: Vocab,
        model: ParserModel,
        name: str,
        *,
        annotate: list[str] | None = None,
        set_tags: bool = False,
        **shared: Any,
    ) -> None:
        if not method_of(model).builds_trees:
            raise ModelError(f"{name}: this architecture finds orders, not trees")
        super().__init__(vocab, model, name, **shared)
        self.annotate = annotate
        self.set_tags = set_tags

    @property
    def labels(self) -> tuple[str, ...]:
        """The phrase labels."""
        chains = self.label_data.get("phrases", [])
        return tuple(sorted({label for chain in chains for label in chain} - {ROOT}))

    @property
    def scores_trees(self) -> bool:
        """Whether the architecture gives scores, and more than one tree."""
        return self.method.scores_trees

    def n_best(self, doc: Doc, n: int) -> list[list[Tree]]:
        """For each sentence, up to `n` distinct trees, the likeliest first. None is stored."""
        return self.n_best_batch([doc], n)[0]

    def n_best_batch(self, docs: Iterable[Doc], n: int) -> list[list[list[Tree]]]:
        """`n_best` for each of many Docs, which is faster than one at a time."""
        if not 1 <= n <= MAX_N_BEST:
            raise DiscoError(f"{self.name}: n must be at least 1 and at most {MAX_N_BEST}, not {n}")
        if n > 1:
            self._require_scores()
        return [
            [
                [
                    anchored(tree, parsed.tokens[0].doc, parsed.tokens)
                    for analysis in [parsed.answers[Phrases.name]]
                    for tree in (analysis.tree, *analysis.alternatives)
                ]
                for parsed in sentences
            ]
            for sentences in self.analyse(docs, [Phrases.name], n - 1)
        ]

    def calibrate(self, examples: Iterable[Example]) -> None:
        """Fit the scores to gold trees that the model was not trained on. Training undoes it.

        The examples' predicted Docs must have passed through the components before this one.
        """
        self._require_scores()
        self.load()
        self._is_as_bundled = False
        shim = shim_of(self.model)
        scalings = shim.spec.get(CALIBRATION)
        shim.annotate(CALIBRATION, None)
        try:
            examples = list(examples)
            docs = [example.predicted for example in examples]
            self.set_annotations(docs, self.predict(docs))
            scalings = fit_scalings(examples)
        finally:
            shim.annotate(CALIBRATION, scalings)

    def predict(self, docs: Iterable[Doc]) -> list[list[Parsed]]:
        self.load()
        docs = list(docs)
        wanted = {task.name for tasks in self._tasks_to_write(docs) for task in tasks}
        return self.analyse(docs, {Phrases.name, *wanted})

    @collector_paused()
    def set_annotations(self, docs: Iterable[Doc], results: list[list[Parsed]]) -> None:
        docs = list(docs)
        for doc, sentences, tasks in zip(docs, results, self._tasks_to_write(docs), strict=True):
            self._write(Phrases, doc, sentences)
            for task in tasks:
                self._write(task, doc, sentences)
            note_written(doc, [task.name for task in tasks])
            NounChunks.install(doc, "noun_chunks_iterator")

    def score(self, examples: Iterable[Example], **settings: Any) -> dict[str, Any]:
        """The scorer's scores for the trees, and each task's own for what it wrote."""
        examples = list(examples)
        scores: dict[str, Any] = {}
        written = {name for example in examples for name in written_by_us(example.predicted)}
        for task in self.tasks:
            scores |= task.score(examples) if task.name in written else {}
        return {**scores, **super().score(examples, **settings)}

    def _joined_pipeline(self, nlp: Language) -> None:
        super()._joined_pipeline(nlp)
        NounChunks.install(nlp.vocab, "get_noun_chunks")

    def _tasks_to_write(self, docs: list[Doc]) -> list[list[type[Task]]]:
        """For each Doc, the tasks besides the phrases. Those that the user named always hold."""
        tasks = [task for task in self.tasks if task.name != Phrases.name]
        named = named_tasks(tasks, [*(self.annotate or ()), *["tag"] * self.set_tags])
        if self.annotate is not None or not self.cfg.get("annotates", True):
            return [named] * len(docs)
        assigned = self.owner.assigned()
        tasks = [task for task in tasks if task in named or assigned.isdisjoint(task.attributes)]
        kept = ({*named, *free_tasks(doc, tasks)} for doc in docs)
        return [[task for task in tasks if task in own] for own in kept]

    def _require_scores(self) -> None:
        if not self.scores_trees:
            raise ModelError(f"{self.name}: this architecture gives one tree and no scores")

    def _given_orders(self, doc: Doc, sentences: list[list[Token]]) -> list[list[int] | None]:
        return given_orders(doc, sentences)

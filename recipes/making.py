"""The steps from a recipe to a bundle. A step is skipped if it was done with the same settings."""

import gc
import inspect
import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import spacy
from filelock import FileLock
from spacy.language import Language
from spacy.training import Example
from spacy.util import load_config

import spacy_disco
from spacy_disco import DiscoError
from spacy_disco.annotation import tree_to_doc
from spacy_disco.bundles.manifest import Manifest
from spacy_disco.bundles.saving import save_bundle
from spacy_disco.cli.terminal import note
from spacy_disco.files.claim import claim
from spacy_disco.files.guard import guard
from spacy_disco.files.writing import replacing, write_whole
from spacy_disco.loading import parser_of, use_gpu
from spacy_disco.models.shim import shim_of
from spacy_disco.parser.tasks.lemma import Lemma
from spacy_disco.senter.weights import SPLITTERS
from spacy_disco.training.german.teachers import check_teachers
from spacy_disco.training.settings import find_config

from . import card
from .data import english_lemmas, german, german_lemmas
from .data.corpus import split_trees, write_corpus
from .data.kinds import KINDS, dependencies
from .data.text import text_file
from .data.variants import VARIANTS
from .parsing import PARSER, bundle_pipeline, sentence_doc
from .recipe import SPLITS, Recipe, arguments, digest, read_recipe
from .scoring import all_scores, phrase_scores
from .work import Work, write_json

_MODEL = f"components.{PARSER}.model"


@dataclass(frozen=True)
class Options:
    encoder: str = ""
    settings: Mapping[str, Any] = field(default_factory=dict)
    """In place of the recipe's encoder, and overrides for its config. A student takes neither."""
    workers: int | None = None
    overwrite: bool = False


def make(work: Work, name: str, options: Options) -> Path:
    """Make the recipe's bundle, after those that it needs, and return its folder."""
    guard([work.source / "text", work.source / "treebanks"], [work.root])
    check_recipe(work, recipe := read_recipe(name))
    use_gpu(work.gpu_id)
    _Making(work, recipe, options).run()
    return work.bundle(name)


def check_recipe(work: Work, recipe: Recipe) -> None:
    """Find at the start what would otherwise stop it hours later."""
    for needed in recipe.needs:
        check_recipe(work, read_recipe(needed))
    for part in recipe.parts:
        given = {"work": work, "language": recipe.language, **arguments(part)}
        try:
            inspect.signature(KINDS[given.pop("kind")]).bind(**given)
        except (KeyError, TypeError) as error:
            raise DiscoError(f"{recipe.name}: the part {part} is wrong: {error}") from error
    if unknown := recipe.variants.keys() - VARIANTS.keys():
        raise DiscoError(f"{recipe.name}: {unknown.pop()} is none of {', '.join(VARIANTS)}")
    for text in (recipe.text, *(part.get("text", ()) for part in recipe.parts)):
        for name in text:
            text_file(work, name)
    if german.SOURCE in card.sources(recipe):
        check_teachers(german.TEACHERS)
        german_lemmas.dictionary()
    if english_lemmas.SOURCE in card.sources(recipe):
        english_lemmas.dictionary()


class _Making:
    def __init__(self, work: Work, recipe: Recipe, options: Options) -> None:
        self.work, self.recipe, self.options = work, recipe, options
        self.folder = work.folder / recipe.name
        self.corpus, self.bundle = self.folder / "corpus", work.bundle(recipe.name)
        self.done: dict[str, str] = {}

    def run(self) -> None:
        work, recipe = self.work, self.recipe
        for name in recipe.needs:
            self._wait_for(name)
            options = Options(self.options.encoder, self.options.settings, self.options.workers)
            if "scores" not in work.steps(name):
                _Making(work, read_recipe(name), options).run()
        steps = self._steps()
        with claim(self.folder):
            self.done = work.steps(recipe.name)
            is_another = self.done.get("begun") not in (None, steps["training"][1])
            if is_another and not self.options.overwrite:
                raise DiscoError(
                    f"{self.folder} holds a training of other data or settings; undo the change, "
                    f"or replace it with --vars.overwrite 1"
                )
            due = {step: own for step, own in steps.items() if self.done.get(step) != own[1]}
            self.done = {step: own for step, own in self.done.items() if step not in due}
            work.save_steps(recipe.name, self.done)
            for step, (action, settings) in due.items():
                note(f"{recipe.name}: {step}")
                action()
                self._mark(step, settings)
                gc.collect()

    def _mark(self, step: str, settings: str) -> None:
        self.done[step] = settings
        self.work.save_steps(self.recipe.name, self.done)

    def _wait_for(self, name: str) -> None:
        """Another process may be making it."""
        lock = self.work.folder / name / ".lock"
        if lock.parent.exists() and "scores" not in self.work.steps(name):
            note(f"{self.recipe.name} needs {name}. If another run is making that, this one waits.")
            with FileLock(lock):
                pass

    def _steps(self) -> dict[str, tuple[Callable[[], None], str]]:
        """Each with the digest of its settings, and of those of the steps before it."""
        recipe, fields = self.recipe, vars(self.recipe)
        needed = [self.work.steps(name)["training"] for name in recipe.needs]
        data = [fields[key] for key in ("languages", "variants", "text", *SPLITS)]
        corpus = digest(needed, data, recipe.has_own_phrases)
        training = digest(corpus, self._encoder, self._overrides, recipe.epochs, recipe.remixed)
        gap_cost = digest(training, recipe.gap_costs)
        bundle = digest(gap_cost, recipe.bits, recipe.parser, recipe.licence, card.sources(recipe))
        return {
            "corpus": (self._write_corpus, corpus),
            "training": (lambda: self._train(training), training),
            "gap cost": (self._choose_gap_cost, gap_cost),
            "bundle": (self._write_bundle, bundle),
            "scores": (self._score, digest(bundle, recipe.about, recipe.limits)),
        }

    @property
    def _encoder(self) -> str:
        return self.recipe.encoder and (self.options.encoder or self.recipe.encoder)

    @property
    def _overrides(self) -> dict[str, Any]:
        model = {"gap_cost": 0.0, **self.recipe.model}
        model |= {f"tok2vec.{key}": value for key, value in model.pop("tok2vec", {}).items()}
        own = {f"{_MODEL}.{key}": value for key, value in model.items()}
        return own if self.recipe.teacher else own | dict(self.options.settings)

    def _write_corpus(self) -> None:
        with replacing(self.corpus) as draft:
            write_corpus(self.work, self.recipe, draft)

    def _train(self, settings: str) -> None:
        recipe, overrides, output = self.recipe, self._overrides, self.folder / "training"
        self._mark("begun", settings)
        shared: dict[str, Any] = {"epochs": recipe.epochs, "gpu_id": self.work.gpu_id}
        shared |= {"overwrite": self.options.overwrite, "licence": recipe.licence}
        if recipe.teacher:
            config, text = self.folder / "student.cfg", self.corpus / "text.txt"
            write_whole([load_config(find_config(Path("fast")), overrides).to_bytes()], config)
            spacy_disco.distill(
                self._teacher(),
                [text],
                output,
                treebank=self.corpus,
                words=text.stat().st_size,  # More than it has, so all of it is labelled.
                avoid=[self.corpus / "held-out.txt"],
                config=config,
                workers=self.options.workers,
                remixed=self.work.scaled(recipe.remixed),
                **shared,
            )
            return
        if recipe.start:
            start = str(self.work.bundle(recipe.start))
            overrides[f"initialize.components.{PARSER}"] = {"start": start}
        shared |= {"language": recipe.language, "encoder": self._encoder, "overrides": overrides}
        spacy_disco.train("default", self.corpus, output, **shared)

    def _teacher(self) -> Path:
        """Its bundle as a saved pipeline of the student's language."""
        name = self.recipe.teacher
        folder = self.folder / f"teacher-{self.work.steps(name)['training']}"
        if not folder.exists():
            with replacing(folder) as draft:
                bundle_pipeline(self.work.bundle(name), self.recipe.language).to_disk(draft)
        return folder

    def _trained(self, gap_cost: float) -> Language:
        best = self.folder / "training" / "model-best"
        return spacy.load(best, config={f"{_MODEL}.gap_cost": float(gap_cost)})

    def _choose_gap_cost(self) -> None:
        """By the score that chooses a checkpoint. Of equals, the cost nearest to 0 is taken."""
        dev, trials = split_trees(self.work, self.recipe, "dev"), []
        for cost in sorted(self.recipe.gap_costs or [0], key=abs):
            scores = phrase_scores(self._trained(cost), dev)
            trials.append({"cost": cost, **{key: scores[key] or 0 for key in ("f1", "disco_f1")}})
        trials.sort(key=lambda trial: -(3 * trial["f1"] + trial["disco_f1"]))
        write_json(trials, self.folder / "gap-costs.json")

    def _write_bundle(self) -> None:
        recipe = self.recipe
        nlp = self._trained(json.loads((self.folder / "gap-costs.json").read_bytes())[0]["cost"])
        parser_of(nlp).calibrate(
            Example(sentence_doc(nlp, tree.words), tree_to_doc(tree, nlp.vocab))
            for tree in split_trees(self.work, recipe, "calibration")
        )
        if english_lemmas.SOURCE in card.sources(recipe):
            network = shim_of(parser_of(nlp).model)
            entries = list(english_lemmas.entries(dependencies(self.work, "en")))
            network.annotate("labels", Lemma.with_dictionary(network.spec["labels"], entries))
        keys = ("name", "licence", "credit", "url")
        sources = [{key: getattr(each, key) for key in keys} for each in card.sources(recipe)]
        about = {key: getattr(recipe, key) for key in ("languages", "parser", "licence", "bits")}
        about["splitter"] = SPLITTERS.get(recipe.language, "ud")
        with replacing(self.bundle) as draft:
            save_bundle(parser_of(nlp).model, draft, sources=sources, **about)
            if texts := card.licence_texts(self.work, recipe):
                write_whole([texts.encode()], draft / "LICENSE")

    def _score(self) -> None:
        """Of the bundle, so with its weights as they are stored."""
        nlp = bundle_pipeline(self.bundle, self.recipe.language)
        write_json(scores := all_scores(self.work, self.recipe, nlp), self.folder / "scores.json")
        text = card.model_card(self.recipe, Manifest.read(self.bundle), scores)
        write_whole([text.encode()], self.bundle / "README.md")

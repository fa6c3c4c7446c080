"""Fitting a config's schedule to the size of a corpus."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import spacy
from spacy.language import DEFAULT_CONFIG
from spacy.util import registry
from thinc.api import Config

from ..errors import DiscoError
from .corpus import Corpus

_EVALUATIONS = 5
_MIN_STEPS = 300


def plan_training(
    config: Config,
    corpus: Path,
    language: str,
    epochs: float = 0,
    given: Mapping[str, Any] | None = None,
) -> dict[str, Any]:
    """Overrides for training on the splits in the folder `corpus`. Those that are `given` stay.

    With 0 `epochs`, the config's number holds, and a tiny corpus gets more. The last step is one
    of those that are evaluated. A config with no number of epochs keeps its schedule.
    """
    given = given or {}
    overrides: dict[str, Any] = {
        "nlp.lang": language,
        "paths.train": str(corpus / "train.spacy"),
        "paths.dev": str(corpus / "dev.spacy"),
        **given,
    }
    for path in (overrides["paths.train"], overrides["paths.dev"]):
        if not Path(str(path)).exists():
            raise DiscoError(f"{path}: no such file or folder")
    training = config.interpolate()["training"]
    own_epochs = config.get("vars", {}).get("epochs")
    steps = given.get("training.max_steps")
    for name, number in (("vars.epochs", own_epochs), ("training.max_steps", steps)):
        if not isinstance(number, int | float | None):
            raise DiscoError(f"{name} must be a number, not {number!r}")
    if steps is None and (epochs or own_epochs):
        settings = training.get("batcher", DEFAULT_CONFIG["training"]["batcher"])
        batcher = registry.resolve({"batcher": settings})["batcher"]
        examples = Corpus(Path(str(overrides["paths.train"])))(spacy.blank(language))
        batches = sum(1 for _ in batcher(examples))
        wanted = epochs * batches if epochs else max(_MIN_STEPS, own_epochs * batches)
        steps = max(1, round(wanted / _EVALUATIONS)) * _EVALUATIONS
    if steps:
        overrides["training.max_steps"] = steps
        overrides["training.eval_frequency"] = max(1, steps // _EVALUATIONS)
        schedule = training.get("optimizer", {}).get("learn_rate")
        if isinstance(schedule, dict) and {"total_steps", "warmup_steps"} <= set(schedule):
            warmup = steps * schedule["warmup_steps"] // schedule["total_steps"]
            overrides["training.optimizer.learn_rate.total_steps"] = steps
            overrides["training.optimizer.learn_rate.warmup_steps"] = warmup
    return {**overrides, **given}

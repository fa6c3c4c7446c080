"""Fitting a config's schedule to the size of a corpus."""

from pathlib import Path
from typing import Any

import spacy
from spacy.util import registry
from thinc.api import Config

from .corpus import Corpus

_EVALUATIONS = 5
_MIN_STEPS = 300


def plan_training(config: Config, corpus: Path, language: str, epochs: float = 0) -> dict[str, Any]:
    """Overrides for training on the splits in the folder `corpus`.

    With 0 `epochs`, the config's number holds, and a tiny corpus gets more. The last step is one
    of those that are evaluated.
    """
    training = config.interpolate()["training"]
    batcher = registry.resolve({"batcher": training["batcher"]})["batcher"]
    batches = sum(1 for _ in batcher(Corpus(corpus / "train.spacy")(spacy.blank(language))))
    wanted = epochs * batches if epochs else max(_MIN_STEPS, config["vars"]["epochs"] * batches)
    steps = max(1, round(wanted / _EVALUATIONS)) * _EVALUATIONS
    overrides: dict[str, Any] = {
        "nlp.lang": language,
        "paths.train": str(corpus / "train.spacy"),
        "paths.dev": str(corpus / "dev.spacy"),
        "training.max_steps": steps,
        "training.eval_frequency": steps // _EVALUATIONS,
    }
    schedule = training["optimizer"]["learn_rate"]
    if isinstance(schedule, dict) and "total_steps" in schedule:
        warmup = steps * schedule["warmup_steps"] // schedule["total_steps"]
        overrides["training.optimizer.learn_rate.total_steps"] = steps
        overrides["training.optimizer.learn_rate.warmup_steps"] = warmup
    return overrides

"""spaCy's training loop, with a checkpoint from which an interrupted run goes on."""

import shutil
import sys
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any

import numpy
import torch
from spacy.language import Language
from spacy.schemas import ConfigSchemaTraining
from spacy.training import loop
from spacy.training.initialize import init_nlp
from spacy.util import fix_random_seed, registry, resolve_dot_names
from thinc.api import Config

from .checkpoint import Checkpoint


def train(config: Config, output: Path, gpu_id: int = -1) -> None:
    """Write `model-best` and `model-last` to `output`, as `spacy train` does."""
    checkpoint = Checkpoint(output / "checkpoint.safetensors", config)
    nlp = init_nlp(config, use_gpu=gpu_id)
    filled = nlp.config.interpolate()
    settings = registry.resolve(filled["training"], schema=ConfigSchemaTraining)
    if settings["seed"] is not None:
        fix_random_seed(settings["seed"])
    optimizer, frozen = settings["optimizer"], settings["frozen_components"]
    corpus, dev = resolve_dot_names(filled, [settings["train_corpus"], settings["dev_corpus"]])
    evaluate = loop.create_evaluation_callback(nlp, dev, settings["score_weights"])
    before_to_disk = loop.create_before_to_disk_callback(settings["before_to_disk"])
    done, scores = checkpoint.step, list(checkpoint.scores)

    # The steps that are done pass as empty batches with their old scores. That brings the
    # schedules, the order of the data and the choice of the best checkpoint to where they were.
    def batches() -> Iterator[tuple[int, Any]]:
        source = loop.create_train_batches(nlp, corpus, settings["batcher"], settings["max_epochs"])
        for step, (epoch, batch) in enumerate(source):
            if done is not None and step == done + 1:
                checkpoint.restore(nlp, optimizer)
            if step % settings["eval_frequency"] == 1 and settings["seed"] is not None:
                # After each checkpoint, dropout is the same whether the run was broken or not.
                torch.manual_seed(settings["seed"] + step)
                numpy.random.seed(settings["seed"] + step)
            yield epoch, batch if done is None or step > done else []

    evaluations = chain([(score, {}) for score in scores], iter(evaluate, None))
    steps = loop.train_while_improving(
        nlp,
        optimizer,
        batches(),
        evaluations.__next__,
        exclude=frozen,
        **{name: settings[name] for name in _LOOP_SETTINGS},
    )
    if done is not None:
        print(f"Going on after step {done:,}.", file=sys.stderr)
    with nlp.select_pipes(disable=frozen):
        log, finish_log = settings["logger"](nlp, sys.stdout, sys.stderr)

    def save(name: str) -> None:
        with nlp.use_params(optimizer.averages):
            _replace(before_to_disk(nlp), output / name)

    is_restored = done is None
    try:
        for _, info, is_best in steps:
            if done is not None and info["step"] <= done:
                continue
            is_restored = True
            if is_best is not None:
                with nlp.select_pipes(disable=frozen):
                    loop.update_meta(settings, nlp, info)
                if is_best:
                    save(loop.DIR_MODEL_BEST)
                scores.append(float(info["score"]))
                checkpoint.save(nlp, optimizer, info["step"], scores)
            log(None if is_best is None else info)
    finally:
        finish_log()
    if not is_restored:
        checkpoint.restore(nlp, optimizer)
    save(loop.DIR_MODEL_LAST)
    checkpoint.path.unlink(missing_ok=True)


_LOOP_SETTINGS = (
    "dropout",
    "accumulate_gradient",
    "patience",
    "max_steps",
    "eval_frequency",
    "annotating_components",
    "before_update",
)


def _replace(nlp: Language, folder: Path) -> None:
    """The old pipeline stays until the new one is whole."""
    draft = folder.with_name(f".{folder.name}")
    folder.parent.mkdir(parents=True, exist_ok=True)
    shutil.rmtree(draft, ignore_errors=True)
    nlp.to_disk(draft)
    shutil.rmtree(folder, ignore_errors=True)
    draft.rename(folder)

from pathlib import Path

import pytest
import spacy
from spacy.util import load_config

from spacy_disco import DiscoError, write
from spacy_disco.pipeline.component import DiscoComponent
from spacy_disco.training.loop import train

from .. import tiny
from ..examples import sample_trees

CONFIGS = Path(__file__).parents[2] / "configs"


class PowerCutError(Exception):
    pass


@pytest.mark.parametrize("name", ["cpu", "default"])
def test_a_resumed_training_ends_as_an_unbroken_one(
    name, tmp_path, monkeypatch, transformer_folder
):
    if name == "cpu":  # It goes on from step 4, between two evaluations, and the other from 3.
        monkeypatch.setattr("spacy_disco.training.loop._CHECKPOINT_STEPS", 2)
        monkeypatch.setattr("spacy_disco.training.loop._CHECKPOINT_SECONDS", 0)
    write(sample_trees()[:12], tmp_path / "data.spacy")
    overrides = {
        "paths.train": str(tmp_path / "data.spacy"),
        "paths.dev": str(tmp_path / "data.spacy"),
        "training.max_steps": 9,
        "training.eval_frequency": 3,
        "training.batcher.size": 30,
        "training.optimizer.use_averages": True,
        "training.optimizer.learn_rate.warmup_steps": 2,
    }
    if name == "default":
        overrides["vars.encoder"] = transformer_folder
    config = load_config(CONFIGS / f"{name}.cfg", overrides)
    train(config, tmp_path / "unbroken")

    update, steps = DiscoComponent.update, []

    def failing_update(self, *arguments, **options):
        steps.append(1)
        if len(steps) == 6:
            raise PowerCutError
        return update(self, *arguments, **options)

    monkeypatch.setattr(DiscoComponent, "update", failing_update)
    with pytest.raises(PowerCutError):
        train(config, tmp_path / "resumed")
    other = load_config(CONFIGS / f"{name}.cfg", {**overrides, "training.max_steps": 12})
    with pytest.raises(DiscoError, match="other settings"):
        train(other, tmp_path / "resumed")
    train(config, tmp_path / "resumed")

    assert len(steps) == 6 + (5 if name == "cpu" else 6)
    assert sorted(path.name for path in (tmp_path / "resumed").iterdir()) == [
        "model-best",
        "model-last",
    ]
    unbroken, resumed = (
        tiny.parse_words(spacy.load(tmp_path / run / "model-last"), tiny.TRAINED_ON)
        for run in ("unbroken", "resumed")
    )
    assert [tree.scores for tree in resumed] == [tree.scores for tree in unbroken]

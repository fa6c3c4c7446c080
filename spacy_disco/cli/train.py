"""`spacy-disco train`"""

from pathlib import Path
from typing import Annotated

import typer
from spacy.util import load_config

from ..errors import DiscoError
from .loading import GpuId, use_gpu
from .terminal import note


def train(
    config: Annotated[Path, typer.Argument(help="A config, such as configs/default.cfg.")],
    corpus: Annotated[Path, typer.Argument(help="A folder with train.spacy and dev.spacy.")],
    output: Annotated[Path, typer.Argument(help="The folder for model-best and model-last.")],
    language: Annotated[str, typer.Option(help="The treebank's language, such as de.")],
    encoder: Annotated[str, typer.Option(help="In place of the config's: a name or folder.")] = "",
    epochs: Annotated[float, typer.Option(min=0, help="In place of the config's number.")] = 0,
    gpu_id: GpuId = -1,
) -> None:
    """Train with a schedule that fits the corpus. Run it again to go on after an interruption."""
    from ..training import loop
    from ..training.planning import plan_training

    if not config.is_file():
        raise DiscoError(f"{config}: no such file")
    use_gpu(gpu_id)
    settings = load_config(config)
    overrides = plan_training(settings, corpus, language, epochs)
    if encoder and "encoder" in settings.get("vars", {}):
        overrides["vars.encoder"] = encoder
    note(f"Training for {overrides['training.max_steps']:,} steps.")
    loop.train(load_config(config, overrides), output, gpu_id)

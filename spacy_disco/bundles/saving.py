"""Making a bundle from a trained model."""

from pathlib import Path
from typing import Any

from ..models.parser import ParserModel
from ..models.shim import TRAINING_ONLY, shim_of
from .config import config_of
from .loading import ENCODER, NETWORK
from .manifest import Manifest
from .weights import write_bundle_weights

_OF_A_MACHINE = ("name", "precision", "cache_megabytes")
"""Settings that suit the machine that trained a parser, and are left out of its bundle."""


def save_bundle(model: ParserModel, folder: Path, bits: int | None = None, **about: Any) -> None:
    """Write what was trained. `about` has the manifest's `languages`, and any of its other fields.

    By default a fast parser's matrices get the 7 bits that its kernels compute with, and others 8.
    """
    config, encoder, network = config_of(model), shim_of(model.get_ref("tok2vec")), shim_of(model)
    fields: dict[str, Any] = {"encoder": None, "encoder_revision": None, "encoder_fingerprint": {}}
    if "name" in config["tok2vec"]:
        from ..parser.encoders.pretrained import cached_revision

        name = fields["encoder"] = about.get("encoder", config["tok2vec"]["name"])
        fields["encoder_revision"] = cached_revision(name)
        fields["encoder_fingerprint"] = encoder.module.pretrained.fingerprint()
        fields["spaces_first_word"] = encoder.module.pretrained.spaces_first_word
    else:
        fields |= encoder.spec
    for section in (config, config["tok2vec"]):
        for setting in _OF_A_MACHINE:
            section.pop(setting, None)
    trained = {
        name: each.detach().cpu().numpy() for name, each in encoder.trained_weights().items()
    }
    weights = {ENCODER + name: array for name, array in trained.items()} | {
        NETWORK + name: array
        for name, array in network.arrays.items()
        if not name.startswith(TRAINING_ONLY)
    }
    folder.mkdir(parents=True, exist_ok=True)
    write_bundle_weights(weights, folder, bits or (8 if fields["encoder"] else 7))
    Manifest(model=config, network=network.spec, **(fields | about)).write(folder)

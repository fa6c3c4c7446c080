"""What a bundle says of itself, in `manifest.json`."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..errors import ModelError

VERSION = 2
MANIFEST = "manifest.json"
WEIGHTS = "weights.safetensors"

Config = dict[str, Any]


@dataclass(frozen=True)
class Manifest:
    model: Config
    """The architecture and its settings, as in a config."""
    head: dict[str, Any]
    """The head's spec: its labels and its calibration."""
    encoder: str | None
    """The pretrained encoder that users fetch, at `encoder_revision` if the hub has that."""
    encoder_revision: str | None
    encoder_fingerprint: dict[str, list[float]]
    words: list[str] | None = None
    """Those of the table that a fast parser has in place of an encoder."""

    @staticmethod
    def read(folder: Path) -> "Manifest":
        path = folder / MANIFEST
        try:
            fields = dict(json.loads(path.read_bytes()))
            version = fields.pop("version")
            if version in (1, VERSION):
                return Manifest(**(_from_version_1(fields) if version == 1 else fields))
        except (ValueError, TypeError, KeyError) as error:
            raise ModelError(f"{path}: it is damaged ({error})") from error
        raise ModelError(
            f"{path} has version {version!r}, and this release of spacy_disco reads up to "
            f"version {VERSION}"
        )

    def write(self, folder: Path) -> None:
        text = json.dumps({"version": VERSION, **vars(self)}, ensure_ascii=False)
        (folder / MANIFEST).write_text(text + "\n", encoding="utf8")


def _from_version_1(fields: dict[str, Any]) -> dict[str, Any]:
    """It had the default sizes, and knew an encoder by one number."""
    model = {
        "@architectures": "spacy_disco.ReorderingParser.v1",
        "tok2vec": {"@architectures": "spacy_disco.TransformerEncoder.v1"},
    }
    fingerprint = {"table": [fields["encoder_fingerprint"]]}
    return {**fields, "model": model, "encoder_revision": None, "encoder_fingerprint": fingerprint}

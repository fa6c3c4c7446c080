"""`manifest.json`, which says all about a bundled parser."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..errors import ModelError
from ..files.versions import Record, Versions
from ..files.writing import write_whole

MANIFEST = "manifest.json"
DEFAULT_PARSER = "accurate"

Config = dict[str, Any]


@dataclass(frozen=True, kw_only=True)
class Manifest:
    languages: list[str]
    parser: str = DEFAULT_PARSER
    """What the components' setting `parser` calls it."""
    splitter: str | None = None
    """`disco_senter`'s weights: `NAME.safetensors`, in this folder or else among the package's."""
    licence: str = ""
    sources: list[dict[str, str]] = field(default_factory=list)
    """The `name`, `licence`, `credit` and `url` of each thing that the weights learned from."""
    model: Config
    """The architecture with its tasks and settings, as in a config."""
    encoder: str | None
    """The pretrained encoder that users fetch, at `encoder_revision` if the hub has that."""
    encoder_revision: str | None
    encoder_fingerprint: dict[str, list[float]]
    spaces_first_word: bool = False
    """Whether the encoder reads a sentence's first word with a space before it."""
    network: dict[str, Any]
    """The network's spec: its labels and its calibration."""
    words: list[str] | None = None
    pieces: list[str] = field(default_factory=list)
    """These two are of the table that a fast parser has in place of an encoder."""

    @staticmethod
    def read(folder: Path) -> "Manifest":
        path = folder / MANIFEST
        try:
            stored = {"folder": folder.name, **json.loads(path.read_bytes())}
            fields = dict(VERSIONS.upgrade(stored, path))
            del fields["version"], fields["folder"]
            return Manifest(**fields)
        except ModelError:
            raise
        except (ValueError, TypeError, KeyError) as error:
            raise ModelError(f"{path}: it is damaged ({error})") from error

    def write(self, folder: Path) -> None:
        """With a line for each field, so that a reader finds the short ones."""
        fields = {"version": VERSIONS.current, **vars(self)}.items()
        lines = [f' "{name}": {json.dumps(value, ensure_ascii=False)}' for name, value in fields]
        write_whole([("{\n" + ",\n".join(lines) + "\n}\n").encode()], folder / MANIFEST)


def _to_version_2(fields: Record) -> Record:
    """Version 1 had the default sizes, and knew an encoder by one number."""
    model = {
        "@architectures": "spacy_disco.ReorderingParser.v1",
        "tok2vec": {"@architectures": "spacy_disco.TransformerEncoder.v1"},
    }
    fingerprint = {"table": [fields["encoder_fingerprint"]]}
    return {**fields, "model": model, "encoder_revision": None, "encoder_fingerprint": fingerprint}


def _to_version_3(fields: Record) -> Record:
    """Version 2 had the language and the parser's name only in the name of its folder.

    Its encoders read every word with a space before it.
    """
    language, _, parser = fields["folder"].partition("-")
    named = {"languages": [language], "parser": parser or DEFAULT_PARSER, "network": fields["head"]}
    kept = {name: value for name, value in fields.items() if name != "head"}
    return kept | named | {"spaces_first_word": fields["encoder"] is not None}


VERSIONS = Versions("manifest", [_to_version_2, _to_version_3], ModelError)

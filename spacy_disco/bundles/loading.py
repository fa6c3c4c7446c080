"""The parsers that come with the package: heads and adapters over an encoder that is fetched."""

import json
import math
from pathlib import Path
from typing import Any, cast

import safetensors.torch
import torch

from ..decoding.analysis import Labels
from ..errors import ModelError
from ..models.encoder import LAYER_NAME, encoder_factory, load_encoder
from ..models.parser import ParserModel, head_shim
from ..models.shim import ModuleShim

VERSION = 1
BUNDLES = Path(__file__).parent
_MANIFEST = "manifest.json"
_WEIGHTS = "weights.safetensors"
_SIDE_TASKS = "side_tasks."
"""Parsing needs none of these weights. Training that goes on from a bundle starts them fresh."""
_RECIPES = {"de": "pcc", "en": "masc", "nl": "alpino"}


def bundled_languages() -> list[str]:
    return sorted(path.parent.name for path in BUNDLES.glob(f"*/{_MANIFEST}"))


def bundle_labels(language: str) -> Labels:
    return _manifest(language)["head"]["labels"] if language in bundled_languages() else {}


def takes_bundle(model: ParserModel) -> bool:
    """Only a model over our own encoder layer can. Whether the sizes fit shows on loading."""
    return model.get_ref("tok2vec").name == LAYER_NAME


def missing_bundle_message(language: str) -> str:
    recipe = f" . --vars.treebank {_RECIPES[language]}" if language in _RECIPES else ""
    return (
        f"there is no bundled parser for the language {language!r}, only for: "
        f"{', '.join(bundled_languages())}. Train one in a clone of spacy_disco with "
        f"`spacy project run train{recipe}`; docs/training.md has the recipes"
    )


def load_bundle(model: ParserModel, language: str) -> None:
    """The encoder is the one that the model names, or else the one that the bundle names."""
    if language not in bundled_languages():
        raise ModelError(missing_bundle_message(language))
    if not takes_bundle(model):
        raise ModelError("the bundled parsers need spacy_disco.TransformerEncoder.v1 as tok2vec")
    manifest = _manifest(language)
    tok2vec = model.get_ref("tok2vec")
    name = encoder_factory(tok2vec).name or manifest["encoder"]
    load_encoder(tok2vec, name)
    if not math.isclose(_fingerprint(model), manifest["encoder_fingerprint"], rel_tol=1e-3):
        raise ModelError(
            f"the bundled parser for {language!r} was trained over {manifest['encoder']}, "
            f"and {name!r} has other weights"
        )
    stored = safetensors.torch.load_file(BUNDLES / language / _WEIGHTS)
    head = head_shim(model).build(manifest["head"])
    for part, module in (("encoder", _encoder_shim(model).module), ("head", head)):
        for key, weight in module.named_parameters():
            if weight.requires_grad and not key.startswith(_SIDE_TASKS):
                source = stored.pop(f"{part}.{key}", None)
                if source is None or source.shape != weight.shape:
                    raise _misfit(language, key)
                weight.data.copy_(source)
    # A reorderer needs only a part of the head, but no layer of what it has may be left over.
    used = ("encoder.", *(f"head.{child}." for child, _ in head.named_children()))
    for key in stored:
        if key.startswith(used):
            raise _misfit(language, key)
    head_shim(model).set_module(head, manifest["head"].copy)


def save_bundle(model: ParserModel, folder: Path, encoder: str) -> None:
    """Write what was trained, in half precision. `encoder` is the name that users will fetch."""
    weights = {
        f"{part}.{key}": weight.detach().cpu().half().contiguous()
        for part, shim in (("encoder", _encoder_shim(model)), ("head", head_shim(model)))
        for key, weight in shim.trained_weights().items()
        if not key.startswith(_SIDE_TASKS)
    }
    manifest: dict[str, Any] = {
        "version": VERSION,
        "encoder": encoder,
        "encoder_fingerprint": _fingerprint(model),
        "head": head_shim(model).spec,
    }
    folder.mkdir(parents=True, exist_ok=True)
    (folder / _WEIGHTS).write_bytes(safetensors.torch.save(weights))
    (folder / _MANIFEST).write_text(json.dumps(manifest) + "\n", encoding="utf8")


def _manifest(language: str) -> dict[str, Any]:
    return json.loads((BUNDLES / language / _MANIFEST).read_text(encoding="utf8"))


def _encoder_shim(model: ParserModel) -> ModuleShim:
    return cast(ModuleShim, model.get_ref("tok2vec").shims[0])


def _fingerprint(model: ParserModel) -> float:
    """A number that tells encoders apart, and that rounding their weights hardly changes."""
    table = _encoder_shim(model).module.pretrained.transformer.get_input_embeddings().weight
    return float(table[:1000].detach().abs().sum(dtype=torch.float32))


def _misfit(language: str, key: str) -> ModelError:
    return ModelError(
        f"the bundled parser for {language!r} doesn't fit this model's settings (at {key}); "
        f"use the default sizes, or train the model"
    )

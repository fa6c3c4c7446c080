"""The parsers that come with the package: heads and adapters over an encoder that is fetched.

A bundle is a folder named by its language, as in `en`, or by that and a name, as in `en-small`.
"""

from pathlib import Path
from typing import Any, cast

import safetensors.torch
from torch import Tensor

from ..errors import ModelError
from ..models.encoder import encoder_factory, load_encoder
from ..models.parser import ParserModel, head_shim
from ..models.shim import ModuleShim, read_tensors
from .manifest import MANIFEST, WEIGHTS, Config, Manifest
from .settings import bundled_config

BUNDLES = Path(__file__).parent
DEFAULT_PARSER = "accurate"
_RECIPES = {"de": "pcc", "en": "masc", "nl": "alpino"}


def bundle_name(language: str, parser: str = DEFAULT_PARSER) -> str:
    return language if parser == DEFAULT_PARSER else f"{language}-{parser}"


def language_and_parser(name: str) -> tuple[str, str]:
    language, _, parser = name.partition("-")
    return language, parser or DEFAULT_PARSER


def bundle_names() -> list[str]:
    return sorted(path.parent.name for path in BUNDLES.glob(f"*/{MANIFEST}"))


def bundled_languages() -> list[str]:
    """Those that have a default parser."""
    return [name for name in bundle_names() if name == language_and_parser(name)[0]]


def missing_bundle_message(name: str) -> str:
    recipe = f" . --vars.treebank {_RECIPES[name]}" if name in _RECIPES else ""
    wanted = repr(name) if "-" in name else f"for the language {name!r}"
    return (
        f"there is no bundled parser {wanted}, only for: {', '.join(bundle_names())}. Train one "
        f"in a clone of spacy_disco with `spacy project run train{recipe}`; docs/training.md has "
        f"the recipes"
    )


def read_manifest(name: str) -> Manifest:
    if name not in bundle_names():
        raise ModelError(missing_bundle_message(name))
    return Manifest.read(BUNDLES / name)


def load_bundle(model: ParserModel, name: str) -> None:
    """Into a model that was built for it. The encoder is the model's, if that names one."""
    manifest = read_manifest(name)
    tok2vec = model.get_ref("tok2vec")
    own = encoder_factory(tok2vec).name
    load_encoder(tok2vec, own or manifest.encoder, None if own else manifest.encoder_revision)
    check_encoder(model, manifest, name)
    stored = read_tensors(BUNDLES / name / WEIGHTS)
    head = head_shim(model).build(manifest.head)
    for key, weight in weights_of(model, head).items():
        source = stored.pop(key, None)
        if source is None or source.shape != weight.shape:
            raise _misfit(name, key)
        weight.data.copy_(source)
    # A reorderer needs only a part of the head, but no layer of what it has may be left over.
    used = ("encoder.", *(f"head.{child}." for child, _ in head.named_children()))
    for key in stored:
        if key.startswith(used):
            raise _misfit(name, key)
    head_shim(model).set_module(head, manifest.head.copy)


def save_bundle(
    model: ParserModel, config: Config, folder: Path, encoder: str, revision: str | None = None
) -> None:
    """Write what was trained, in half precision. `encoder` is the name that users will fetch."""
    shim, head = _encoder_shim(model), head_shim(model)
    weights = weights_of(model, head.module)
    halves = {key: weight.detach().cpu().half().contiguous() for key, weight in weights.items()}
    fingerprint = shim.module.pretrained.fingerprint()
    folder.mkdir(parents=True, exist_ok=True)
    (folder / WEIGHTS).write_bytes(safetensors.torch.save(halves))
    Manifest(bundled_config(config), head.spec, encoder, revision, fingerprint).write(folder)


def check_encoder(model: ParserModel, manifest: Manifest, name: str) -> None:
    if place := _encoder_shim(model).module.pretrained.differs_from(manifest.encoder_fingerprint):
        given = encoder_factory(model.get_ref("tok2vec")).name or manifest.encoder
        raise ModelError(
            f"the bundled parser {name!r} was trained over {manifest.encoder}, "
            f"and {given!r} has other weights (at {place})"
        )


def weights_of(model: ParserModel, head: Any) -> dict[str, Tensor]:
    """Those that a bundle holds, by their names in it."""
    parts = {"encoder": _encoder_shim(model).trained_weights(), "head": head.parsing_weights()}
    return {f"{part}.{key}": weight for part in parts for key, weight in parts[part].items()}


def _encoder_shim(model: ParserModel) -> ModuleShim:
    return cast(ModuleShim, model.get_ref("tok2vec").shims[0])


def _misfit(name: str, key: str) -> ModelError:
    return ModelError(
        f"the bundled parser {name!r} doesn't fit this model's settings (at {key}); "
        f"use the default sizes, or train the model"
    )

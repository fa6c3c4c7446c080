"""The parsers that come with the package.

A bundle is a folder. One that is named by its language, as `en` is, has heads and adapters over an
encoder that is fetched. A fast parser such as `en-fast` is whole in its folder.
"""

from pathlib import Path
from typing import Any, cast

from torch import Tensor

from ..errors import ModelError
from ..models.encoder import encoder_factory, load_encoder
from ..models.parser import ParserModel, head_shim
from ..models.shim import ModuleShim
from .manifest import MANIFEST, Config, Manifest
from .settings import bundled_config
from .weights import read_rounded, write_weights

BUNDLES = Path(__file__).parent
DEFAULT_PARSER = "accurate"
FAST_PARSER = "fast"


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
    wanted = repr(name) if "-" in name else f"for the language {name!r}"
    return (
        f"there is no bundled parser {wanted}, only for: {', '.join(bundle_names())}. Train one "
        f"with `spacy-disco train`, or in a clone of spacy_disco with `spacy project run train`; "
        f"docs/training.md has the recipes"
    )


def read_manifest(name: str) -> Manifest:
    if name not in bundle_names():
        raise ModelError(missing_bundle_message(name))
    return Manifest.read(BUNDLES / name)


def load_bundle(model: ParserModel, name: str, manifest: Manifest) -> None:
    """Into a model that was built for it. The encoder is the model's, if that names one."""
    if manifest.encoder is None:
        _encoder_shim(model).create({"words": manifest.words})
    else:
        _load_encoder(model, name, manifest.encoder, manifest.encoder_revision)
        check_encoder(model, manifest, name)
    stored, steps = read_rounded(BUNDLES / name)
    head = head_shim(model).build(manifest.head)
    for key, weight in weights_of(model, head).items():
        source = stored.pop(key, None)
        if source is None or source.shape != weight.shape:
            raise _misfit(name, key)
        weight.data.copy_(source).mul_(steps.get(key, 1))
    # A reorderer needs only a part of the head, but no layer of what it has may be left over.
    used = ("encoder.", *(f"head.{child}." for child, _ in head.named_children()))
    for key in stored:
        if key.startswith(used):
            raise _misfit(name, key)
    head_shim(model).set_module(head, manifest.head.copy)


def _load_encoder(model: ParserModel, name: str, encoder: str, revision: str | None) -> None:
    tok2vec = model.get_ref("tok2vec")
    own = encoder_factory(tok2vec).name
    try:
        load_encoder(tok2vec, own or encoder, None if own else revision)
    except ModelError as error:
        fast = bundle_name(language_and_parser(name)[0], FAST_PARSER)
        if own or fast not in bundle_names():
            raise
        raise ModelError(
            f"{error}\nThe fast parser needs no download: --model {fast}, or "
            f'config={{"parser": "{FAST_PARSER}"}} in add_pipe.'
        ) from error


def save_bundle(
    model: ParserModel,
    config: Config,
    folder: Path,
    encoder: str | None,
    revision: str | None = None,
) -> None:
    """Write what was trained. `encoder` is the name that users will fetch, unless it has none."""
    shim, head = _encoder_shim(model), head_shim(model)
    folder.mkdir(parents=True, exist_ok=True)
    write_weights(weights_of(model, head.module), folder, in_bytes=encoder is None)
    fingerprint = {} if encoder is None else shim.module.pretrained.fingerprint()
    words = shim.spec["words"] if encoder is None else None
    Manifest(bundled_config(config), head.spec, encoder, revision, fingerprint, words).write(folder)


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

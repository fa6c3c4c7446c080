"""Where a component's model and weights come from: a bundle, a training, or a saved pipeline."""

import threading
import warnings
from collections.abc import Callable, Sequence
from functools import partial
from multiprocessing.context import get_spawning_popen
from pathlib import Path
from typing import Any, Self, SupportsIndex

from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.vocab import Vocab

from ..bundles import catalog, loading
from ..bundles.catalog import Bundle
from ..bundles.config import bundle_model, config_of, given_config, takes_bundle
from ..bundles.credit import Source, add_credit, bundle_sources
from ..bundles.manifest import DEFAULT_PARSER, Config
from ..errors import DiscoWarning, ModelError
from ..files.versions import Record, Versions
from ..models.encoder import LAYER_NAME, TransformerSettings, encoder_settings, set_precision
from ..models.parser import ParserModel
from ..models.shim import shim_of
from ..models.storage import load_model, save_model
from ..parser.decoding.analysis import Labels
from ..parser.settings import Settings
from .owner import Owner, calling_pipeline

_LOADING = threading.Lock()
_BUNDLED_MODEL = "bundled_model"
"""In `cfg`: the architecture and settings of the bundle that the weights come from."""


def _to_version_2(cfg: Record) -> Record:
    """Version 1 wrote nothing to the tokens. Its config had a value for every setting, so one that
    equals its default was not given by the user."""
    return {**cfg, "annotates": False, "config_has_defaults": True}


VERSIONS = Versions("saved component", [_to_version_2], ModelError)


class WeightedPipe(TrainablePipe):
    """A pipe that is its language's bundled parser, until it is trained or loaded."""

    def __init__(
        self,
        vocab: Vocab,
        model: ParserModel,
        name: str,
        language: str,
        parser: str,
        encoder: str | None,
        precision: str | None,
    ) -> None:
        self.vocab, self.name, self.owner = vocab, name, Owner()
        self.cfg: dict[str, Any] = {"version": VERSIONS.current}
        self.language, self.parser, self.precision = language, parser, precision
        self._configured, self._is_as_bundled = model, False
        tok2vec = model.get_ref("tok2vec")
        has_encoder = tok2vec.name == LAYER_NAME
        self._may_use_bundle = takes_bundle(model) and (
            encoder_settings(tok2vec).name is None if has_encoder else parser != DEFAULT_PARSER
        )
        self.bundle = catalog.find_bundle(language, parser) if self._may_use_bundle else None
        self._encoder = encoder
        if encoder is not None and has_encoder:
            encoder_settings(tok2vec).name = encoder_settings(tok2vec).given["name"] = encoder
        elif self._may_use_bundle and not self.bundle and "width" not in given_config(model):
            self._report_missing_bundle()
        self._use_model(self.bundle.manifest.model if self.bundle else None)

    def _report_missing_bundle(self) -> None:
        """A parser that some language has is no error yet, as weights may still be loaded."""
        message = catalog.missing_bundle_message(catalog.bundle_name(self.language, self.parser))
        known = {bundle.manifest.parser for bundle in catalog.all_bundles()}
        if self.parser not in {DEFAULT_PARSER, *known}:
            raise ModelError(message)
        warnings.warn(message, DiscoWarning, stacklevel=1)

    def __setattr__(self, key: str, value: Any) -> None:
        super().__setattr__(key, value)
        if key == "name" and (nlp := calling_pipeline()) is not None:
            self.owner = Owner(nlp)
            self._joined_pipeline(nlp)

    def _joined_pipeline(self, nlp: Language) -> None:
        self._update_config()

    def _use_model(self, bundled: Config | None) -> None:
        """Take a bundle's model, or else the configured one. Neither has weights yet."""
        self.cfg.pop(_BUNDLED_MODEL, None)
        model, self._is_as_bundled = self._configured, False
        if bundled is not None:
            given = given_config(model)
            if self.cfg.pop("config_has_defaults", False):
                given = _without_defaults(given, vars(Settings()))
                given["tok2vec"] = _without_defaults(given["tok2vec"], vars(TransformerSettings()))
            model, self.cfg[_BUNDLED_MODEL] = bundle_model(bundled, given, model), bundled
        if self._encoder is not None and model.get_ref("tok2vec").name != LAYER_NAME:
            raise ModelError(f"{self.name}: encoder is set, but this model has no pretrained one")
        if self.precision is not None:
            set_precision(model, self.precision)
        self.model = model
        self._update_config()

    def _update_config(self) -> None:
        """Make `nlp.config` name the model that runs."""
        nlp = self.owner.nlp
        if nlp is None or self.name not in nlp.component_names or not takes_bundle(self.model):
            return
        section, running = nlp.get_pipe_config(self.name), config_of(self.model)
        if section["encoder"] is not None:  # It stands in for the name.
            running["tok2vec"]["name"] = section["model"]["tok2vec"].get("name")
        section["model"] = _with_variables(running, section["model"])

    def load(self) -> None:
        """Load the bundled parser now, if it is needed, and not when the first Doc comes."""
        if self._may_use_bundle and not shim_of(self.model).is_built:
            with _LOADING:
                if not shim_of(self.model).is_built:
                    name = catalog.bundle_name(self.language, self.parser)
                    self._load_bundle(self.bundle or catalog.bundle_named(name))

    def _load_bundle(self, bundle: Bundle, labels: Labels | None = None) -> None:
        if self.cfg.get(_BUNDLED_MODEL) != bundle.manifest.model:
            self._use_model(bundle.manifest.model)
        loading.load_bundle(self.model, bundle, labels)
        self.cfg["sources"] = [list(source) for source in bundle_sources(bundle)]
        self._is_as_bundled = labels is None and bundle == self.bundle

    def to_bytes(self, *, exclude: Sequence[str] = ()) -> bytes:
        self._load_for_saving(exclude)
        return super().to_bytes(exclude=exclude)

    def to_disk(self, path: str | Path, *, exclude: Sequence[str] = ()) -> None:
        """Inside a pipeline's folder, it also writes there the terms of the bundle that it has."""
        self._load_for_saving(exclude)
        super().to_disk(path, exclude=[*exclude, "model"])
        if "model" not in exclude:
            save_model(self.model, Path(path))
            if Path(path).name == self.name and Path(path).with_name("meta.json").is_file():
                add_credit(Path(path).parent, [Source(*it) for it in self.cfg.get("sources", ())])

    def _load_for_saving(self, exclude: Sequence[str]) -> None:
        """A saved pipeline holds everything, even if it has not parsed anything yet."""
        if "model" not in exclude:
            self.load()

    def from_bytes(self, bytes_data: bytes, *, exclude: Sequence[str] = ()) -> Self:
        if self._read_settings(partial(super().from_bytes, bytes_data), exclude, self.name):
            super().from_bytes(bytes_data, exclude=["cfg", "vocab"])
        return self

    def from_disk(self, path: str | Path, *, exclude: Sequence[str] = ()) -> Self:
        if self._read_settings(partial(super().from_disk, path), exclude, path):
            load_model(self.model, Path(path))
        return self

    def _read_settings(
        self, read: Callable[..., object], exclude: Sequence[str], place: object
    ) -> bool:
        """Read all but the weights, and tell whether those are to follow."""
        if "model" in exclude:
            read(exclude=[*exclude, "cfg"])
            return False
        if "cfg" not in exclude:
            self.cfg = {"version": 1}  # That version stored no number.
        read(exclude=[*exclude, "model"])
        self.cfg = dict(VERSIONS.upgrade(self.cfg, place))
        self._use_model(self.cfg.get(_BUNDLED_MODEL))
        self.cfg.pop("config_has_defaults", None)
        return True

    def __reduce_ex__(self, protocol: SupportsIndex) -> Any:
        """A process that is being spawned maps the bundle's files itself, and gets no copy."""
        if not self._is_as_bundled or get_spawning_popen() is None:
            return super().__reduce_ex__(protocol)
        model = self.model
        self.model = bundle_model(config_of(model), given_config(model), model)
        try:
            return super().__reduce_ex__(protocol)
        finally:
            self.model = model


def _without_defaults(given: Config, defaults: Config) -> Config:
    return {name: value for name, value in given.items() if value != defaults.get(name, ...)}


def _with_variables(config: Config, written: Config) -> Config:
    """A setting that the user wrote as `${...}` stays so."""
    if config["@architectures"] != written["@architectures"]:
        return config
    kept = {name: value for name, value in written.items() if "${" in str(value)}
    if "tok2vec" in config and isinstance(written["tok2vec"], dict):
        kept["tok2vec"] = _with_variables(config["tok2vec"], written["tok2vec"])
    return config | kept

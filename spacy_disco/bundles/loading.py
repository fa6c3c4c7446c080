"""Putting a bundle's weights into a model, to parse with or to go on training.

An accurate parser has adapters and a network over an encoder that is fetched. A fast parser is
whole in its folder.
"""

from collections.abc import Hashable, Sequence
from typing import Any, cast

import numpy

from ..errors import ModelError
from ..models.encoder import encoder_settings, load_encoder
from ..models.method import TaskMethod
from ..models.parser import ParserModel, method_of
from ..models.shim import Arrays, require, shim_of
from ..parser.decoding.analysis import Labels, numbered
from ..parser.tasks import learned_tasks
from .catalog import FAST_PARSER, Bundle, bundle_name, find_bundle
from .config import config_of
from .weights import read_bundle_weights

ENCODER, NETWORK = "encoder.", "head."
"""How the names of each part's weights start."""


def load_bundle(model: ParserModel, bundle: Bundle, labels: Labels | None = None) -> None:
    """Into a model that `bundle_model` built.

    With `labels`, the network has those in place of the bundle's. A new label starts as the mean
    of the old ones, so it wins nowhere, and a layer that the bundle lacks starts fresh.
    """
    _check_sizes(model, bundle)
    if bundle.manifest.encoder:  # First, as a small deployment also lacks these weights.
        require("torch", "transformers")
    manifest, weights = bundle.manifest, read_bundle_weights(bundle.folder)
    of_encoder, of_network = (
        {name.removeprefix(part): weights[name] for name in weights if name.startswith(part)}
        for part in (ENCODER, NETWORK)
    )
    if manifest.encoder is None:
        spec = {"words": manifest.words, "pieces": manifest.pieces}
        shim_of(model.get_ref("tok2vec")).set_arrays(spec, of_encoder)
    else:
        _load_adapters(model, bundle, of_encoder)
    if labels is None:
        shim_of(model).set_arrays(manifest.network, of_network)
    else:
        shim_of(model).create({**manifest.network, "labels": labels})
        old, new = (_label_rows(model, each) for each in (manifest.network["labels"], labels))
        for name, weight in shim_of(model).trained_weights().items():
            if name in of_network:
                source, layer = numpy.asarray(of_network[name]), name.rpartition(".")[0]
                if layer in new:
                    source = _relabelled(source, old[layer], new[layer])
                weight.data.copy_(weight.new_tensor(source))


def _check_sizes(model: ParserModel, bundle: Bundle) -> None:
    own, bundled = config_of(model), bundle.manifest.model
    for ours, theirs in ((own, bundled), (own["tok2vec"], bundled["tok2vec"])):
        for name, size in theirs.items():
            if name.endswith(("width", "depth", "mixed_layers")) and ours[name] != size:
                if ours[name] == 0 and name in ("span_width", "node_width"):
                    continue
                raise ModelError(
                    f"the bundled parser {bundle.name!r} doesn't fit this model's settings: its "
                    f"{name} is {size}, not {ours[name]}; leave that out, or train a fresh model"
                )


def _load_adapters(model: ParserModel, bundle: Bundle, weights: Arrays) -> None:
    tok2vec, manifest = model.get_ref("tok2vec"), bundle.manifest
    name = encoder_settings(tok2vec).name or str(manifest.encoder)
    revision = manifest.encoder_revision if name == manifest.encoder else None
    try:
        load_encoder(tok2vec, name, revision, manifest.spaces_first_word)
    except ModelError as error:
        language, *others = manifest.languages
        if name != manifest.encoder or others or not find_bundle(language, FAST_PARSER):
            raise
        raise ModelError(
            f"{error}\nThe fast parser needs no download: --model "
            f'{bundle_name(language, FAST_PARSER)}, or config={{"parser": "{FAST_PARSER}"}} in '
            f"add_pipe."
        ) from error
    encoder = shim_of(tok2vec).module
    if place := encoder.pretrained.differs_from(manifest.encoder_fingerprint):
        raise ModelError(
            f"the bundled parser {bundle.name!r} was trained over {manifest.encoder}, "
            f"and {name!r} has other weights (at {place})"
        )
    encoder.take_trained({key: numpy.asarray(weight) for key, weight in weights.items()})


def new_label_rows(model: ParserModel, bundle: Bundle) -> dict[str, list[int]]:
    """For each of the model's layers, the rows of the labels that the bundle lacks."""
    old = _label_rows(model, bundle.manifest.network["labels"])
    return {
        layer: [row for row, label in enumerate(labels) if label not in old[layer]]
        for layer, labels in _label_rows(model, shim_of(model).spec["labels"]).items()
        if layer in old
    }


def _label_rows(model: ParserModel, labels: Labels) -> dict[str, Sequence[Hashable]]:
    tasks = learned_tasks(cast(TaskMethod, method_of(model)).settings, labels)
    return {layer: rows for task in tasks for layer, rows in task.label_rows().items()}


def _relabelled(weight: Any, old: Sequence[Hashable], new: Sequence[Hashable]) -> Any:
    rows, mean = numbered(old), weight.mean(axis=0)
    return numpy.stack([weight[rows[label]] if label in rows else mean for label in new])

"""Word vectors from a pretrained transformer with low-rank adapters."""

import re
from collections.abc import Mapping, Sequence
from operator import ge
from typing import Any

import numpy
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from transformers.activations import GELUActivation

from ...errors import ModelError, check_choice
from ..layers.tensors import to_tensor
from ..settings import PRECISIONS
from .frozen_cache import FrozenCache
from .linear import ADAPTER_SCALE, EncoderLinear
from .packing import Layout, embed, is_packed, layers_of, run_layers, run_padded
from .precision import autocast, choose_dtype
from .pretrained import Pretrained
from .wordpieces import Pieces

_LAYER_NUMBER = re.compile(r"\.(\d+)\.")


class WordEncoder(nn.Module):
    """Gives each word the vectors of its first and last wordpiece, side by side.

    The lowest `frozen_layers` layers are not trained, and with `None` no layer is. Above them, each
    linear layer gets an adapter of `adapter_rank`, or with rank 0 is trained whole. The output is
    a learned mix of the last `mixed_layers` layers. Training keeps up to `cache_megabytes` of the
    frozen layers' output.
    """

    def __init__(
        self,
        pretrained: Pretrained,
        adapter_rank: int,
        frozen_layers: int | None,
        precision: str,
        mixed_layers: int = 1,
        cache_megabytes: int = 0,
    ) -> None:
        super().__init__()
        self.pretrained = pretrained
        self.cutter = pretrained.piece_cutter()
        check_choice("precision", precision, PRECISIONS)
        self.precision = precision
        self.transformer: Any = pretrained.transformer
        self.width = 2 * int(self.transformer.config.hidden_size)
        depth = self.transformer.config.num_hidden_layers
        # However shallow the encoder, its top layer is trained.
        frozen = depth if frozen_layers is None else min(frozen_layers, depth - 1)
        self.linears = _adapt(self.transformer, adapter_rank, frozen, frozen_layers == 0)
        self.mixed_layers = min(mixed_layers, depth)
        self.mix = nn.Parameter(torch.zeros(self.mixed_layers)) if self.mixed_layers > 1 else None
        self.cached_layers = min(frozen, depth - self.mixed_layers + 1) if cache_megabytes else 0
        self.cache_megabytes = cache_megabytes
        self._prepared_for: tuple[torch.device, torch.dtype] | None = None
        self._cache = FrozenCache(cache_megabytes)
        self.register_load_state_dict_post_hook(_forget_copies)

    def forward(self, sentences: Sequence[Sequence[str]]) -> Tensor:
        """-> (words of all sentences, width), in float32"""
        device = next(self.parameters()).device
        pieces = self.cutter(sentences)
        if not pieces.ids:
            return torch.zeros(0, self.width, device=device, requires_grad=self.training)
        dtype = choose_dtype(self.precision, device, self.training)
        if self._prepared_for != (device, dtype):
            for linear in self.linears:
                linear.compute_in(dtype)
            self._prepared_for = (device, dtype)
            _reuse_freed_memory()
        with autocast(dtype, device, self.training):
            layers = self._last_layers(pieces, device)
        states = layers[0]
        if self.mix is not None:
            mixed = torch.stack([layer.float() for layer in layers])
            states = torch.einsum("l,lpw->pw", self.mix.softmax(0), mixed)
        ends = to_tensor(numpy.array([pieces.firsts, pieces.lasts]), device).T
        return states.index_select(0, ends.flatten()).view(-1, self.width).float()

    @torch.no_grad()
    def take_trained(self, weights: Mapping[str, NDArray[Any]]) -> None:
        """Take another encoder's adapters and mix, so that this one gives the same vectors.

        An adapter of a higher rank keeps the rest of its fresh weights, which add nothing yet. A
        layer that has none gets the other's added to its own weight.
        """
        own = dict(self.named_parameters())
        for name, array in weights.items():
            layer, _, kind = name.rpartition(".")
            if name in own and all(map(ge, own[name].shape, array.shape)):
                own[name][tuple(map(slice, array.shape))] = own[name].new_tensor(array)
            elif name in own or kind not in ("up", "down"):
                raise ModelError(f"the encoder's {name} is smaller than the bundle's, or missing")
            elif kind == "up":
                weight = own[f"{layer}.weight"]
                added = weight.new_tensor(array @ weights[f"{layer}.down"])
                weight.data = weight.add(added, alpha=ADAPTER_SCALE)

    def forget_copies(self) -> None:
        self._prepared_for = None
        self._cache = FrozenCache(self.cache_megabytes)

    def _last_layers(self, pieces: Pieces, device: torch.device) -> list[Tensor]:
        """-> (pieces, hidden size) for each of the mixed layers"""
        layout = Layout.of(pieces.lengths, device)
        if not is_packed(self.transformer.config):
            return run_padded(self.transformer, pieces.ids, layout, self.mixed_layers)
        layers = layers_of(self.transformer)
        layout, cached = layout.rounded(), self.cached_layers if self.training else 0

        def run_frozen(ids: list[int], lengths: list[int]) -> Tensor:
            part = Layout.of(lengths, device).rounded()
            states = run_layers(layers[:cached], embed(self.transformer, ids, part), part, 1)[0]
            return states[: len(ids)]

        if cached:
            states = self._cache.get(pieces.ids, pieces.lengths, run_frozen).to(device).float()
            states = layout.pack(layout.pad(states))  # To the rounded length.
        else:
            states = embed(self.transformer, pieces.ids, layout)
        return run_layers(layers[cached:], states, layout, self.mixed_layers)


class _GeluInPlace(nn.Module):
    """Its input is a layer's largest tensor, and a second one would push it out of the cache."""

    def forward(self, input: Tensor) -> Tensor:
        return nn.functional.gelu(input) if input.requires_grad else torch.ops.aten.gelu_(input)


def _reuse_freed_memory() -> None:
    """Else Linux's allocator returns each layer's memory to the system, and asks for it again.

    It keeps twice the size of the largest block that has been freed, if that was under 32 MB. So
    this frees such a block, which was never written to.
    """
    numpy.empty(31 << 20, numpy.uint8)


def _forget_copies(encoder: WordEncoder, keys: object) -> None:
    encoder.forget_copies()


def _adapt(transformer: Any, rank: int, frozen: int, with_embeddings: bool) -> list[EncoderLinear]:
    """Choose what is trained, and put our layers in the place of the transformer's."""

    def is_trained(name: str) -> bool:
        layer = _LAYER_NUMBER.search(f".{name}.")
        return layer is not None and int(layer[1]) >= frozen

    for name, weight in transformer.named_parameters():
        weight.requires_grad_(rank == 0 and (with_embeddings or is_trained(name)))
    linears = []
    for name, module in list(transformer.named_modules()):
        if type(module) is nn.Linear:
            linears.append(EncoderLinear(module, rank if is_trained(name) else 0))
            transformer.set_submodule(name, linears[-1])
        elif type(module) is GELUActivation and is_packed(transformer.config):
            transformer.set_submodule(name, _GeluInPlace())
    if rank and not any(linear.has_adapter for linear in linears):
        raise ModelError("this encoder has no linear layers for adapters; set adapter_rank to 0")
    return linears

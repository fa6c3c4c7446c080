"""Word vectors from a pretrained transformer with low-rank adapters."""

import copy
import re
from collections.abc import Sequence
from typing import Any

import torch
from peft import LoraConfig, get_peft_model
from peft.tuners.lora import LoraLayer
from torch import Tensor, nn

from ..errors import ModelError
from .packing import Layout, run_transformer
from .precision import choose_dtype
from .pretrained import Pretrained

_LAYER_NUMBER = re.compile(r"\.(\d+)\.")


class WordEncoder(nn.Module):
    """Gives each word the vectors of its first and last wordpiece, side by side.

    The lowest `frozen_layers` layers are not trained, and with `None` no layer is. Above them, each
    linear layer gets an adapter of `adapter_rank`, or with rank 0 is trained whole. The output is
    a learned mix of the last `mixed_layers` layers.
    """

    def __init__(
        self,
        pretrained: Pretrained,
        adapter_rank: int,
        frozen_layers: int | None,
        precision: str,
        mixed_layers: int = 1,
    ) -> None:
        super().__init__()
        self.pretrained = pretrained
        self.cutter = pretrained.piece_cutter()
        self.precision = precision
        self.width = 2 * int(pretrained.transformer.config.hidden_size)
        self.transformer: Any = _make_trainable(pretrained.transformer, adapter_rank, frozen_layers)
        self.mixed_layers = min(mixed_layers, pretrained.transformer.config.num_hidden_layers)
        self.mix = nn.Parameter(torch.zeros(self.mixed_layers)) if self.mixed_layers > 1 else None
        self._merged: dict[tuple[torch.device, torch.dtype], Any] = {}
        self.register_load_state_dict_post_hook(_forget_merged)

    def forward(self, sentences: Sequence[Sequence[str]]) -> Tensor:
        """-> (words of all sentences, width), in float32"""
        device = next(self.parameters()).device
        pieces = self.cutter(sentences)
        if not pieces.ids:
            return torch.zeros(0, self.width, device=device, requires_grad=self.training)
        dtype = choose_dtype(self.precision, device)
        transformer = self.transformer if self.training else self._merged_copy(device, dtype)
        ids = torch.tensor(pieces.ids, device=device)
        layout = Layout.of(pieces.lengths, device)
        with torch.autocast(device.type, torch.bfloat16, enabled=dtype == torch.bfloat16):
            layers = run_transformer(transformer, ids, layout, self.mixed_layers)
        states = layers[0]
        if self.mix is not None:
            states = torch.einsum("l,lpw->pw", self.mix.softmax(0), torch.stack(layers).float())
        ends = torch.tensor([pieces.firsts, pieces.lasts], device=device).T
        return states.index_select(0, ends.flatten()).view(-1, self.width).float()

    def weights_changed(self) -> None:
        self._merged.clear()

    def _merged_copy(self, device: torch.device, dtype: torch.dtype) -> Any:
        """A copy for parsing, with the adapters merged in. It shares all unchanged weights."""
        if (device, dtype) not in self._merged:
            shared = {
                id(weight): nn.Parameter(weight.data, requires_grad=False)
                for weight in self.transformer.parameters()
            }
            merged = copy.deepcopy(self.transformer, shared)
            if hasattr(merged, "merge_and_unload"):
                for module in merged.modules():
                    if isinstance(module, LoraLayer):  # Merging writes into this weight.
                        weight = module.get_base_layer().weight
                        weight.data = weight.data.clone()
                merged = merged.merge_and_unload()
            for module in merged.modules():
                if isinstance(module, nn.Linear):
                    module.to(dtype)
            self._merged = {(device, dtype): merged.eval()}
        return self._merged[device, dtype]


def _forget_merged(encoder: WordEncoder, keys: object) -> None:
    encoder.weights_changed()


def _make_trainable(transformer: Any, adapter_rank: int, frozen_layers: int | None) -> Any:
    if frozen_layers is None:
        return transformer.requires_grad_(False)
    # However shallow the encoder, its top layer is trained.
    lowest = min(frozen_layers, transformer.config.num_hidden_layers - 1)

    def is_trained(name: str) -> bool:
        layer = _LAYER_NUMBER.search(f".{name}.")
        return layer is not None and int(layer[1]) >= lowest

    if adapter_rank == 0:
        for name, weight in transformer.named_parameters():
            weight.requires_grad_(is_trained(name) or not frozen_layers)
        return transformer
    targets = [
        name
        for name, module in transformer.named_modules()
        if isinstance(module, nn.Linear) and is_trained(name)
    ]
    if not targets:
        raise ModelError("this encoder has no linear layers for adapters; set adapter_rank to 0")
    config = LoraConfig(r=adapter_rank, lora_alpha=2 * adapter_rank, target_modules=targets)
    return get_peft_model(transformer, config)

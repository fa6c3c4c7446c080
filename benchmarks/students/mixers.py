"""What could stand in place of each of a fast parser's BiLSTMs, with as many products."""

import torch
from torch import Tensor, nn

from spacy_disco.networks.layers import BiLSTM, length_mask

_HEADS = 8
_FARTHEST = 16


class Convolutions(nn.Module):
    """Two convolutions over three words, of which the second skips some."""

    def __init__(self, width: int, stride: int) -> None:
        super().__init__()
        self.strides = 1, stride
        self.norms = nn.ModuleList(nn.LayerNorm(width) for _ in self.strides)
        self.layers = nn.ModuleList(nn.Linear(3 * width, width) for _ in self.strides)

    def forward(self, vectors: Tensor, lengths: Tensor) -> list[Tensor]:
        size, added = vectors.shape[1], torch.zeros_like(vectors)
        is_word = length_mask(lengths, size)[..., None]
        for stride, norm, layer in zip(self.strides, self.norms, self.layers, strict=True):
            padded = nn.functional.pad(norm(vectors + added) * is_word, (0, 0, stride, stride))
            windows = [padded[:, start : start + size] for start in (0, stride, 2 * stride)]
            added = added + nn.functional.gelu(layer(torch.cat(windows, dim=2)))
        return [added]


class Attention(nn.Module):
    """A transformer's layer, with a bias for each distance in place of positions."""

    def __init__(self, width: int, stride: int) -> None:
        super().__init__()
        self.norms = nn.ModuleList(nn.LayerNorm(width) for _ in range(2))
        self.roles, self.mix = nn.Linear(width, 3 * width), nn.Linear(width, width)
        self.up, self.down = nn.Linear(width, width), nn.Linear(width, width)
        # Each head starts out looking at one near word, more or less sharply.
        offsets = torch.arange(-_FARTHEST, _FARTHEST + 1) - torch.tensor([-1, 1] * 4)[:, None]
        sharpness = torch.tensor([3, 1, 0.3, 0.1]).repeat_interleave(2)[:, None]
        self.distances = nn.Parameter(-offsets.abs() * sharpness)

    def forward(self, vectors: Tensor, lengths: Tensor) -> list[Tensor]:
        places = torch.arange(vectors.shape[1], device=vectors.device)
        bias = self.distances[
            :, (places - places[:, None]).clamp(-_FARTHEST, _FARTHEST) + _FARTHEST
        ]
        bias = bias.masked_fill(~length_mask(lengths, len(places))[:, None, None], -1e4)
        roles = self.roles(self.norms[0](vectors)).unflatten(2, (3, _HEADS, -1))
        queries, keys, values = roles.permute(2, 0, 3, 1, 4)
        weights = (queries @ keys.mT * queries.shape[3] ** -0.5 + bias).softmax(dim=3)
        added = self.mix((weights @ values).transpose(1, 2).flatten(2))
        return [added + self.down(self.up(self.norms[1](vectors + added)).relu())]


def replace_lstms(head: nn.Module, kind: type[Convolutions | Attention]) -> None:
    names = [name for name, module in head.named_modules() if isinstance(module, BiLSTM)]
    for number, name in enumerate(names):
        width = head.get_submodule(f"{name}.rightward").input_size
        head.set_submodule(name, kind(int(width), 2 ** (1 + number % 3)))  # type: ignore[arg-type]

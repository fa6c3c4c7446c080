"""A fast parser's modules with their optimizers, and one step of learning."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy
import torch
from spacy.util import minibatch
from torch import Tensor, nn

from ...models.parser import ParserModel, head_shim
from ...models.word_table import table_shim
from ...networks.head import lengths_of
from ...networks.layers import length_mask
from .lessons import Lesson
from .muon import Muon

_WARMUP = 0.02
_DECAY = 0.6
"""The share of the training over which the rates fall to nothing."""
_TYPICAL_WORDS = 2000


@dataclass(frozen=True)
class Recipe:
    rate: float = 0.008
    table_rate: float = 0.012
    weight_decay: float = 0.05
    batches_of_a_step: int = 2
    state_weight: float = 4.0
    """Of the squared distance from the teacher's states, beside the loss on trees."""
    uses_muon: bool = True


class Student:
    """It trains in torch alone: the table's gradient stays sparse, and no Doc is made."""

    def __init__(self, model: ParserModel, teacher_width: int, recipe: Recipe) -> None:
        self.shims = table_shim(model.get_ref("tok2vec")), head_shim(model)
        self.table, self.head = (shim.module for shim in self.shims)
        self.device, self.recipe = self.shims[1].device, recipe
        width = self.head.context.norm.normalized_shape[0]
        self.imitation = nn.Linear(width, max(1, teacher_width), device=self.device)
        self.modules = nn.ModuleList([self.table, self.head, self.imitation])
        self.dense = [*self.head.parameters(), *self.imitation.parameters()]
        self.optimizers = self._optimizers()

    def _optimizers(self) -> list[tuple[torch.optim.Optimizer, float]]:
        """Muon for the inner layers' matrices, and Adam for the rest."""
        recipe = self.recipe
        inner = {
            weight: None
            for name, weight in self.head.named_parameters()
            if weight.ndim == 2 and min(weight.shape) >= 32 and recipe.uses_muon
            if not any(part in name for part in ("output", "functions", "labels", "ways"))
        }
        rest = [weight for weight in self.dense if weight not in inner]
        optimizers: list[tuple[torch.optim.Optimizer, float]] = [
            (torch.optim.SparseAdam([self.table.table], betas=(0.9, 0.995)), recipe.table_rate),
            (torch.optim.AdamW(rest, betas=(0.9, 0.98), weight_decay=0, fused=True), recipe.rate),
        ]
        if inner:
            optimizers.append((Muon(list(inner), recipe.weight_decay), recipe.rate))
        return optimizers

    def learn(self, batches: Sequence[Sequence[Lesson]], start: float, end: float) -> float:
        """These take the training from one share of it to another. Returns the loss of a word."""
        steps = list(minibatch(batches, self.recipe.batches_of_a_step))
        total = torch.zeros((), device=self.device)
        self.modules.train()
        self.table.has_sparse_gradient = True
        for number, step in enumerate(steps):
            progress = start + (end - start) * (number + 0.5) / len(steps)
            for batch in step:
                loss = self._loss(batch)
                (loss / _TYPICAL_WORDS).backward()
                total += loss.detach()
            nn.utils.clip_grad_norm_(self.dense, 1.0, foreach=True)
            for optimizer, rate in self.optimizers:
                share = min(1, progress / _WARMUP, (1 - progress) / _DECAY)
                optimizer.param_groups[0]["lr"] = rate * share
                with self.head.mixed_precision(self.device):
                    optimizer.step()
                optimizer.zero_grad()
        self.table.has_sparse_gradient = False
        self.head.weights_changed()
        return float(total) / max(1, sum(len(each.tree) for batch in batches for each in batch))

    def _loss(self, batch: Sequence[Lesson]) -> Tensor:
        trees = [lesson.tree for lesson in batch]
        lengths = lengths_of(trees, self.device)
        is_word = length_mask(lengths, max(map(len, trees)))
        words = self.table([tree.words for tree in trees])
        vectors = words.new_zeros(*is_word.shape, words.shape[1]).index_put((is_word,), words)
        with self.head.mixed_precision(self.device):
            states = self.head.context(vectors, lengths)
            loss: Tensor = self.head.loss_of_states(states, lengths, trees)
            known = [lesson.states for lesson in batch if lesson.states is not None]
            if known and self.recipe.state_weight:
                has_states = [lesson.states is not None for lesson in batch]
                rows = is_word & torch.tensor(has_states, device=self.device)[:, None]
                own = states.flatten(0, 1).index_select(0, rows.flatten().nonzero()[:, 0])
                wanted = torch.from_numpy(numpy.concatenate(known)).to(self.device).float()
                distance = nn.functional.mse_loss(self.imitation(own), wanted, reduction="sum")
                loss = loss + self.recipe.state_weight * distance / wanted.shape[1]
        return loss

    def state_dict(self) -> dict[str, Any]:
        optimizers = [optimizer.state_dict() for optimizer, _ in self.optimizers]
        return {"weights": self.modules.state_dict(), "optimizers": optimizers}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        self.modules.load_state_dict(state["weights"])
        for (optimizer, _), own in zip(self.optimizers, state["optimizers"], strict=True):
            optimizer.load_state_dict(own)
        self.head.weights_changed()

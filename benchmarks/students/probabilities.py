"""A student that also has the teacher's probabilities as targets."""

from typing import Any

import torch
from torch import Tensor

from spacy_disco.networks.head import to_tensor
from spacy_disco.training.distilling.student import Batch, Student


def add_probabilities(student: Student, teacher: Any) -> None:
    """Of each action, and of each span's being a phrase. `teacher` is a head."""
    plain, head = student._loss, student.head
    seen: dict[str, Any] = {}
    head.actions.register_forward_hook(lambda module, inputs, output: seen.update(actions=output))
    scores = head.spans.scores

    def noting_spans(*arguments: Tensor) -> Any:
        seen["spans"] = found = scores(*arguments)
        return found

    def loss(batch: Batch) -> Tensor:
        total = plain(batch)
        if batch.states is None:
            return total
        arrays = batch.lengths, batch.targets["spans"].orders, batch.taught, batch.states
        lengths, orders, taught, known = (to_tensor(array, student.device) for array in arrays)
        states = known.new_zeros(orders.numel(), known.shape[1]).index_copy(0, taught, known)
        states = states.float().unflatten(0, orders.shape)
        with torch.no_grad():
            actions = teacher.actions(states, lengths).exp()
            logits, spans = teacher.spans(states, lengths, orders)
        of_words = -(actions * seen["actions"]).sum(dim=(1, 3, 4))
        of_spans = torch.nn.functional.binary_cross_entropy_with_logits(
            seen["spans"].all_odds, 1 - logits.softmax(dim=1)[:, 0], reduction="none"
        )
        is_taught = torch.isin(spans[:, 0], taught // orders.shape[1])
        return total + of_words.take(taught).sum() + of_spans[is_taught].sum()

    head.spans.scores = noting_spans
    student._loss = loss  # type: ignore[method-assign]

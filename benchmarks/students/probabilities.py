"""A student that also has the teacher's probabilities as targets."""

from collections.abc import Sequence
from typing import Any

import numpy
import torch
from torch import Tensor

from spacy_disco.networks.head import lengths_of, pad_integers
from spacy_disco.networks.layers import length_mask
from spacy_disco.training.distilling.lessons import Lesson
from spacy_disco.training.distilling.student import Student


def add_probabilities(student: Student, teacher: Any) -> None:
    """Of each action, and of each span's being a phrase. `teacher` is a head."""
    plain, head = student._loss, student.head
    seen: dict[str, Any] = {}
    head.actions.register_forward_hook(lambda module, inputs, output: seen.update(actions=output))
    scores = head.spans.scores

    def noting_spans(*arguments: Tensor) -> Any:
        seen["spans"] = found = scores(*arguments)
        return found

    def loss(batch: Sequence[Lesson]) -> Tensor:
        total = plain(batch)
        trees = [lesson.tree for lesson in batch]
        lengths = lengths_of(trees, student.device)
        is_word = length_mask(lengths, int(lengths.max()))
        is_taught = torch.tensor([lesson.states is not None for lesson in batch])
        states = torch.zeros(*is_word.shape, teacher.context.norm.normalized_shape[0])
        for row, lesson in enumerate(batch):
            if lesson.states is not None:
                states[row, : len(lesson.tree)] = torch.from_numpy(numpy.array(lesson.states))
        with torch.no_grad():
            actions = teacher.actions(states, lengths).exp()
            orders = pad_integers([tree.canonical_order for tree in trees], 0, student.device)
            logits, spans = teacher.spans(states, lengths, orders)
        of_words = -(actions * seen["actions"]).sum(dim=(1, 3, 4))
        of_spans = torch.nn.functional.binary_cross_entropy_with_logits(
            seen["spans"].all_odds, 1 - logits.softmax(dim=1)[:, 0], reduction="none"
        )
        soft = of_words[is_word & is_taught[:, None]].sum() + of_spans[is_taught[spans[:, 0]]].sum()
        return total + soft

    head.spans.scores = noting_spans
    student._loss = loss  # type: ignore[method-assign]

"""From words to the wordpieces that a transformer reads."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache, partial

from tokenizers import Tokenizer

_MAX_PIECES_PER_WORD = 12


@dataclass
class Pieces:
    """The wordpieces of many sentences, end to end."""

    ids: list[int] = field(default_factory=list)
    lengths: list[int] = field(default_factory=list)
    """The number of pieces in each window. A window is a sentence, or a part of a long one."""
    firsts: list[int] = field(default_factory=list)
    """For each word, the place of its first piece in `ids`."""
    lasts: list[int] = field(default_factory=list)


class PieceCutter:
    """Cuts each word as if a space came before it, so text and treebanks are cut alike.

    The first word of a window has none, as in pretraining: with one, RoBERTa hardly sees the word.
    Weights that were trained with that space need `spaces_first_word`.
    """

    def __init__(
        self, tokenizer: Tokenizer, unknown_id: int, max_pieces: int, spaces_first_word: bool
    ) -> None:
        tokenizer.no_padding()
        tokenizer.no_truncation()
        tokenizer.encode_special_tokens = True  # A word spelled "[SEP]" is only a word.
        frame = tokenizer.encode("a")
        inside = [place for place, special in enumerate(frame.special_tokens_mask) if not special]
        self.opening: list[int] = frame.ids[: inside[0]]
        self.closing: list[int] = frame.ids[inside[-1] + 1 :]
        self.room = max_pieces - len(self.closing)
        self._before_first = " " * spaces_first_word
        self._cut = lru_cache(maxsize=1 << 16)(partial(_cut, tokenizer, unknown_id))

    def __call__(self, sentences: Sequence[Sequence[str]]) -> Pieces:
        pieces = Pieces()
        for words in sentences:
            start = None
            for word in words:
                ids = self._cut(" " + word)
                if start is not None and len(pieces.ids) - start + len(ids) > self.room:
                    self._close(pieces, start)
                    start = None
                if start is None:
                    start, ids = len(pieces.ids), self._cut(self._before_first + word)
                    pieces.ids.extend(self.opening)
                pieces.firsts.append(len(pieces.ids))
                pieces.ids.extend(ids)
                pieces.lasts.append(len(pieces.ids) - 1)
            if start is not None:
                self._close(pieces, start)
        return pieces

    def _close(self, pieces: Pieces, start: int) -> None:
        pieces.ids.extend(self.closing)
        pieces.lengths.append(len(pieces.ids) - start)


def _cut(tokenizer: Tokenizer, unknown_id: int, text: str) -> list[int]:
    ids: list[int] = tokenizer.encode(text, add_special_tokens=False).ids
    if len(ids) > _MAX_PIECES_PER_WORD:
        ids = ids[: _MAX_PIECES_PER_WORD - 2] + ids[-2:]
    return ids or [unknown_id]

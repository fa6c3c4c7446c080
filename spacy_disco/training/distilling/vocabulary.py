"""The words that a student knows, and their first vectors, which come from the teacher."""

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import islice
from pathlib import Path

import safetensors.torch
import torch
from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import minibatch
from thinc.api import xp2torch
from tokenizers import Tokenizer
from tokenizers.models import BPE
from tokenizers.trainers import BpeTrainer

from ...files.writing import write_whole
from ...models.encoder import Tok2Vec, encoder_settings
from ...models.shim import read_weights
from ...models.vectors import listens
from ...models.word_table import create_table
from ...parser.decoding.analysis import Sentence
from ...parser.encoders.word_rows import FIRST_WORD, PIECE_LENGTHS, most_frequent
from ...trees.words import plain_spelling
from ..sentences import checksum

_COUNTED_WORDS = 12_000_000
_GOLD_WEIGHT = 2
_WORDS_AT_ONCE = 256
_SPREAD = 0.3
_FIRST_AFFIX = 2
"""Of a word's rows. Those before it differ between known and unknown words."""
_FITTING_ROUNDS, _SHRINKAGE = 2, 10
"""Each row in turn takes the mean of what its words still lack, as if so many more lacked none."""


def vocabulary_name(student: Tok2Vec, gold: Iterable[Sentence]) -> str:
    """A file's name, which holds all that it depends on besides the teacher and the text."""
    sizes = encoder_settings(student)
    words = checksum(sentence.words for sentence in gold)
    pieces = f"-{sizes.max_pieces}" if sizes.max_pieces else ""
    return f"vocabulary-{sizes.max_words}-{sizes.width}-{words}{pieces}.safetensors"


def count_words(nlp: Language, text: Path, gold: Iterable[Sentence]) -> Counter[str]:
    """Also in the text that is not labelled: the teacher gives those words their vectors."""
    with open(text, encoding="utf8") as lines:
        chunks = Counter(
            islice((chunk for line in lines for chunk in line.split()), _COUNTED_WORDS)
        )
    counts = Counter(word for each in gold for word in tuple(each.words) * _GOLD_WEIGHT)
    for chunk, count in chunks.items():
        for word in [chunk] if chunk.isalpha() else [token.text for token in nlp.tokenizer(chunk)]:
            counts[word] += count
    return counts


def write_vocabulary(
    path: Path, counts: Counter[str], student: Tok2Vec, teacher: Tok2Vec, nlp: Language
) -> None:
    """A word's vector is the principal components of what the teacher's encoder makes of it alone.

    A teacher that shares its encoder with other components gives none.
    """
    sizes = encoder_settings(student)
    words = most_frequent(counts, sizes.max_words)
    vectors = torch.zeros(len(words), sizes.width)
    if words and not listens(teacher):
        encoded = _encoded(list(words.values()), teacher, nlp)
        encoded = (encoded - encoded.mean(dim=0)) / (encoded.std(dim=0, correction=0) + 1e-6)
        _, axes = torch.linalg.eigh(encoded.T @ encoded)
        components = encoded @ axes.flip(1)[:, : sizes.width]
        # Halfway to equal variances, so that the first few components don't drown the rest.
        components /= components.std(dim=0, correction=0).sqrt() + 1e-6
        vectors[:, : components.shape[1]] = _SPREAD * components / (components.std() + 1e-6)
    stored = {"keys": _as_tensor(list(words)), "vectors": vectors}
    stored["pieces"] = _as_tensor(frequent_pieces(words, sizes.max_pieces))
    write_whole([safetensors.torch.save(stored)], path)


def frequent_pieces(keys: Iterable[str], limit: int) -> list[str]:
    """By byte-pair encoding. Each word counts once, as unknown words are most like rare ones."""
    tokenizer = Tokenizer(BPE())
    trainer = BpeTrainer(vocab_size=2 * limit, min_frequency=2, show_progress=False)
    tokenizer.train_from_iterator(filter(str.isalpha, keys), trainer)
    ranks = tokenizer.get_vocab()
    pieces = sorted(ranks, key=ranks.__getitem__)
    return [piece for piece in pieces if len(piece) in PIECE_LENGTHS][:limit]


def read_vocabulary(path: Path, student: Tok2Vec) -> None:
    """Give the student a fresh table, in which a word's rows add up to its vector.

    The rows that words share explain as much of the vectors as they can, and a word's own row has
    the rest. So an unknown word starts near what the teacher would make of it.
    """
    stored = read_weights(path, safetensors.torch)
    keys = _as_strings(stored["keys"])
    pieces = _as_strings(stored["pieces"]) if "pieces" in stored else []
    module = create_table(student, keys, pieces)
    table, rest = module.table.data.cpu(), stored["vectors"]
    if pieces and rest.any():
        shared = torch.from_numpy(module.rows_of([keys])[:, _FIRST_AFFIX:]).long()
        table[shared] = 0
        for rows in list(shared.T) * _FITTING_ROUNDS:
            counts = rows.bincount(minlength=len(table))[:, None] + _SHRINKAGE
            table += torch.zeros_like(table).index_add_(0, rows, rest) / counts
            rest = stored["vectors"] - torch.nn.functional.embedding_bag(shared, table, mode="sum")
    table[FIRST_WORD : FIRST_WORD + len(keys)] = rest
    module.table.data.copy_(table)


def _as_tensor(strings: list[str]) -> torch.Tensor:
    return torch.frombuffer(bytearray(json.dumps(strings).encode()), dtype=torch.uint8)


def _as_strings(tensor: torch.Tensor) -> list[str]:
    return json.loads(tensor.numpy().tobytes())


def _encoded(words: Sequence[str], teacher: Tok2Vec, nlp: Language) -> torch.Tensor:
    parts = []
    for batch in minibatch(words, _WORDS_AT_ONCE):
        arrays = teacher.predict([Doc(nlp.vocab, words=[plain_spelling(word)]) for word in batch])
        parts.append(xp2torch(teacher.ops.xp.concatenate(arrays)).float().cpu())
    return torch.cat(parts)

"""A table of words and affixes as a tok2vec layer."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from spacy.tokens import Doc
from thinc.api import Model

from ..parser.decoding.analysis import Floats
from ..parser.encoders.word_rows import WordRows, most_frequent
from .encoder import EncoderSettings, Tok2Vec, encode_words, encoder_settings, given_settings
from .shim import ModuleShim, Spec, shim_of

if TYPE_CHECKING:
    from ..parser.encoders.word_table import WordTable

TABLE_NAME = "disco_word_table"
_SPREAD = 0.1


@dataclass
class TableSettings(EncoderSettings):
    architecture = "spacy_disco.WordTable.v1"
    runs_in_numpy = True
    width: int = 128
    max_words: int = 56_000
    max_pieces: int = 6000
    dropout: float = 0.03
    learn_rate_scale: float = 4.0

    def __call__(self, spec: Spec) -> "WordTable":
        from ..parser.encoders.word_table import WordTable

        return WordTable(spec["words"], spec.get("pieces", ()), self.width, self.dropout)

    def in_numpy(self, spec: Spec, arrays: Mapping[str, Any]) -> Callable[..., Floats]:
        rows_of, table = WordRows(spec["words"], spec.get("pieces", ())), arrays["table"]

        def encode(sentences: Sequence[Sequence[str]]) -> Floats:
            numbers: dict[str, int] = {}  # Each distinct word is looked up once.
            places = [numbers.setdefault(w, len(numbers)) for words in sentences for w in words]
            first, *others = rows_of([list(numbers)]).T
            vectors = table[first]
            for rows in others:
                vectors += table[rows]
            return vectors.take(places, axis=0)

        return encode


def build_word_table(
    width: int | None = None,
    max_words: int | None = None,
    dropout: float | None = None,
    learn_rate_scale: float | None = None,
    max_pieces: int | None = None,
) -> Tok2Vec:
    """`spacy_disco.WordTable.v1`. `docs/fast.md` explains the settings."""
    given = given_settings(locals(), TableSettings)
    settings = TableSettings(**given, given=given)
    shim = ModuleShim(settings, settings.learn_rate_scale)
    dims: dict[str, int | None] = {"nO": settings.width}
    return Model(TABLE_NAME, encode_words, init=_initialize, dims=dims, shims=[shim])


def create_table(model: Tok2Vec, keys: Iterable[str], pieces: Iterable[str] = ()) -> "WordTable":
    """With fresh weights."""
    shim_of(model).create({"words": list(keys), "pieces": list(pieces)})
    module: WordTable = shim_of(model).module
    module.table.data.normal_(0, _SPREAD)
    return module


def _initialize(model: Tok2Vec, X: Iterable[Doc] | None = None, Y: Any = None) -> None:
    counts = Counter(token.text for doc in X or () for token in doc)
    create_table(model, most_frequent(counts, encoder_settings(model).max_words))

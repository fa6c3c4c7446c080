"""A pretrained transformer as a tok2vec layer."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, dataclass, field, fields, replace
from itertools import accumulate, pairwise
from typing import TYPE_CHECKING, Any, ClassVar

from spacy.tokens import Doc
from thinc.api import Model, torch2xp, xp2torch
from thinc.types import Floats2d
from thinc.util import is_torch_array

from ..errors import ModelError, check_choice
from ..parser.settings import PRECISIONS
from .shim import ModuleShim, Spec, require, shim_of, shims_in

if TYPE_CHECKING:
    from ..parser.encoders.pretrained import Pretrained
    from ..parser.encoders.transformer import WordEncoder

Tok2Vec = Model[list[Doc], list[Floats2d]]
LAYER_NAME = "disco_transformer_encoder"
DEFAULT_ENCODER = "FacebookAI/xlm-roberta-base"


def given_settings(arguments: dict[str, Any], settings: type[Any]) -> dict[str, Any]:
    """Those of an architecture's arguments that have a value, and are fields of that dataclass."""
    names = (each.name for each in fields(settings))
    return {name: arguments[name] for name in names if arguments.get(name) is not None}


@dataclass
class EncoderSettings:
    """Of one of our tok2vec layers. Calling it with a spec builds the layer's module."""

    architecture: ClassVar[str]
    given: dict[str, Any] = field(default_factory=dict, kw_only=True)
    """The settings that the config has a value for. They hold over a bundle's."""

    @property
    def config(self) -> dict[str, Any]:
        settings = {name: value for name, value in asdict(self).items() if name != "given"}
        return {"@architectures": self.architecture, **settings}


@dataclass
class TransformerSettings(EncoderSettings):
    """transformers is slow to import, so it is imported only when a module is built."""

    architecture = "spacy_disco.TransformerEncoder.v1"
    name: str | None = None
    adapter_rank: int = 16
    frozen_layers: int | None = 4
    mixed_layers: int = 1
    dropout: float = 0.0
    precision: str = "auto"
    cache_megabytes: int = 0
    learn_rate_scale: float = 0.4

    def __call__(self, spec: Spec) -> "WordEncoder":
        require("torch", "transformers")
        from ..parser.encoders.pretrained import Pretrained

        return self._adapt(Pretrained.from_description(spec))

    def load(
        self, name: str, revision: str | None = None, spaces_first_word: bool = False
    ) -> "WordEncoder":
        require("torch", "transformers")
        from ..parser.encoders.pretrained import Pretrained

        pretrained = Pretrained.load(name, self.dropout, revision)
        return self._adapt(replace(pretrained, spaces_first_word=spaces_first_word))

    def set_precision(self, precision: str, encoder: "WordEncoder | None") -> None:
        self.precision = precision
        if encoder is not None:
            encoder.precision = precision

    def _adapt(self, pretrained: "Pretrained") -> "WordEncoder":
        from ..parser.encoders.transformer import WordEncoder

        return WordEncoder(
            pretrained,
            self.adapter_rank,
            self.frozen_layers,
            self.precision,
            self.mixed_layers,
            self.cache_megabytes,
        )


def build_transformer_encoder(
    name: str | None = None,
    adapter_rank: int | None = None,
    frozen_layers: int | None = None,
    mixed_layers: int | None = None,
    dropout: float | None = None,
    precision: str | None = None,
    cache_megabytes: int | None = None,
    learn_rate_scale: float | None = None,
) -> Tok2Vec:
    """`spacy_disco.TransformerEncoder.v1`. `docs/training.md` explains the settings."""
    given = given_settings(locals(), TransformerSettings)
    settings = TransformerSettings(**given, given=given)
    if settings.cache_megabytes and settings.dropout:
        raise ModelError("the encoder's dropout must be 0 with cache_megabytes")
    shim = ModuleShim(settings, settings.learn_rate_scale)
    return Model(LAYER_NAME, encode_words, init=_initialize, dims={"nO": None}, shims=[shim])


def encoder_settings(model: Tok2Vec) -> Any:
    """Of one of our tok2vec layers."""
    return shim_of(model).build


def set_precision(model: Model[Any, Any], precision: str) -> None:
    """Of each pretrained encoder and each fast parser that the model holds."""
    check_choice("precision", precision, PRECISIONS)
    for shim in shims_in(model):
        shim.set_precision(precision)


def load_encoder(
    model: Tok2Vec, name: str, revision: str | None = None, spaces_first_word: bool = False
) -> None:
    """Give the layer the pretrained weights of that name or folder, and fresh adapters."""
    encoder = encoder_settings(model).load(name, revision, spaces_first_word)
    shim_of(model).set_module(encoder, encoder.pretrained.describe)
    model.set_dim("nO", encoder.width, force=True)


def _initialize(model: Tok2Vec, X: Any = None, Y: Any = None) -> None:
    load_encoder(model, encoder_settings(model).name or DEFAULT_ENCODER)


def encode_words(
    model: Tok2Vec, docs: list[Doc], is_train: bool
) -> tuple[list[Floats2d], Callable[[list[Floats2d]], list[Doc]]]:
    """The forward pass of a layer whose module takes lists of words and gives a row for each."""
    rows = encode_sentences(model, [[token.text for token in doc] for doc in docs], is_train)

    def backprop(gradients: list[Floats2d]) -> list[Doc]:
        rows.backward(xp2torch(model.ops.xp.concatenate(gradients), device=rows.device))
        return []

    array = torch2xp(rows.detach(), ops=model.ops) if is_torch_array(rows) else rows
    return split_rows(array, map(len, docs)), backprop


def encode_sentences(model: Tok2Vec, sentences: Sequence[Sequence[str]], is_train: bool) -> Any:
    """The rows of all words as the module gives them: a tensor on its device, or a numpy array."""
    shim = shim_of(model)
    if shim.runs_in_numpy and not is_train:
        return shim.numpy_module(sentences)
    with shim.running(is_train) as encoder:
        return encoder(sentences)


def split_rows(rows: Any, lengths: Iterable[int]) -> list[Floats2d]:
    return [rows[start:end] for start, end in pairwise(accumulate(lengths, initial=0))]

"""Getting a pretrained transformer, by name or from a folder, and rebuilding a saved one."""

import json
import math
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from pickle import UnpicklingError
from typing import Any

import numpy
import torch
import transformers
from huggingface_hub import try_to_load_from_cache
from huggingface_hub.errors import RevisionNotFoundError
from safetensors import SafetensorError
from tokenizers import Tokenizer
from transformers import AutoConfig, AutoModel, AutoTokenizer
from transformers.initialization import no_init_weights

from ...errors import ModelError
from .packing import PACKED_ATTENTION, first_position, is_packed
from .wordpieces import PieceCutter

_MAX_PIECES = 512
_DAMAGE = (SafetensorError, UnpicklingError, EOFError)
_FAULTS = (OSError, ValueError, RuntimeError, ImportError, *_DAMAGE)


@dataclass
class Pretrained:
    transformer: Any
    tokenizer: Tokenizer
    unknown_id: int
    spaces_first_word: bool = False
    """See `PieceCutter`."""

    @staticmethod
    def load(name: str, dropout: float, revision: str | None = None) -> "Pretrained":
        """From a folder or the hub's cache. The hub is asked only for what is not there."""
        try:
            for folder in _cached(name, revision):
                with suppress(*_FAULTS):
                    return _load(folder, dropout)
            try:
                return _load(name, dropout, revision)
            except OSError as error:  # A mirror may have the main branch alone.
                if not isinstance(error.__cause__, RevisionNotFoundError):
                    raise
            return _load(name, dropout)
        except _FAULTS as error:
            cause = "its weights are damaged: " if isinstance(error, _DAMAGE) else ""
            raise ModelError(
                f"the encoder {name!r} could not be loaded: {cause}"
                f"{str(error).strip().partition(chr(10))[0]}\n"
                f"To use a local folder, get the files on a machine that reaches huggingface.co "
                f"(hf download NAME --local-dir FOLDER), and give the folder as "
                f'config={{"encoder": FOLDER}} in add_pipe, --encoder on the command line, '
                f"or --vars.encoder in training."
            ) from error

    @staticmethod
    def from_description(description: dict[str, Any]) -> "Pretrained":
        """The inverse of `describe`. The weights are still to be loaded."""
        config = AutoConfig.for_model(**description["config"])
        with _quiet(), no_init_weights():
            transformer = AutoModel.from_config(config, **_options(config))
        tokenizer = Tokenizer.from_str(description["tokenizer"])
        cutting = description["unknown_id"], description["spaces_first_word"]
        return Pretrained(_without_pooler(transformer), tokenizer, *cutting)

    def describe(self) -> dict[str, Any]:
        """All but the weights, as plain data."""
        config = json.loads(self.transformer.config.to_json_string(use_diff=False))
        config.pop("_name_or_path", None)
        cutting = {"unknown_id": self.unknown_id, "spaces_first_word": self.spaces_first_word}
        return {"config": config, "tokenizer": self.tokenizer.to_str(), **cutting}

    def fingerprint(self) -> dict[str, list[float]]:
        """A few numbers from each weight that was not trained."""
        weights = self.transformer.named_parameters()
        return {
            name: [float(f"{value:.5g}") for value in _sample(weight)]
            for name, weight in weights
            if not weight.requires_grad
        }

    def differs_from(self, fingerprint: dict[str, list[float]]) -> str | None:
        """The first weight that is not as the fingerprint says, beyond rounding to 16 bits."""
        weights = dict(self.transformer.named_parameters())
        for name, wanted in fingerprint.items():
            if name == "table":  # All that the first manifests had.
                table = self.transformer.get_input_embeddings().weight
                fits = math.isclose(table[:1000].detach().abs().sum(), wanted[0], rel_tol=1e-3)
            else:
                fits = name in weights and numpy.allclose(
                    _sample(weights[name]), wanted, rtol=2**-8, atol=1e-6
                )
            if not fits:
                return name
        return None

    def piece_cutter(self) -> PieceCutter:
        config = self.transformer.config
        positions = getattr(config, "max_position_embeddings", -1) - first_position(config)
        limit = positions if 0 < positions < _MAX_PIECES else _MAX_PIECES
        return PieceCutter(self.tokenizer, self.unknown_id, limit, self.spaces_first_word)


def cached_revision(name: str) -> str | None:
    """The hub's commit that the name stands for in the cache."""
    return next((Path(folder).name for folder in _cached(name, None)), None)


def _cached(name: str, revision: str | None) -> Iterator[str]:
    for wanted in () if Path(name).is_dir() else dict.fromkeys([revision, None]):
        with suppress(ValueError):  # It is no name on the hub.
            if isinstance(
                file := try_to_load_from_cache(name, "config.json", revision=wanted), str
            ):
                yield str(Path(file).parent)


def _load(name: str, dropout: float, revision: str | None = None) -> Pretrained:
    with _quiet():
        config = AutoConfig.from_pretrained(name, revision=revision)
        if getattr(config, "is_encoder_decoder", False):
            raise ValueError(f"a {config.model_type} model has a decoder; use an encoder like BERT")
        for setting, value in config.to_dict().items():
            if "dropout" in setting and isinstance(value, float):
                setattr(config, setting, dropout)
        tokenizer = AutoTokenizer.from_pretrained(name, revision=revision)
        if not hasattr(tokenizer, "backend_tokenizer"):
            raise ValueError("it has no fast tokenizer (tokenizer.json)")
        if len(tokenizer) < config.vocab_size // 2:  # transformers makes up an empty one.
            raise ValueError("its tokenizer's files are missing")
        transformer, report = AutoModel.from_pretrained(
            name,
            config=config,
            revision=revision,
            output_loading_info=True,
            use_kernels=False,  # On CUDA, transformers would fetch compiled code from the hub.
            **_options(config),
        )
    if missing := sorted(key for key in report["missing_keys"] if not key.startswith("pooler.")):
        raise ValueError(f"its file lacks {len(missing)} of its weights, such as {missing[0]}")
    unknown_id = tokenizer.unk_token_id or 0
    return Pretrained(_without_pooler(transformer), tokenizer.backend_tokenizer, unknown_id)


def _sample(weight: torch.Tensor) -> list[float]:
    flat = weight.detach().flatten()
    return flat[[len(flat) * place // 7 for place in range(1, 7)]].tolist()


def _options(config: Any) -> dict[str, Any]:
    attention = PACKED_ATTENTION if is_packed(config) else None
    return {"dtype": torch.float32, "attn_implementation": attention}


def _without_pooler(transformer: Any) -> Any:
    if getattr(transformer, "pooler", None) is not None:
        transformer.pooler = None
    return transformer


@contextmanager
def _quiet() -> Iterator[None]:
    """Loading reports the checkpoint's language-model head as unused, which is no news."""
    logging = transformers.utils.logging
    verbosity = logging.get_verbosity()
    logging.set_verbosity_error()
    previous = logging.set_tqdm_hook(_hidden_bar)
    try:
        yield
    finally:
        logging.set_tqdm_hook(previous)
        logging.set_verbosity(verbosity)


def _hidden_bar(factory: Any, arguments: tuple[Any, ...], options: dict[str, Any]) -> Any:
    return factory(*arguments, **{**options, "disable": True})

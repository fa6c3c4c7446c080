"""Getting a pretrained transformer, by name or from a folder, and rebuilding a saved one."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import torch
import transformers
from tokenizers import Tokenizer
from transformers import AutoConfig, AutoModel, AutoTokenizer
from transformers.initialization import no_init_weights

from ...errors import ModelError
from .packing import PACKED_ATTENTION, first_position, is_packed
from .wordpieces import PieceCutter

_MAX_PIECES = 512


@dataclass
class Pretrained:
    transformer: Any
    tokenizer: Tokenizer
    unknown_id: int

    @staticmethod
    def load(name: str, dropout: float) -> "Pretrained":
        try:
            with _quiet():
                config = AutoConfig.from_pretrained(name)
                for setting, value in config.to_dict().items():
                    if "dropout" in setting and isinstance(value, float):
                        setattr(config, setting, dropout)
                tokenizer = AutoTokenizer.from_pretrained(name)
                if len(tokenizer) < config.vocab_size // 2:  # transformers makes up an empty one.
                    raise ValueError("its tokenizer's files are missing")
                transformer = AutoModel.from_pretrained(name, config=config, **_options(config))
        except (OSError, ValueError) as error:
            raise ModelError(
                f"the encoder {name!r} could not be loaded: {str(error).splitlines()[0]}\n"
                f"To use a local folder, get the files on a machine that reaches huggingface.co "
                f"(hf download NAME --local-dir FOLDER), and give the folder as "
                f'config={{"encoder": FOLDER}} in add_pipe, --encoder on the command line, '
                f"or --vars.encoder in training."
            ) from error
        return Pretrained(
            _without_pooler(transformer), tokenizer.backend_tokenizer, tokenizer.unk_token_id or 0
        )

    @staticmethod
    def from_description(description: dict[str, Any]) -> "Pretrained":
        """The inverse of `describe`. The weights are still to be loaded."""
        config = AutoConfig.for_model(**description["config"])
        with _quiet(), no_init_weights():
            transformer = AutoModel.from_config(config, **_options(config))
        tokenizer = Tokenizer.from_str(description["tokenizer"])
        return Pretrained(_without_pooler(transformer), tokenizer, description["unknown_id"])

    def describe(self) -> dict[str, Any]:
        """All but the weights, as plain data."""
        config = json.loads(self.transformer.config.to_json_string(use_diff=False))
        config.pop("_name_or_path", None)
        tokenizer = self.tokenizer.to_str()
        return {"config": config, "tokenizer": tokenizer, "unknown_id": self.unknown_id}

    def piece_cutter(self) -> PieceCutter:
        config = self.transformer.config
        positions = getattr(config, "max_position_embeddings", -1) - first_position(config)
        limit = positions if 0 < positions < _MAX_PIECES else _MAX_PIECES
        return PieceCutter(self.tokenizer, self.unknown_id, limit)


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

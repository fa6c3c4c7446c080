"""Telling a fault of the machine from a fault of a document."""

import re

from ..errors import DiscoError, ModelError

# torch raises a plain RuntimeError for most faults of a device, and when main memory runs out.
_OF_THE_MACHINE = re.compile(
    r"\w*(Memory|Accelerator|OS|CUDA\w*|CUBLAS|CuDNN)Error\("
    r"|(RuntimeError|RuntimeException|Fail)\(.*"
    r"(?i:cuda|cudnn|cublas|nccl|gpu|\bmps\b|\bhip\b|device|memory|alloc|primitive|new thread)"
)


class ShardError(DiscoError):
    """A shard that is left to be done again, as its documents are not to blame."""


def reason_of(error: Exception) -> str:
    return str(error) if isinstance(error, DiscoError) else repr(error)


def is_of_the_machine(error: Exception) -> bool:
    is_known = isinstance(error, MemoryError | OSError | ImportError | ModelError)
    return is_known or blames_the_machine(reason_of(error))


def blames_the_machine(reason: str) -> bool:
    return _OF_THE_MACHINE.match(reason) is not None

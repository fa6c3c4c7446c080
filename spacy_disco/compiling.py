"""Compiling the decoders and the rounding with numba."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

import numba
from numba.core.caching import FunctionCache

Function = TypeVar("Function", bound=Callable[..., Any])


class _ForgivingCache(FunctionCache):
    """numba replaces its files atomically, but raises when one is damaged or the disk is full."""

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            return super().load_overload(signature, context)
        except Exception:
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: Any, data: Any) -> None:
        with suppress(Exception):
            super().save_overload(signature, data)


def compiled(function: Function) -> Function:
    """Compile on first use, and keep the result on disk where there is a place to write to."""
    dispatcher = numba.njit(nogil=True)(function)
    with suppress(RuntimeError):
        dispatcher._cache = _ForgivingCache(function)
    return cast(Function, dispatcher)

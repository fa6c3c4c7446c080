"""The errors and the warning that this package raises."""

from collections.abc import Sequence


class DiscoError(ValueError):
    """Bad input or a bad setup. The message names the place and the cause."""


class TreeError(DiscoError):
    """Nodes that don't make a tree."""


class FormatError(DiscoError):
    """A file that can't be read, or a tree that a format can't hold."""


class AnnotationError(DiscoError):
    """An annotation that doesn't fit its Doc, for instance after retokenizing."""


class ModelError(DiscoError):
    """A model that is missing, untrained or cut off from its encoder."""


class PatternError(DiscoError):
    """A wrong search pattern. `position` is the index of the character that the message marks."""

    def __init__(self, message: str, position: int = 0) -> None:
        super().__init__(message)
        self.position = position


class DiscoWarning(UserWarning):
    """Something was left out or handled in a way that the caller should know of."""


def check_choice(setting: str, value: str, choices: Sequence[str]) -> None:
    if value not in choices:
        raise ModelError(f"{setting} is {value!r}; use one of {', '.join(choices)}")

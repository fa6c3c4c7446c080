"""Telling that two sentences are the same, so that none for measuring is trained on."""

from collections.abc import Iterable


def letters(words: Iterable[str]) -> str:
    """What two copies of a sentence share, however they are cut and punctuated."""
    return "".join(filter(str.isalnum, "".join(words).casefold()))

"""Finding nodes by patterns in the notation of Tregex and TGrep."""

from .pattern import Match, Pattern

__all__ = ["Match", "Pattern"]

"""Finding nodes by patterns in the notation of Tregex and TGrep."""

from .clock import SearchCancelled, SearchTimeout
from .pattern import Match, Pattern

__all__ = ["Match", "Pattern", "SearchCancelled", "SearchTimeout"]

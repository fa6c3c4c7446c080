"""A page for parsing text, searching treebanks and comparing trees, served on loopback."""

from .explorer import Explorer
from .server import Server

__all__ = ["Explorer", "Server"]

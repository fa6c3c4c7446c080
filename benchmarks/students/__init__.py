"""Trials behind the fast parser: kinds of network, and what it learns from."""

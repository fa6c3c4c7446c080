"""Transition systems and their oracles. They hold no tensors."""

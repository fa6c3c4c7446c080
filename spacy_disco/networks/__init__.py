"""The PyTorch networks. They only score, and know nothing of spaCy or thinc."""

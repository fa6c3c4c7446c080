"""The PyTorch modules. They know nothing of spaCy or thinc."""

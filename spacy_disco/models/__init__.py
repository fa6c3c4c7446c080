"""The thinc models that wrap the PyTorch modules, and the bundled parsers."""

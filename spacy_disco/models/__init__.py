"""The thinc models that wrap the networks, and the registered architectures."""

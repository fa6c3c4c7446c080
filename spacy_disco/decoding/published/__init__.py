"""The decoders of the published systems."""

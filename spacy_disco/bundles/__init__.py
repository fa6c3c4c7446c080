"""The parsers that come with the package: manifests, loading, and the weights beside them."""

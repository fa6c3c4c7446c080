"""Teaching a fast parser from a trained one and raw text."""

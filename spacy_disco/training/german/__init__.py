"""German training trees from raw text, by way of spaCy's dependency parsers."""

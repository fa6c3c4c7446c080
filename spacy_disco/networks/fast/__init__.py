"""The fast parser: a table of words and a few BiLSTMs, with no pretrained encoder."""

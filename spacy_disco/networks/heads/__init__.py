"""The default system's heads: from word vectors to scores."""

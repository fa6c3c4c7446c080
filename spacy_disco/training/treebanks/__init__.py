"""The treebanks that the workflow knows: where they come from, and how they are split."""

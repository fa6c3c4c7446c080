"""Training runs: treebank recipes, the corpus reader, planning, the loop and its checkpoints."""

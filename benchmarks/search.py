"""Times reading a treebank and searching it. Run it on an idle machine.

python benchmarks/search.py corpus/masc/train.spacy corpus/masc/dev.spacy corpus/masc/test.spacy

Each pattern gets trees that no search has seen, as it would on the command line.
"""

import time
from copy import copy
from itertools import islice

import typer

from spacy_disco import Pattern, read

PATTERNS = (
    "NP < PP",
    "VP{gap} > S",
    "S << /^VB/ !<< MD",
    "NP <^ (VP << /ed$/)",
    "NP .. (VP $ NP) [<, DT | <- NNS]",
    "NP=a >> (S << (PRP !>> =a))",
    "NP-SBJ <# PRP",
    "S <+(VP) (VP <# VBN)",
)


def main(treebanks: list[str]) -> None:
    patterns = [Pattern(text) for text in PATTERNS]
    trees = (tree for treebank in treebanks for tree in read(treebank))
    seconds, hits = dict.fromkeys(patterns, 0.0), dict.fromkeys(patterns, 0)
    sentences = words = 0
    reading = 0.0
    while True:
        start = time.process_time()
        batch = list(islice(trees, 100))
        reading += time.process_time() - start
        if not batch:
            break
        sentences += len(batch)
        words += sum(map(len, batch))
        for pattern in patterns:
            fresh = list(map(copy, batch))
            start = time.process_time()
            hits[pattern] += sum(len(pattern.search(tree)) for tree in fresh)
            seconds[pattern] += time.process_time() - start
    print(f"Reading {sentences:,} sentences of {words:,} words: {reading:.1f} s of CPU time")
    print(f"{'Pattern':<36}{'Nodes':>9}{'Search':>9}{'With reading':>14}")
    for pattern, taken in seconds.items():
        print(f"{pattern.text:<36}{hits[pattern]:>9,}{taken:>7.1f} s{taken + reading:>12.1f} s")


if __name__ == "__main__":
    typer.run(main)

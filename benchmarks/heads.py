"""How often the head rules find a treebank's own heads when its functions are hidden.

python benchmarks/heads.py corpus/alpino/test.spacy corpus/pcc/test.spacy
"""

import typer

from spacy_disco import read
from spacy_disco.transforms import strip_functions

HEAD_FUNCTIONS = {"hd", "cmp", "crd", "rhd", "whd", "nucl", "HD", "AC"}


def main(treebanks: list[str]) -> None:
    for treebank in treebanks:
        found = []
        for tree in read(treebank):
            guesses = strip_functions(tree).head_numbers
            for node in tree.constituents():
                heads = [child for child in node.children if child.function in HEAD_FUNCTIONS]
                if len(heads) == 1 and len(node.children) > 1:
                    found.append(guesses[node.number] == heads[0].number)
        print(f"{treebank}: {sum(found) / len(found):.1%} of {len(found):,} phrases")


if __name__ == "__main__":
    typer.run(main)

"""Times `spacy-disco corpus` on a text and on ten times as much. Run it on an idle machine.

python benchmarks/corpus.py corpus/alpino/train.spacy --model nl
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

import typer

from spacy_disco import read

_SENTENCES_PER_DOCUMENT = 10


def main(treebank: str, model: str = "nl", documents: int = 50, workers: int = 2) -> None:
    sentences = cycle([" ".join(tree.words) for tree in read(treebank)])
    for count in (documents, 10 * documents):
        texts = [" ".join(islice(sentences, _SENTENCES_PER_DOCUMENT)) for _ in range(count)]
        with tempfile.TemporaryDirectory() as folder:
            source = Path(folder, "in.jsonl")
            source.write_text("".join(f"{json.dumps({'text': text})}\n" for text in texts))
            options = f"--model={model}", f"--workers={workers}", "--shard-characters=25000"
            command = [sys.executable, "-m", "spacy_disco", "corpus", str(source), f"{folder}/out"]
            start = time.perf_counter()
            _, status, usage = os.wait4(subprocess.Popen([*command, *options]).pid, 0)
            seconds = time.perf_counter() - start
        if status:
            sys.exit("the job failed")
        words = sum(len(text.split()) for text in texts)
        gigabytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e9
        print(f"{words:,} words in {seconds:.1f} s; the largest process had {gigabytes:.2f} GB")


if __name__ == "__main__":
    typer.run(main)

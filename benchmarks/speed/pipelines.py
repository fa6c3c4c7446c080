"""Times one spaCy pipeline on raw text, in this process and on one thread."""

import gc
import statistics
import time
from collections.abc import Iterator
from typing import Any

from .measuring import Job, peak_gigabytes, seconds_of


def measure_pipeline(job: Job) -> Iterator[dict[str, Any]]:
    """The time to load, and then the speed on each round's texts, which are new to all caches."""
    import spacy
    import torch

    torch.set_num_threads(1)
    start = time.perf_counter()
    if job["peer"]:
        nlp = spacy.load(job["peer"], enable=["tok2vec", "tagger", "parser"])
        blank = start
    else:
        nlp = spacy.blank(job["language"])
        blank = time.perf_counter()
        parser: Any = nlp.add_pipe("disco_constituency", config={"parser": job["parser"]})
        parser.load()
    loaded = time.perf_counter()
    nlp(job["alone"][0])
    yield {"blank": blank - start, "loaded": loaded - blank, "first": time.perf_counter() - loaded}
    for texts in job["rounds"]:
        gc.collect()
        start = time.perf_counter()
        tokens = sum(map(len, nlp.pipe(texts)))
        speed = tokens / (time.perf_counter() - start)
        latency = statistics.median(seconds_of(nlp, text) for text in job["alone"])
        yield {"speed": speed, "latency": latency, "gigabytes": peak_gigabytes()}

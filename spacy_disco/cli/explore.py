"""`spacy-disco explore`"""

import webbrowser
from contextlib import suppress
from typing import Annotated

import typer

from ..errors import DiscoError
from ..explore import Explorer, Server
from ..transforms import move_punctuation
from .loading import MODEL_HELP, Encoder, GpuId, Precision, load_pipeline
from .reading import Encoding, From, Punctuation, SkipErrors, Traces, read_treebank
from .terminal import note, track


def explore(
    treebanks: Annotated[
        list[str] | None, typer.Argument(help="Files, folders or archives to search and compare.")
    ] = None,
    model: Annotated[str | None, typer.Option("--model", "-m", help=MODEL_HELP)] = None,
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes a free one.")] = 8450,
    open_browser: Annotated[bool, typer.Option("--open", help="Open it in a browser.")] = False,
    punctuation: Punctuation = None,
    from_: From = None,
    traces: Traces = True,
    encoding: Encoding = None,
    skip_errors: SkipErrors = False,
    encoder: Encoder = None,
    gpu_id: GpuId = -1,
    precision: Precision = None,
) -> None:
    """Parse text, search treebanks and compare trees, on a page that only this machine sees."""
    if not treebanks and model is None:
        raise DiscoError("give treebanks to search, a --model to parse with, or both")
    loaded = {}
    for path in dict.fromkeys(treebanks or ()):
        trees = track(read_treebank(path, from_, encoding, traces, skip_errors), "Reading")
        loaded[path] = list(map(move_punctuation, trees) if punctuation else trees)
    nlp = None
    if model is not None:
        nlp = load_pipeline(model, encoder, gpu_id, precision)
        nlp("A")  # A bundled parser loads now, so that its errors come to the terminal.
    with Server(Explorer(loaded, nlp, model or ""), port) as server, suppress(KeyboardInterrupt):
        print(server.url, flush=True)
        note("Open this address in a browser. Ctrl+C stops the program.")
        if open_browser:
            webbrowser.open(server.url)
        server.serve_forever()

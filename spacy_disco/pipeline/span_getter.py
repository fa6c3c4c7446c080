"""Sentences for a shared `transformer` component."""

from spacy.tokens import Doc, Span

from ..senter.splitting import split_sentences
from ..trees.words import plain_spelling
from .sentences import sentence_tokens


def sentence_spans(docs: list[Doc], *, window: int, stride: int) -> list[list[Span]]:
    """A Span for each sentence, and overlapping windows over a sentence of more tokens than that.

    The Spans lie in a copy of the Doc with a space after each token and plain spellings, so real
    text is cut into the same wordpieces as a treebank.
    """
    # A later component may set the boundaries, so the Docs themselves get none.
    split = [doc if doc.has_annotation("SENT_START") else _bare_copy(doc) for doc in docs]
    split_sentences(split)
    return [_spans(doc, window, stride) for doc in split]


def _bare_copy(doc: Doc) -> Doc:
    spaces = [bool(token.whitespace_) for token in doc]
    return Doc(doc.vocab, words=[token.text for token in doc], spaces=spaces)


def _spans(doc: Doc, window: int, stride: int) -> list[Span]:
    if not len(doc):
        return []
    spaced = Doc(doc.vocab, words=[plain_spelling(token.text) for token in doc])
    starts = [0] + [tokens[0].i for tokens in sentence_tokens(doc)[1:]]
    spans = []
    for start, end in zip(starts, [*starts[1:], len(doc)], strict=True):
        while end - start > window:
            spans.append(spaced[start : start + window])
            start += stride
        spans.append(spaced[start:end])
    return spans

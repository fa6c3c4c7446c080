"""From Docs to the sentences that a model reads, to parse them or to learn from them."""

import warnings
from collections.abc import Iterator, Sequence
from itertools import pairwise

from spacy.tokens import Doc, Token
from spacy.training import Example

from ..annotation.storage import TREES, word_tokens, words_of
from ..annotation.trees import stored_tree
from ..errors import DiscoWarning
from ..models.method import Method
from ..models.vectors import Item
from ..parser.decoding.analysis import Sentence

_CLAUSE_ENDS = frozenset(",;:.!?")


def sentence_tokens(doc: Doc) -> list[list[Token]]:
    """The words of each sentence that has any. The Doc must have its boundaries."""
    return [tokens for tokens in map(word_tokens, doc.sents) if tokens]


def cut_in_pieces(
    doc: int,
    tokens: Sequence[Token],
    order: Sequence[int] | None,
    max_length: int,
    alternatives: int,
) -> list[Item]:
    """An item for each piece of a sentence. A piece ends after punctuation where it can."""
    words = words_of(tokens)
    cuts = [0]
    while len(words) - cuts[-1] > max_length:
        limit = cuts[-1] + max_length
        ends = range(limit, limit - max_length // 2, -1)
        cuts.append(next((end for end in ends if words[end - 1] in _CLAUSE_ENDS), limit))
    items = []
    for start, end in pairwise([*cuts, len(words)]):
        part = None if order is None else [word - start for word in order if start <= word < end]
        indices = [token.i for token in tokens[start:end]]
        items.append(Item(Sentence(words[start:end], part, alternatives), doc, indices))
    return items


def gold_sentences(doc: Doc, method: Method) -> Iterator[tuple[list[Token], Sentence]]:
    """Each sentence that teaches the method something, with the answers that it has.

    It has a tree or dependencies. Tags alone are what is left where a reader has dropped the trees.
    """
    found = [(stored.tokens, stored_tree(stored)) for stored in TREES.within(doc)]
    covered = {token.i for tokens, _ in found for token in tokens}
    treeless = sentence_tokens(doc) if len(doc) and doc.has_annotation("DEP") else []
    readers = {task.name: task.read for task in method.task_types}  # One for a task and its draft.
    for tokens, tree in (*found, *((each, None) for each in treeless if each[0].i not in covered)):
        answers = {name: read(tokens, tree) for name, read in readers.items()}
        gold = {name: answer for name, answer in answers.items() if answer is not None}
        if method.can_learn(sentence := Sentence(words_of(tokens), gold=gold)):
            yield tokens, sentence


def gold_items(
    examples: Sequence[Example], method: Method, max_length: int, needs_tokens: bool
) -> Iterator[Item | None]:
    """The sentences to train on, and `None` for each that is skipped.

    With `needs_tokens`, only those are taken that are tokenized as in the gold Doc.
    """
    for number, example in enumerate(examples):
        for gold, sentence in gold_sentences(example.reference, method):
            tokens = _predicted_tokens(example, gold) if needs_tokens else None
            if len(gold) > max_length:
                reason = f"with more than max_length = {max_length} words"
            elif needs_tokens and tokens is None:
                reason = "that the tokenizer cuts otherwise (spacy_disco.Corpus.v1 keeps them)"
            else:
                yield Item(sentence, number, tokens)
                continue
            warnings.warn(f"training skips gold sentences {reason}", DiscoWarning, stacklevel=1)
            yield None


def _predicted_tokens(example: Example, gold: Sequence[Token]) -> list[int] | None:
    aligned = example.alignment.y2x
    indices = []
    for token in gold:
        matches = aligned[token.i]
        if len(matches) != 1 or example.predicted[int(matches[0])].text != token.text:
            return None
        indices.append(int(matches[0]))
    return indices

"""`.spacy` files: a DocBin whose Docs carry trees."""

from collections.abc import Iterable, Iterator

from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from ..documents import tree_to_doc
from ..documents.storage import TREES
from ..documents.trees import stored_tree
from ..errors import DiscoError, FormatError, TreeError
from ..trees import Tree
from .format import EVERYTHING, Format, Results
from .sources import Source

NO_TREES = (
    "holds no trees; make it with `spacy-disco convert`, or set span._.disco_tree and save the "
    "Docs with DocBin(store_user_data=True)"
)


def read_docs(data: bytes, name: str, vocab: Vocab) -> Iterator[Doc]:
    try:
        docs = DocBin(store_user_data=True).from_bytes(data)
        docs.store_user_data = True
        yield from docs.get_docs(vocab)
    except Exception as error:  # spaCy passes on whatever zlib, msgpack and numpy raise.
        raise FormatError(f"{name}: it is damaged, or is no .spacy file ({error})") from error


def read(source: Source) -> Results:
    has_words = has_trees = False
    for number, doc in enumerate(read_docs(source.stream.read(), source.name, Vocab()), 1):
        has_words = has_words or bool(doc.text.strip())
        try:
            trees = [stored_tree(stored) for stored in TREES.within(doc)]
        except DiscoError as error:
            has_trees = True
            yield source.error(f"Doc {number}", error)
            continue
        has_trees = has_trees or bool(trees)
        yield from trees
    if has_words and not has_trees:
        raise FormatError(f"{source.name} {NO_TREES}")


def write(trees: Iterable[Tree]) -> Iterator[bytes]:
    vocab = Vocab()
    docs = DocBin(attrs=["TAG", "SENT_START"], store_user_data=True)
    for tree in trees:
        try:
            docs.add(tree_to_doc(tree, vocab))
        except DiscoError as error:
            raise TreeError(str(error)) from error
    yield docs.to_bytes()


FORMAT = Format("spacy", (".spacy",), read, write, EVERYTHING)

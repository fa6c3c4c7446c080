"""Trees and hypothesis strategies that many tests share."""

from pathlib import Path

from huggingface_hub import try_to_load_from_cache
from hypothesis import strategies as st

from spacy_disco import Tree, read
from spacy_disco.bundles.catalog import all_bundles, bundle_name, bundle_named

PROJECT = Path(__file__).parent.parent
SAMPLE = PROJECT / "assets" / "sample"

T_TEXT = (
    "(ROOT (S (VP (VP (PROAV 0=Darüber) (VVPP 2=nachgedacht)) (VAINF 3=werden)) (VMFIN 1=muss))"
    " ($. 4=.))"
)
T = Tree.from_string(T_TEXT)

AWKWARD_WORDS = [
    *["Lehrer(in)", ":-)", "(", ")", "a=b", "3=4", "<&>", "10 000", "10\u00a0000", "#1", "#500"],
    *["#EOS", "#BOS", "%%", "--", "*", "0", "*T*-1", "#LRB#", '"', "\\", "é", "日本", "😀", "a\tb"],
    *["a\nb", "\u200b", "a\u2028b", "a\x85b", "\x01", "]]>", "&amp;", "=", "7"],
]
PLAIN_WORDS = ["de", "kat", "slaapt", ",", ".", "één"]


def sample_trees(split="train"):
    return list(read(SAMPLE / f"{split}.discbracket"))


def brackets(tree):
    return sorted((node.label, node.indices) for node in tree.constituents())


@st.composite
def trees(draw, words=PLAIN_WORDS, tags=("N", "V", "$,"), max_words=9, annotated=False):
    """Any shape: gaps, unary chains, loose words."""
    length = draw(st.integers(1, max_words))
    phrases = draw(st.integers(0, 8))

    def column(values, size):
        return draw(st.lists(st.sampled_from(values), min_size=size, max_size=size))

    size = length + 1 + phrases
    parents = [*column(range(length, size), length), -1]
    parents += [draw(st.integers(length, node - 1)) for node in range(length + 1, size)]
    labels = [*column(tags, length), "ROOT", *column(["S", "NP", "VP"], phrases)]
    tree = Tree(column(words, length), labels, parents)
    if not annotated:
        return tree
    children = [*range(length), *tree.phrase_numbers]
    edge = st.tuples(
        st.sampled_from(children),
        st.integers(length, len(tree.labels) - 1),
        st.sampled_from(["SB", None]),
    )
    return tree.replace(
        functions=column(["HD", "SBJ-TMP", None], len(tree.labels)),
        lemmas=column(["kat", "a&b", None], length),
        morphology=column(["N(ev)", None], length),
        secondary_edges=draw(st.lists(edge, max_size=2)),
        id=draw(st.sampled_from(["s7", "a-3"])),
    )


@st.composite
def orders(draw, max_words=12):
    """Permutations that start with the first word."""
    return [0, *draw(st.permutations(range(1, draw(st.integers(1, max_words)))))]


def deep_tree(depth):
    """A chain of phrases, each with one word of its own."""
    parents = [*range(depth + 1, 2 * depth + 1), -1, *range(depth, 2 * depth)]
    return Tree(["w"] * depth, ["N"] * depth + ["ROOT"] + ["S"] * depth, parents)


def each_bundle():
    """One name for each, however many languages it has."""
    manifests = (bundle.manifest for bundle in all_bundles())
    return [bundle_name(manifest.languages[0], manifest.parser) for manifest in manifests]


def has_encoder(bundle):
    """Whether a bundled parser's encoder has been downloaded, if it has one."""
    manifest = bundle_named(bundle).manifest
    return manifest.encoder is None or any(
        isinstance(try_to_load_from_cache(manifest.encoder, "model.safetensors", revision=at), str)
        for at in (manifest.encoder_revision, None)
    )

import numpy
from hypothesis import given
from hypothesis import strategies as st

from spacy_disco import Tree
from spacy_disco.parser.decoding.compiled.heads import favour_phrases
from spacy_disco.parser.tasks.dep import best_heads

from ...examples import trees


@given(trees(max_words=12), st.integers(0, 10**6))
def test_with_a_large_bonus_one_word_of_each_phrase_has_its_head_outside(tree, seed):
    arcs = numpy.random.default_rng(seed).normal(size=(len(tree),) * 2).astype(numpy.float32)
    favour_phrases(arcs, tree.parents, 1000)
    heads = best_heads(arcs)
    for words in (set(node.indices) for node in tree.constituents()):
        assert sum(heads[word] == word or heads[word] not in words for word in words) == 1


def test_phrases_decide_where_the_arcs_are_unsure_and_only_there():
    tree = Tree.from_string("(S (V 0=See) (NP (N 1=men) (PP (P 2=with) (N 3=hats))))")

    def head_of_hats(lead_of_the_verb):
        arcs = numpy.full((4, 4), -9, numpy.float32)
        arcs[[0, 1, 2, 3, 3], [0, 0, 3, 1, 0]] = 0, 0, 0, 0, lead_of_the_verb
        favour_phrases(arcs, tree.parents, 1)
        return tree.words[best_heads(arcs)[3]]

    assert (head_of_hats(0.5), head_of_hats(3)) == ("men", "See")

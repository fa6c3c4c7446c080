import torch

from spacy_disco.decoding.analysis import Sentence
from spacy_disco.decoding.ensemble import Mean
from spacy_disco.models.parser import head_shim

from .. import tiny

TREE = tiny.TRAINED_ON[6]


def scored(nlp):
    model = nlp.get_pipe("disco_constituency").model
    (example,) = tiny.examples_of(nlp, [TREE])
    vectors = torch.from_numpy(model.get_ref("tok2vec").predict([example.predicted])[0])
    head = head_shim(model).module.eval()
    return head.decoder, head.score(vectors[None], torch.tensor([len(TREE)]))


@torch.no_grad()
def test_the_mean_of_networks_is_decoded_like_one(nlp):
    untrained = tiny.train(tiny.pipeline(disco_constituency=tiny.parser_config()), steps=0)
    (decode, good), (_, bad) = scored(nlp), scored(untrained)

    def tree(scores):
        return decode(scores, [Sentence(TREE.words)])[0].tree

    assert tree(bad) != TREE
    assert tree(Mean([good, good])).scores == tree(good).scores
    assert tree(Mean([good, good, good, bad])) == TREE
    assert tree(Mean([good, good, good, bad])).score < tree(good).score

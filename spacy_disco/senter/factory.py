"""The entry point of `disco_senter`.

spaCy imports this file for every pipeline, ours or not, so it imports the component only when one
is made.
"""

from collections.abc import Callable
from typing import Any

from spacy.language import Language
from thinc.api import Model


@Language.factory(
    "disco_senter",
    assigns=["token.is_sent_start", "doc.sents"],
    default_config={
        "model": {"@architectures": "spacy_disco.Senter.v1"},
        "split_lines": False,
        "overwrite": False,
        "scorer": {"@scorers": "spacy.senter_scorer.v1"},
    },
    default_score_weights={"sents_f": 1.0, "sents_p": 0.0, "sents_r": 0.0},
)
def make_disco_senter(
    nlp: Language,
    name: str,
    model: Model[Any, Any],
    split_lines: bool,
    overwrite: bool,
    scorer: Callable[..., dict[str, Any]] | None,
) -> Any:
    from .component import DiscoSenter

    return DiscoSenter(
        nlp.vocab, model, name, split_lines=split_lines, overwrite=overwrite, scorer=scorer
    )

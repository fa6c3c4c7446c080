import pickle
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import pytest

from spacy_disco import DiscoError, Pattern, Tree
from spacy_disco.search import SearchCancelled, SearchTimeout

FLAT = Tree(["a" * 60] * 40, ["N"] * 40 + ["ROOT"], [40] * 40 + [-1], id="s7")
NAMES = "abcdef"
ENDLESS = [
    r"/^(a|aa)+\1\d$/",
    r"{word} == /^(a|aa)+\1\d$/#1%x",
    "ROOT" + "".join(f" < N={n}" for n in NAMES) + "".join(f" !< ={n}" for n in NAMES),
]


@pytest.mark.parametrize("text", ENDLESS)
def test_an_endless_search_is_stopped_in_any_thread(text):
    pattern = pickle.loads(pickle.dumps(Pattern(text, time_limit=0.05)))
    with ThreadPoolExecutor(1) as pool, pytest.raises(SearchTimeout, match="on the tree s7"):
        pool.submit(pattern.search, FLAT).result()
    with pytest.raises(SearchTimeout, match="--time-limit"):
        FLAT.matches(text, time_limit=0.05)


@pytest.mark.parametrize("text", ENDLESS)
def test_an_endless_search_can_be_cancelled(text):
    asked = count()
    with pytest.raises(SearchCancelled):
        Pattern(text, time_limit=None).search(FLAT, cancelled=lambda: next(asked) == 2)


def test_nested_repeats_need_not_be_endless():
    assert FLAT.search(r"/^((\w*)*)*\d$/") == []


def test_a_cancelled_search_starts_no_tree():
    with pytest.raises(SearchCancelled):
        Pattern("N").search(FLAT, cancelled=lambda: True)


def test_time_between_matches_is_the_callers(monkeypatch):
    now = [0.0]
    for module in ("clock", "pattern"):
        monkeypatch.setattr(f"spacy_disco.search.{module}.monotonic", lambda: now[0])
    for _ in Pattern("N=a").matches(FLAT):
        now[0] += 60
    assert now == [2400]


@pytest.mark.parametrize("limit", [0, -1, float("nan")])
def test_a_limit_is_positive(limit):
    with pytest.raises(DiscoError, match="more than 0"):
        Pattern("N", time_limit=limit)

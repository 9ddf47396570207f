from array import array

import pytest
from hypothesis import given
from hypothesis import strategies as st

from estante.search import array_scoring, scoring
from estante.search.bm25 import impact
from estante.search.scoring import PlainScores
from estante.search.weighted import Postings, WeightedQuery, WeightedTerm

SIZE = 13
CODES = st.builds(lambda length, stem: length << 16 | stem << 8 | 1, st.integers(1, 3), st.integers(1, 2))
FORMS = st.tuples(st.sampled_from([1e-9, 0.3, 0.31, 900.0]), st.dictionaries(st.integers(1, 12), CODES))
KEYS = st.sets(st.integers(1, SIZE + 2))


def term(forms):
    postings = (Postings(weight, array("I", x), array("I", x.values())) for weight, x in forms)
    return WeightedTerm(dict(zip("abc", postings, strict=False)), list("ab"[: len(forms)]), 1.0, [])


@pytest.mark.parametrize("scorer", [PlainScores, array_scoring.ArrayScores])
@given(
    words=st.lists(st.lists(FORMS, max_size=3), min_size=1, max_size=3),
    phrases=st.lists(KEYS, max_size=2),
    only=st.none() | KEYS,
    allowed=st.none() | KEYS,
    without=st.sets(st.integers(1, SIZE + 2), max_size=3),
    count=st.integers(1, SIZE),
)
def test_the_best_are_those_of_a_full_sort(scorer, words, phrases, only, allowed, without, count):
    every = {
        key: sum(weight * impact(2.5, codes[key]) for word in words for weight, codes in word if key in codes)
        + sum(0.5 for keys in phrases if key in keys)
        for key in range(SIZE)
        if key not in without and (allowed is None or key in allowed)
    }
    every = {key: score for key, score in every.items() if (score if only is None else key in only)}
    typed = {key: x for key, x in every.items() if all(any(key in y for _, y in word[:2]) for word in words)}
    terms = [term(word) for word in words]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(array_scoring, "_COLUMNS", 4)
        patch.setattr(scoring, "_SAMPLED", 2)
        query = WeightedQuery(terms, [(0.5, keys) for keys in phrases], [], only, allowed, without)
        scores = scorer(query, 2.5, SIZE)
        results = [(scores.best(count), every), (scores.best_typed(terms, count), typed)]
    assert scores.total() == len(every)
    for best, expected in results:
        assert list(best.values()) == pytest.approx(sorted(expected.values())[::-1][:count], 1e-12, 0)
        assert best == pytest.approx({key: expected[key] for key in best}, 1e-12, 0)
        assert list(best) == sorted(best, key=lambda key: (-best[key], key))

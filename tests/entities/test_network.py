"""The hand-written mathematics, against enumeration and finite differences."""

import json
from dataclasses import replace
from itertools import product

import numpy as np
import pytest

from estante.entities import crf
from estante.entities.examples import distributions
from estante.entities.features import CLASSES, describe
from estante.entities.model_file import load_tagger, save_tagger, shipped_tagger
from estante.entities.network import HEAD_WEIGHTS, Network, NetworkSize, initial
from estante.entities.scheme import TagSet
from estante.entities.tokens import tokenise
from estante.language.models import Language
from estante.text.analyser import name_words

# With one category the tags are O, B, I, E and S.
LEGAL = {(a, b) for a in (0, 3, 4) for b in (0, 1, 4)} | {(a, b) for a in (1, 2) for b in (2, 3)}


def paths(scores, transitions):
    for path in product(range(5), repeat=len(scores)):
        moves = list(zip(path, path[1:], strict=False))  # noqa: RUF007
        if LEGAL.issuperset(moves):
            yield (
                path,
                np.exp(scores[range(len(path)), path].sum() + sum(transitions[move] for move in moves)),
            )


def test_marginals_are_those_of_every_legal_path():
    random = np.random.default_rng(0)
    scores, transitions = random.normal(size=(4, 5)), random.normal(size=(5, 5))
    expected = np.zeros((4, 5))
    for path, weight in paths(scores, transitions):
        expected[range(4), path] += weight
    assert crf.marginals(scores[:, None], transitions)[:, 0] == pytest.approx(expected / expected[0].sum())


def test_soft_targets_give_the_gradient_of_the_cross_entropy():
    random = np.random.default_rng(0)
    scores, transitions, targets = (
        random.normal(size=(3, 5)),
        random.normal(size=(5, 5)),
        random.random((3, 5)),
    )
    teacher = dict(paths(np.log(targets), np.zeros((5, 5))))

    def loss(scores, transitions):
        student = dict(paths(scores, transitions))
        logs = {path: np.log(weight / sum(student.values())) for path, weight in student.items()}
        return -sum(weight * logs[path] for path, weight in teacher.items()) / sum(teacher.values())

    by_scores, by_transitions = crf.gradients(scores[:, None], transitions, targets[:, None])
    a, b = 1e-6 * random.normal(size=(3, 5)), 1e-6 * random.normal(size=(5, 5))
    numeric = (loss(scores + a, transitions + b) - loss(scores - a, transitions - b)) / 2
    assert (by_scores[:, 0] * a).sum() + (by_transitions * b).sum() == pytest.approx(numeric, rel=1e-4)


def test_gradients_match_finite_differences(monkeypatch):
    random, scheme = np.random.default_rng(0), TagSet(("A",), (("A", "X"), ("A", "Y")), True, plain=("A",))
    shipped = load_tagger(shipped_tagger(Language("pt")))
    features = describe([tokenise("o Rui Sá saiu").words], shipped.lexicon, shipped.classes)[
        np.arange(4)[:, None]
    ]
    targets = np.array([[0, -1, -1, -1, 0], [1, 1, 1, 2, 4], [3, 1, -1, -1, 4], [-1, -1, -1, -1, 0]])[:, None]
    weights = {
        name: array + random.normal(0, 0.05, array.shape)
        for name, array in initial(scheme, NetworkSize(80, 16), random).items()
    }
    analytic = Network(weights, scheme, shipped.lexicon).gradients(
        features, distributions(targets, scheme), lambda shape, _: np.ones(shape)
    )
    monkeypatch.setattr(crf, "marginals", lambda scores, _: scores)

    def loss(changed):
        outputs = Network(weights | changed, scheme, shipped.lexicon).probabilities(features)[:, 0]
        weighed = dict(paths(outputs[:, :5], (weights | changed)["transitions"]))
        total = -np.log(
            sum(w for path, w in weighed.items() if path[:3] == (0, 1, 3)) / sum(weighed.values())
        )
        weighed = dict(paths(outputs[:, -5:], (weights | changed)["plain_transitions"]))
        total -= np.log(weighed[0, 4, 4, 0] / sum(weighed.values()))
        for wanted, head, weight in zip(targets[:, 0, 1:4].T, scheme.heads, HEAD_WEIGHTS, strict=True):
            total -= weight * np.log(outputs[:, head][wanted >= 0, wanted[wanted >= 0]]).sum()
        return total

    for name, array in weights.items():
        step = 1e-6 * random.normal(size=array.shape)
        numeric = (loss({name: array + step}) - loss({name: array - step})) / 2
        assert (analytic[name] * step).sum() == pytest.approx(numeric, rel=1e-4), name


@pytest.mark.parametrize("language", ["pt", "en"])
def test_every_word_list_has_a_bit(language):
    assert len(name_words(language)) <= CLASSES


@pytest.mark.parametrize("links", [None, {"of": 0, "the": 1}])
def test_a_tagger_keeps_its_languages_small_words(tmp_path, links):
    shipped = load_tagger(shipped_tagger(Language("pt")))
    few = np.zeros(1, np.uint8)
    lexicon = replace(shipped.lexicon, keys=few, rows=few, rarities=few, vectors=shipped.lexicon.vectors[:2])
    lexicon = replace(lexicon, links=links or lexicon.links)
    save_tagger(replace(shipped, lexicon=lexicon, networks=shipped.networks[:1]), tmp_path / "a.tagger")
    with np.load(tmp_path / "a.tagger") as arrays:
        assert json.loads(arrays["header"].tobytes())["format"] == 3
    assert load_tagger(tmp_path / "a.tagger").lexicon.links == lexicon.links

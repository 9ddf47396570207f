"""The order in which to ask: each answer should settle as much doubt as it can, beyond its own document."""

from collections.abc import Sequence

import numpy as np

from estante.categorize.default.inputs import embed
from estante.categorize.learning.ridge import kernel
from estante.collection import Collection
from estante.collection.label import Label
from estante.text.algebra import centred
from estante.text.bags import read_bags
from estante.text.features import FeatureParameters, learn_space
from estante.text.quotations import own_text
from estante.text.recognition import language_for
from estante.text.sparse import summed

#: The doubtful documents that are compared, those of them that are put in order, and the answered ones
#: that count as known.
CANDIDATES, ORDERED, KNOWN = 1_000, 500, 1_000
#: The candidates are spread over the least sure fifth of a large collection, up to so many documents.
DOUBTFUL_SHARE, MAX_DOUBTFUL = 0.2, 20_000
#: The characters read of each.
OPENING = 1_000
#: Against a similarity of 1: how little one answer says of its like, and from where a text is a mere copy.
NOISE, COPY = 0.5, 0.9
#: The part of the similarity that comes from having the same category and runner-up.
LABEL_SHARE = 0.15


def teaching_order(collection: Collection, category: int | str | None) -> list[str]:
    """The ids of the unanswered documents that would teach most, in or under a category or in all."""
    labels, answered = collection.labels, collection.labels.answers.latest()
    wanted = int(np.clip(DOUBTFUL_SHARE * len(collection.documents), CANDIDATES, MAX_DOUBTFUL))
    doubtful = labels.least_sure(wanted, category)
    doubtful = [x for x in doubtful if x.confidence is not None and x.id not in answered]
    if len(doubtful) > CANDIDATES:
        doubtful = [doubtful[n * len(doubtful) // CANDIDATES] for n in range(CANDIDATES)]
    if len(doubtful) < 2:
        return [label.id for label in doubtful]
    compared = [*doubtful, *labels.of(list(answered)[:: len(answered) // KNOWN + 1]).values()]
    keys = collection.documents.keys_of(label.id for label in compared)
    texts = {x.id: own_text(x.text)[:OPENING] for x in collection.documents.by_keys(keys.values())}
    similarities = _similarities(
        [texts.get(x.id, "") for x in compared], compared, language_for(collection).code
    )
    doubts = np.array(
        [1 - abs((x.confidence or 0) - (x.runner_up_confidence or 0)) for x in doubtful], np.float32
    )
    return [doubtful[place].id for place in most_teaching(similarities, doubts, ORDERED)]


def most_teaching(similarities: np.ndarray, doubts: np.ndarray, count: int) -> list[int]:
    """The places of `count` candidates, chosen greedily to reduce a Gaussian process's variance (Cohn 1996).

    `similarities` is square: the candidates, of (candidates,) `doubts` u, then the answered documents. For
    the covariance C that is left after those and the ones already chosen, the next has the highest
    ``u[j] Σ_i≠j u[i] C[i, j]² / (C[j, j] + NOISE)``. Copies of a chosen or answered text come last.
    """
    size, count = len(doubts), min(count, len(doubts))
    across, known = similarities[:size, size:], similarities[size:, size:]
    noise = NOISE * np.eye(len(known), dtype=np.float32)
    covariance = similarities[:size, :size] - across @ np.linalg.solve(known + noise, across.T)
    variances, reach = covariance.diagonal().copy(), covariance**2 @ doubts
    copied = across.max(axis=1, initial=0) > COPY
    factors, chosen = np.zeros((count, size), np.float32), list[int]()
    for step in range(count):
        gains = doubts * np.maximum(reach - doubts * variances**2, 0) / (variances + NOISE)
        gains = np.where(copied, doubts - 2, gains + 1e-6 * doubts)
        gains[chosen] = -np.inf
        chosen.append(best := int(gains.argmax()))
        copied |= similarities[best, :size] > COPY
        # C is `covariance` less the squares of the factors so far, and loses that of a new one.
        earlier = factors[:step]
        factor = (covariance[best] - earlier[:, best] @ earlier) / np.sqrt(variances[best] + NOISE)
        weighted = doubts * factor
        reach += factor * (
            factor * (weighted @ factor) - 2 * (covariance @ weighted - earlier @ weighted @ earlier)
        )
        variances -= factor**2
        factors[step] = factor
    return chosen


def _similarities(texts: Sequence[str], labels: Sequence[Label], language: str) -> np.ndarray:
    """(texts, texts), at most 1: by terms, by word vectors and by the categories in question."""
    bags = read_bags(texts, language, every_word=True)
    space = learn_space(bags, read_bags([], language), language, 50_000, FeatureParameters(min_pair_df=2))
    features = space.features(bags, embed(bags, language))
    names = [name or "" for label in labels for name in (label.category, label.runner_up)]
    confidences = [x or 0 for label in labels for x in (label.confidence, label.runner_up_confidence)]
    known, columns = np.unique(names, return_inverse=True)
    leanings = summed(
        np.array(confidences), np.arange(len(names)) // 2, columns, (len(labels), len(known))
    ).toarray()
    leanings = np.sqrt(LABEL_SHARE * leanings / np.maximum(leanings.sum(axis=1, keepdims=True), 1e-6))
    half = np.float32((1 - LABEL_SHARE) / 2) ** 0.5
    return kernel(half * features.terms, np.hstack([half * centred(features.vectors), leanings]))

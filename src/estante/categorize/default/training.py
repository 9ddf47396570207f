"""Self-training: from seed scores to the scores on which the views agree."""

from collections.abc import Iterator

import numpy as np

from estante.categorize.algebra import softmax, spread
from estante.categorize.default.corpus import TrainingCorpus
from estante.categorize.default.views import NaiveBayes, Ridge
from estante.categorize.parameters import TrainingParameters
from estante.progress import track
from estante.text.algebra import centred, unit
from estante.text.sparse import above


class SelfTrainer:
    """The views of a corpus, for categories described by (categories, dimensions) `vectors`.

    They are naive Bayes on the terms, ridge regressions on the vectors and on LSA, the neighbours' labels,
    the cosine to each category's centroid, and the consensus: the mean seed scores of a document's category.
    """

    def __init__(self, corpus: TrainingCorpus, vectors: np.ndarray, p: TrainingParameters) -> None:
        self._weights, self._graph, self._p = corpus.weights, corpus.transitions(), p
        self._bayes = NaiveBayes(corpus.terms, p)
        self._ridge = Ridge(corpus.dense, corpus.weights, p.ridge_penalty)
        self._lsa = Ridge(centred(corpus.lsa.coordinates), corpus.weights, p.lsa_penalty)
        self._dense, self._described = corpus.dense, centred(vectors)
        self._narrowness = float(np.interp(len(vectors), [p.few_categories, p.many_categories], [0, 1]))

    def train(self, seeds: np.ndarray, rounds: int) -> np.ndarray:
        """(documents, categories) scores, like the `seeds`.

        Each round: ``scale * standardised(seeds + trust * Σ weight * view) + trust^¼ prior_weight log P(c)``,
        where trust grows from 0 to 1 with the documents for each category.
        """
        p, weights, categories = self._p, self._weights, seeds.shape[1]
        total = float(weights.sum())
        trust = total / (total + p.half_documents + p.half_per_category * categories)
        labels = softmax(p.initial_scale * seeds)
        with track("categorize.learning", rounds) as advance:
            for _ in range(rounds):
                priors = (weights @ labels + p.prior_smoothing) / (total + p.prior_smoothing * categories)
                scores = seeds.copy()
                for weight, view in self.views(seeds, labels, priors * categories + p.share_smoothing):
                    scores += trust * weight / spread(view, weights) * view
                scores -= scores.mean(axis=1, keepdims=True)
                scores *= p.scale / spread(scores, weights)
                scores += p.prior_weight * trust**0.25 * np.log(priors)
                labels = p.momentum * labels + (1 - p.momentum) * softmax(scores)
                advance(1)
        return scores

    def views(
        self, seeds: np.ndarray, labels: np.ndarray, shares: np.ndarray
    ) -> Iterator[tuple[float, np.ndarray]]:
        """Each view's weight and scores, from soft labels and the categories' sizes against an even split."""
        p, sharp = self._p, labels**self._p.sharpening
        sharp /= sharp.sum(axis=1, keepdims=True)
        yield p.bayes_weight, self._bayes.scores(sharp, self._weights * labels.max(axis=1) ** 2)
        yield p.ridge_weight, self._ridge.predict(sharp) / shares**p.ridge_balance
        yield p.graph_weight, self._graph @ sharp / shares**p.graph_balance
        members = (sharp * self._weights[:, None]).T
        if broadness := 1 - self._narrowness:
            yield broadness * p.lsa_weight, self._lsa.predict(sharp) / shares**p.ridge_balance
            sums, (count, width) = members @ self._dense, self._described.shape
            sums[:count, :width] += p.centroid_smoothing * self._described
            yield broadness * p.centroid_weight, self._dense @ unit(sums).T
        if self._narrowness:
            if len(members) > p.max_dense_categories:
                sharp, members = above(sharp, p.min_label), above(members.T, p.min_label).T
            means = members @ seeds / (members.sum(axis=1)[:, None] + 1)
            yield self._narrowness * p.consensus_weight, sharp @ means

"""McCallum and Nigam's bootstrapping (1999): labels by keyword, then naive Bayes with EM.

Their shrinkage needs a hierarchy of categories. These are flat, so it is left out.
"""

from collections.abc import Sequence

import numpy as np

from estante.categorize.algebra import softmax
from estante.categorize.categories import Category
from estante.categorize.end.bootstrapping import best_or_none
from estante.categorize.end.classifiers import TrainingSet, naive_bayes
from estante.categorize.end.counts import SampleCounts
from estante.categorize.end.scorers import CountScorer
from estante.text.bags import read_bags

MOST_ROUNDS = 20
#: The rounds end when no more than this share of the documents changes category.
SETTLED = 0.002


def keyword_labels(counted: SampleCounts, categories: Sequence[Category], language: str) -> np.ndarray:
    """For each text, the category whose name and words it has most often. A phrase needs all its words."""
    columns = {stem: column for column, stem in enumerate(counted.vocabulary.stems)}
    texts = counted.counts[: -len(categories)].tocsc()
    hits = np.zeros((texts.shape[0], len(categories)))
    for place, category in enumerate(categories):
        phrases = {frozenset(read_bags([each], language).stems) for each in (category.name, *category.words)}
        for stems in phrases:
            if stems and stems <= columns.keys():
                hits[:, place] += texts[:, [columns[stem] for stem in stems]].toarray().min(axis=1)
    return best_or_none(hits)


def expectation_maximisation(training: TrainingSet, pool: np.ndarray) -> CountScorer:
    """Train on the given labels; then, in turn, label the rows of `pool` softly and train on those."""
    scorer, members, counts = naive_bayes(training), training.members.copy(), training.counts[pool]
    earlier = np.full(len(pool), -1)
    for _ in range(MOST_ROUNDS):
        members[pool] = probabilities = softmax(scorer.totals(counts))
        scorer, best = naive_bayes(TrainingSet(training.counts, members)), probabilities.argmax(axis=1)
        if (best != earlier).mean() <= SETTLED:
            break
        earlier = best
    return scorer

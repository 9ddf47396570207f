"""Drawing an audit's sample, and weighing the answers that come back.

Each document gets a random priority, once. The sample is the documents of the lowest priorities, so it can
grow, or be answered only in part, and still be a stratified random sample.
"""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Flags = NDArray[np.bool_]

#: The confidences that part the bands.
CUTS = (0.5, 0.75, 0.9, 0.97)
#: Each band's sampling rate, relative to the first's. It is Neyman's allocation, sqrt(1 - confidence²),
#: with a floor for a model that is surer than it should be.
RATES = np.array([1.0, 0.85, 0.65, 0.5, 0.4])


def bands_of(confidences: Floats) -> Ints:
    return np.digitize(confidences, CUTS)


def priorities(labels: Ints, bands: Ints, random: np.random.Generator) -> Floats:
    """(documents,): (rank + u) / size / rate, where a stratum is one label in one band.

    Ranks are a random order within the stratum, and u is uniform and the same for all of it. So a document's
    priority is below t with probability t × rate, and every stratum has its due to within one document.
    """
    _, strata, sizes = np.unique(labels * len(RATES) + bands, return_inverse=True, return_counts=True)
    order = np.lexsort((random.random(len(labels)), strata))
    ranks = np.empty(len(labels))
    ranks[order] = np.arange(len(labels)) - np.repeat(sizes.cumsum() - sizes, sizes)
    return np.asarray((ranks + random.random(len(sizes))[strata]) / sizes[strata] / RATES[bands])


def design_weights(sizes: Floats, waves: Ints, bands: Ints) -> Floats:
    """(answers,): how many documents each answer stands for, the inverse of its inclusion probability.

    `sizes` is (waves, bands). A weight is its band's documents over its answers. In a wave where some band
    has no answer yet, weights are inverse to the rates, and add up to the wave (Hájek's estimator).
    """
    counts = np.zeros_like(sizes)
    np.add.at(counts, (waves, bands), 1)
    complete = ((counts > 0) | (sizes == 0)).all(axis=1)
    scale = sizes.sum(axis=1)[waves] / (counts / RATES).sum(axis=1)[waves]
    return np.where(complete[waves], sizes[waves, bands] / counts[waves, bands], scale / RATES[bands])

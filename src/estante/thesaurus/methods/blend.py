"""The default method: several views of the terms, each scaled to its own spread, and summed."""

import numpy as np

from estante.language.vectors import unit, vectors_for
from estante.thesaurus.corpus import Corpus, Counts
from estante.thesaurus.methods import Found
from estante.thesaurus.model import Settings
from estante.thesaurus.reduction import reduce
from estante.thesaurus.similarity import cosine, nearest, weighted_jaccard
from estante.thesaurus.weights import global_weights, local_weights, positive_pmi, without_singletons


def blend(corpus: Corpus, settings: Settings) -> Found:
    counts = corpus.contexts("preferred")
    matrix = without_singletons(counts.matrix) if settings.cut else counts.matrix
    weights = positive_pmi(matrix)
    reduced = reduce(weights)
    own = unit(reduced.vectors * np.sqrt(reduced.values))
    general = unit(vectors_for(corpus.language).of([term.key for term in corpus.terms]))
    syntax = (
        Counts(matrix, counts.names)
        .of_roles("adjective", "noun", "complement", "subject", "object", "oblique", "modifies")
        .matrix
    )
    views = [cosine(own), cosine(general), weighted_jaccard(local_weights(syntax), global_weights(syntax))]
    return Found(
        nearest(lambda rows: views[0](rows) + views[1](rows) + views[2](rows), len(corpus)),
        Counts(weights, counts.names),
        np.hstack([own, general]),
    )

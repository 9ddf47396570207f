"""t2 and t3: terms that share syntactic contexts (Grefenstette 1994; Granada 2011, 3.2.1 and 4.3)."""

import numpy as np
from scipy import sparse

from estante.text.numbering import Numbering
from estante.thesaurus.corpus import ContextMatrix, Corpus
from estante.thesaurus.methods import Neighbourhoods
from estante.thesaurus.model import ThesaurusSettings
from estante.thesaurus.similarity import nearest, sketch, weighted_jaccard
from estante.thesaurus.weights import global_weights, local_weights, without_singletons

#: He does not tell ADJ, NN and NNPREP apart.
_ROLES = dict.fromkeys(["adjective", "noun", "complement"], "modifier") | {
    role: role for role in ("subject", "object", "oblique")
}


def t2(corpus: Corpus, settings: ThesaurusSettings) -> Neighbourhoods:
    return _by_jaccard(syntactic_counts(corpus, cut=settings.cut is not False))


def t3(corpus: Corpus, settings: ThesaurusSettings) -> Neighbourhoods:
    return _by_jaccard(syntactic_counts(corpus, cut=settings.cut is True))


def syntactic_counts(corpus: Corpus, *, cut: bool) -> ContextMatrix:
    """The modifiers and verbs of nouns and whole noun phrases, without the prepositions."""
    counts = corpus.contexts("whole").of_roles(*_ROLES)
    names = Numbering[str]()
    words = (name.split(" ") for name in counts.names)
    columns = [names[f"{_ROLES[parts[0]]} {parts[-1]}"] for parts in words]
    ones = np.ones(len(columns), np.float32)
    merging = sparse.csr_array((ones, (np.arange(len(columns)), columns)), (len(columns), len(names)))
    matrix = counts.matrix @ merging
    return ContextMatrix(without_singletons(matrix) if cut else matrix, list(names))


def _by_jaccard(counts: ContextMatrix) -> Neighbourhoods:
    local, weights = local_weights(counts.matrix), global_weights(counts.matrix)
    total = sparse.csr_array(local * weights.astype(np.float32))
    neighbours = nearest(weighted_jaccard(local, weights), local.shape[0])
    return Neighbourhoods(neighbours, ContextMatrix(total, counts.names), sketch(total))

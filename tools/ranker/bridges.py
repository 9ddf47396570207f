"""The logistic regression that weighs proposed bridges."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from benchmarks.coreference import Marked, is_marked_bridge
from estante.discourse.lexicon import AnaphoraLexicon
from estante.discourse.mentions import Mention
from estante.discourse.ranking.bridging import find_bridges, proposals
from estante.discourse.ranking.chaining import Chains, find_chains, rank
from estante.discourse.ranking.network import Network
from estante.discourse.ranking.resolver import score
from tools.ranker.examples import Corpus

FOLDS = 10


@dataclass(frozen=True)
class Chained:
    """A text with marked bridges, and the chains that the ranker finds in it."""

    marked: Marked
    mentions: list[Mention]
    chains: Chains
    lexicon: AnaphoraLexicon

    def is_right(self, anaphor: Mention, anchor: Mention) -> bool:
        return is_marked_bridge(self.marked, (anaphor.start, anaphor.end), (anchor.start, anchor.end))


def chained(corpus: Corpus, ranker: Network) -> Iterator[Chained]:
    (scores,) = score([ranker], corpus.table, corpus.pairs, corpus.pairs.blocks())
    ranking = rank(corpus.pairs.candidates, scores)
    for marked, document, opening in corpus.by_document():
        chains = find_chains(document.mentions, ranking.of(opening, len(document.mentions)))
        yield Chained(marked, document.mentions, chains, corpus.table.lexicon)


def examples(text: Chained) -> list[tuple[dict[str, int], bool]]:
    found = proposals(text.mentions, text.chains, text.lexicon)
    return [(dict.fromkeys(it.features, 1), text.is_right(it.anaphor, it.anchor)) for it in found]


def fit(rows: Sequence[tuple[dict[str, int], bool]]) -> dict[str, float]:
    features, labels = zip(*rows, strict=True)
    columns = DictVectorizer(sort=True)
    model = LogisticRegression(C=0.2, fit_intercept=False, max_iter=500)
    model.fit(columns.fit_transform(features), labels)
    return {
        name: round(float(it), 3) for name, it in zip(columns.feature_names_, model.coef_[0], strict=True)
    }


def cross_validated(scored: Sequence[Chained], others: Sequence[Chained]) -> list[bool]:
    """Whether each bridge found in the `scored` texts is right, by weights that never saw its text."""
    rows, more = list(map(examples, scored)), [row for text in others for row in examples(text)]
    verdicts = []
    for fold in range(FOLDS):
        weights = fit(more + [row for place, own in enumerate(rows) if place % FOLDS != fold for row in own])
        for text in scored[fold::FOLDS]:
            bridges = find_bridges(text.mentions, text.chains, text.lexicon, weights)
            verdicts += [text.is_right(anaphor, it.antecedent) for anaphor, it in bridges.items()]
    return verdicts

"""Names and words for groups, from the phrases of their documents."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from estante.categorize.categories import Category, excluded_text, is_catch_all
from estante.categorize.discovery.parameters import NamingParameters
from estante.categorize.discovery.phrases import find_phrases
from estante.categorize.discovery.pile import Pile
from estante.categorize.explaining import telling_words
from estante.language.profile import profile
from estante.messages import Message
from estante.text.algebra import best_first, unit
from estante.text.analyser import analyser_for, form_of


@dataclass(frozen=True, slots=True)
class Candidate:
    """A phrase that could name a group."""

    phrase: int
    text: str
    merit: float


class Namer:
    """Names the groups of one pile, each unlike the names that are `taken` and those that it gave before."""

    def __init__(
        self, pile: Pile, texts: Sequence[str], language: str, taken: Iterable[str], p: NamingParameters
    ) -> None:
        self._pile, self._p, self._analyser = pile, p, analyser_for(language)
        self._phrases = find_phrases(texts, pile.corpus.inputs.bags, language, p)
        self._frequencies = pile.weights @ self._phrases.holders
        self._places = {word: place for place, word in enumerate(pile.corpus.inputs.bags.words)}
        self._conjunction = profile(language).word_list("phrase-conjunctions")[0]
        self._taken = set(map(self._key, taken))

    def categories(self, labels: np.ndarray, parents: np.ndarray) -> list[Category]:
        """A category for each group of the (documents,) `labels`, under its one of the (groups,) `parents`.

        Documents labelled -1 are in no group, and only show what is common everywhere.
        """
        groups = [labels == group for group in range(len(parents))]
        candidates = list(map(self._candidates, groups))
        names, inputs = self._assign(candidates), self._pile.corpus.inputs
        words = telling_words(
            inputs.bags, inputs.features.in_terms, labels % (len(groups) + 1), len(groups) + 1
        )
        above: dict[int, tuple[str, ...]] = {}
        for parent in np.flatnonzero(np.bincount(parents) > 1).tolist():
            children = np.flatnonzero(parents == parent).tolist()
            above[parent] = (self._parent_name([groups[x] for x in children], [names[x] for x in children]),)
        return [
            Category(name, tuple(words[group][: self._p.words]), above.get(parents[group], ()))
            for group, name in enumerate(names)
        ]

    def _candidates(self, group: np.ndarray) -> list[Candidate]:
        """The phrases for the documents of a mask, the best first.

        A good name is in many of them and few others (F), means what they do, is a noun phrase, and is whole.
        """
        p, phrases, weights = self._p, self._phrases, self._pile.weights * group
        rows = np.flatnonzero(group)
        inside, size = weights[rows] @ phrases.holders[rows], weights.sum()
        telling = inside / size > self._frequencies / self._pile.weights.sum()
        merits = (2 * inside * telling / (size + self._frequencies)) ** p.coverage_power
        merits *= np.maximum(phrases.nominality, p.min_nominality) ** p.nominality_power
        merits *= np.where(phrases.lengths > 1, p.phrase_bonus, 1)
        vectors = self._pile.corpus.inputs.features.vectors
        centroid = weights[rows] @ vectors[rows] / size
        meaning = unit(centroid - 0.5 * self._pile.corpus.centre[: len(centroid)])
        found, some = [], np.flatnonzero(merits)
        for phrase in some[best_first(merits[some])[: p.shortlist]].tolist():
            occurrences = phrases.occurrences(phrase, group)
            text = phrases.written(phrase, occurrences, p.lower_share)
            merit = merits[phrase] * max(self._vector(text) @ meaning, p.min_closeness) ** p.closeness_power
            merit *= np.interp(phrases.continued(occurrences), [p.fragment_share, 1], [1, 0.1])
            found.append(Candidate(phrase, text, merit * (1 if text.islower() else p.proper_penalty)))
        return sorted(found, key=lambda each: -each.merit)

    def _assign(self, candidates: Sequence[Sequence[Candidate]]) -> list[str]:
        """A name for each group. One that several want goes to the group that it suits best."""
        names = [""] * len(candidates)
        offers = [(each, group) for group, listed in enumerate(candidates) for each in listed]
        for each, group in sorted(offers, key=lambda offer: -offer[0].merit):
            if not names[group] and self._take(each.text):
                names[group] = each.text
        return [name or self._numbered() for name in names]

    def _parent_name(self, children: Sequence[np.ndarray], names: Sequence[str]) -> str:
        """A phrase that all the children have, or else the names of the two largest."""
        whole, holders = np.any(children, axis=0), self._phrases.holders
        candidates = self._candidates(whole)[:10]
        columns = holders[:, [each.phrase for each in candidates]]
        spans = np.array([child @ columns / child.sum() for child in children])
        spans = spans >= self._p.spanning_share * (whole @ columns) / whole.sum()
        reach = np.average(spans, axis=0, weights=[child.sum() for child in children])
        for each, share in zip(candidates, reach, strict=True):
            if share > 0.75 and each.merit > 0.4 * candidates[0].merit and self._take(each.text):
                return each.text
        joined = f"{names[0]} {self._conjunction} {names[1]}"
        return joined if self._take(joined) else self._numbered()

    def _vector(self, text: str) -> np.ndarray:
        forms = map(form_of, self._analyser.content(self._analyser.tokens(text)))
        places = [self._places[form] for form in forms if form in self._places]
        return unit(self._pile.corpus.inputs.embeddings.vectors[places].sum(axis=0))

    def _key(self, name: str) -> frozenset[str]:
        return frozenset(self._analyser.term_key(name).split())

    def _take(self, name: str) -> bool:
        """Reserve a name, unless it is in use or a scheme would read more into it, as into "Other goods"."""
        category = Category(name)
        if self._key(name) in self._taken or is_catch_all(category) or excluded_text(category):
            return False
        self._taken.add(self._key(name))
        return True

    def _numbered(self) -> str:
        names = (
            str(Message("discovery.unnamed", number=number)) for number in range(1, len(self._taken) + 2)
        )
        return next(filter(self._take, names))

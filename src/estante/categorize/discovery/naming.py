"""Names and words for groups, from the phrases of their documents."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from estante.categorize.categories import Category, excluded_text, is_catch_all
from estante.categorize.discovery.parameters import NamingParameters
from estante.categorize.discovery.phrases import find_phrases
from estante.categorize.discovery.pile import Pile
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
        groups, above = [labels == group for group in range(len(parents))], {}
        for parent in np.flatnonzero(np.bincount(parents) > 1).tolist():
            above[parent] = (self._parent_name([groups[x] for x in np.flatnonzero(parents == parent)]),)
        names = self._assign(list(map(self._candidates, groups)))
        return [
            Category(name, self._words(group), above.get(parent, ()))
            for name, group, parent in zip(names, groups, parents.tolist(), strict=True)
        ]

    def _shares(self, group: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """(phrases,) twice: the share of a mask's documents that have each, and that of the others."""
        rows, weights = np.flatnonzero(group), self._pile.weights
        inside, size = weights[rows] @ self._phrases.holders[rows], weights[rows].sum()
        return inside / size, (self._frequencies - inside + 1) / (weights.sum() - size + 1)

    def _words(self, group: np.ndarray) -> tuple[str, ...]:
        """The whole phrases by ``sqrt(p) log(p / q)``, as the sorter's learned words; each adds a stem."""
        p, phrases, (inside, outside) = self._p, self._phrases, self._shares(group)
        some, words, said = (
            np.flatnonzero((inside > outside) & (phrases.lengths <= p.max_word_length)),
            list[str](),
            set[str](),
        )
        telling = np.sqrt(inside[some]) * np.log(inside[some] / outside[some])
        for phrase in some[best_first(telling)[: p.shortlist]].tolist():
            if len(words) == p.words:
                break
            occurrences = phrases.occurrences(phrase, group)
            if phrases.continued(occurrences) <= p.max_continued:
                text = phrases.written(phrase, occurrences, p.lower_share)
                if not self._key(text) <= said:
                    words.append(text)
                    said |= self._key(text)
        return tuple(words)

    def _candidates(self, group: np.ndarray) -> list[Candidate]:
        """The phrases for the documents of a mask, the best first.

        A good name is in many of them and few others (F), means what they do, is a noun phrase, and is whole.
        """
        p, phrases, weights = self._p, self._phrases, self._pile.weights[group]
        (inside, outside), size = self._shares(group), weights.sum()
        merits = ((inside > outside) * 2 * inside * size / (size + self._frequencies)) ** p.coverage_power
        merits *= np.maximum(phrases.nominality, p.min_nominality)
        merits *= np.where(
            phrases.lengths > 1, p.phrase_bonus, np.where(phrases.subjects, p.subject_bonus, 1)
        )
        vectors = self._pile.corpus.inputs.features.vectors
        centroid = weights @ vectors[group] / size
        meaning = unit(centroid - p.centring * self._pile.corpus.centre[: len(centroid)])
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

    def _parent_name(self, children: Sequence[np.ndarray]) -> str:
        """A phrase that spans the children, or else the best one joined with the best for those it leaves."""
        p, whole, sizes = self._p, np.any(children, axis=0), np.sum(children, axis=1)
        candidates = self._candidates(whole)
        columns = self._phrases.holders[:, [each.phrase for each in candidates]]
        counts = np.array(children, np.float32) @ columns
        spans = counts / sizes[:, None] >= p.spanning_share * counts.sum(axis=0) / sizes.sum()
        for each, spanned in zip(candidates[: p.parent_shortlist], sizes @ spans, strict=False):
            if spanned >= p.min_spanned * sizes.sum() and self._take(each.text):
                return each.text
        if candidates:
            first = self._shortest_first(candidates)[0]
            left = [x for x, has in zip(children, spans[:, candidates.index(first)], strict=True) if not has]
            for second in self._shortest_first(self._candidates(np.any(left or children, axis=0))):
                joined = f"{first.text} {self._conjunction} {second.text}"
                if self._key(first.text).isdisjoint(self._key(second.text)) and self._take(joined):
                    return joined
        return next((each.text for each in candidates if self._take(each.text)), None) or self._numbered()

    def _shortest_first(self, candidates: Sequence[Candidate]) -> list[Candidate]:
        return sorted(candidates, key=lambda x: -x.merit * self._p.pair_length_penalty ** x.text.count(" "))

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

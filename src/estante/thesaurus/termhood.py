"""Which candidates are terms, and how typical each is, by the evidence of all their occurrences."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from estante.language.models import Language
from estante.language.profile import profile
from estante.text.analyser import analyser_for
from estante.text.vectors import spacy_vectors
from estante.text.words import normalise, split
from estante.thesaurus.spelling import has_article
from estante.thesaurus.vocabulary import VocabularyEntry


@dataclass(frozen=True, slots=True)
class TermhoodParameters:
    """The thresholds, the same for every language and collection."""

    #: The caps on terms; past them the most frequent are kept.
    most_nouns: int = 30_000
    most_phrases: int = 15_000
    #: The least share of a word's occurrences in the text in which it is a noun that heads a phrase.
    noun_share: float = 0.12
    function_word_share: float = 0.5
    #: A phrase is closed in this share of its occurrences, or `free` times and in the lesser share.
    closed_share: float = 0.3
    lesser_closed_share: float = 0.1
    #: Below this share of parsed occurrences, a phrase must be cohesive.
    parsed_share: float = 0.3
    #: A phrase is cohesive if it has this share of the occurrences of its rarest word.
    cohesion: float = 0.15
    #: A phrase is a piece of a longer one that has this share of its occurrences, and all but `free`.
    nested_share: float = 0.85
    free: int = 3
    #: The lesser share that makes a piece of what is hardly ever bare.
    lesser_nested_share: float = 0.75
    #: A phrase is a chain if it has less than this share of the occurrences of the phrase that ends it.
    chain_share: float = 1 / 3
    #: What is left of the typicality of a loose phrase, of a vague noun, and of a person's or place's name.
    loose_weight: float = 0.5
    #: And of a description: "contratações similares".
    descriptive_weight: float = 0.25
    vague_weight: float = 0.1
    proper_weight: float = 0.25


PARAMETERS = TermhoodParameters()


@dataclass(frozen=True, slots=True)
class WordCounts:
    """How often the text has each form and each stem, whatever the parser made of them."""

    forms: Counter[str]
    stems: Counter[str]


class Termhood:
    """Judges candidates. `least` is the number of settings in which a term is seen."""

    def __init__(self, language: Language, counts: WordCounts, least: int) -> None:
        self._language, self._counts, self._least = language, counts, least
        listed = language.profile.word_list
        self._links, self._conjunctions = set(listed("phrase-links")), set(listed("phrase-conjunctions"))
        self._vague, self._describing = set(listed("phrase-vague")), set(listed("phrase-vague-modifiers"))
        self._function_words = language.profile.stop_words | set(listed("phrase-stop"))

    def choose(self, candidates: Sequence[VocabularyEntry], wanted: Set[str]) -> list[VocabularyEntry]:
        """The nouns, the whole phrases, and the candidates with a `wanted` key; by key."""

        def is_wanted(entry: VocabularyEntry) -> bool:
            return not wanted.isdisjoint(entry.keys)

        def best(some: Iterable[VocabularyEntry], most: int) -> list[VocabularyEntry]:
            ranked = sorted(some, key=lambda entry: (not is_wanted(entry), -entry.usage.fresh, entry.key))
            return ranked[:most]

        nouns = (x for x in candidates if not x.is_phrase and (is_wanted(x) or self._is_noun(x)))
        head_last = has_head_last(candidates)
        phrases = [x for x in candidates if x.is_phrase and (is_wanted(x) or self._is_phrase(x, head_last))]
        nested = nested_counts(x for x in candidates if x.usage.fresh >= self._least / 2)

        def is_whole(entry: VocabularyEntry) -> bool:
            return is_wanted(entry) or not self._is_piece(entry, max(nested[key] for key in entry.keys))

        chosen = best(filter(is_whole, nouns), PARAMETERS.most_nouns)
        chosen += best(filter(is_whole, phrases), PARAMETERS.most_phrases)
        return sorted(chosen, key=lambda entry: entry.key)

    def typicality(self, terms: Sequence[VocabularyEntry]) -> np.ndarray:
        """(terms,): √C · log(f / words / p), for C the C-value and p the probability in general text.

        C = log2(1 + content words) · free occurrences, after Frantzi et al. 2000. They lie outside the
        commonest longer term. A phrase has √(closed · bare) of them, and a noun bare² / fresh.
        The contrast is Ahmad et al.'s (1999). A word's p is read off its rank in the pretrained vectors by
        Zipf's law, and a phrase is taken to be ten times rarer than its rarest word.
        """
        vectors, stop = spacy_vectors(self._language), profile(self._language.code).stop_words
        parts = [[x for x in normalise(term.label).split() if x not in stop] or [term.key] for term in terms]
        rows = vectors.rows([word for part in parts for word in part])
        ranks = np.where(rows < 0, len(vectors.table), np.minimum(rows + 1, len(vectors.table)))
        sizes = np.array([len(part) for part in parts])
        general = 0.1 / np.maximum.reduceat(ranks, sizes.cumsum() - sizes) / np.where(sizes > 1, 10, 1)
        nested = nested_counts(terms)
        fresh = np.array([max(term.usage.fresh, 1) for term in terms])
        free = np.array([self._free(term, nested[term.key]) for term in terms])
        contrast = np.log(fresh / self._counts.forms.total() / general)
        common = {term.key for term in terms if not term.is_phrase and any(map(str.islower, term.written))}
        phrases = {key: term for term in terms if term.is_phrase for key in term.keys}
        weights = [self._weight(term, common, phrases) for term in terms]
        return np.asarray(np.sqrt(np.log2(1 + sizes) * free) * contrast * weights)

    def is_vague(self, entry: VocabularyEntry) -> bool:
        """Whether its head means little by itself."""
        return entry.words[entry.head] in self._vague

    def is_description(self, phrase: VocabularyEntry) -> bool:
        """Whether a modifier only compares, grades or points back: "limite legal estabelecido"."""
        singulars = self._language.profile.singulars
        modifiers = (word for at, word in enumerate(phrase.words) if at != phrase.head)
        readings = (reading for word in modifiers for reading in (word, *singulars(word)))
        return not phrase.is_name and not self._describing.isdisjoint(readings)

    def cohesion(self, phrase: VocabularyEntry) -> float:
        """The share that it has of the occurrences of its rarest word."""
        stems = analyser_for(self._language.code).term_key(phrase.label).split()
        return phrase.mentions / max(min(map(self._counts.stems.__getitem__, stems)), phrase.mentions)

    def is_loose(self, phrase: VocabularyEntry) -> bool:
        """Whether it has two heads, or an article or conjunction and is no name."""
        joined = not self._conjunctions.isdisjoint(phrase.words)
        marked = joined or has_article(phrase.label, self._language.code)
        return (marked and not phrase.is_name) or self.is_coordination(phrase)

    def is_coordination(self, phrase: VocabularyEntry) -> bool:
        """Whether its first link is a conjunction: "compra e venda", but not "promessa de compra e venda"."""
        links = (word for word in phrase.words if word in self._links or word in self._conjunctions)
        return next(links, None) in self._conjunctions

    def is_linked(self, phrase: VocabularyEntry) -> bool:
        return not self._links.isdisjoint(phrase.words)

    def _is_noun(self, entry: VocabularyEntry) -> bool:
        forms = {" ".join(split(form)) for form in entry.written}
        occurrences = max(sum(self._counts.forms[form] for form in forms), entry.mentions)
        heading = entry.mentions * entry.usage.closed / max(entry.usage.fresh, 1)
        function_word = entry.key in self._function_words
        share = PARAMETERS.function_word_share if function_word else PARAMETERS.noun_share
        return (
            entry.mentions >= self._least
            and entry.usage.fresh >= self._least / 2
            and heading >= share * occurrences
        )

    def _is_phrase(self, entry: VocabularyEntry, head_last: bool) -> bool:
        """A phrase that raises a doubt must be twice as frequent as others, or cohesive; with more, both."""
        usage, least = entry.usage, self._least
        frequent = entry.mentions >= 2 * least
        if usage.fresh < (least / 2 if frequent else least):
            return False
        often_closed = usage.closed >= max(2, PARAMETERS.closed_share * usage.fresh)
        if not (
            often_closed or usage.closed >= max(PARAMETERS.free, PARAMETERS.lesser_closed_share * usage.fresh)
        ):
            return False
        joined = not self._conjunctions.isdisjoint(entry.words)
        if self.is_coordination(entry) and has_article(entry.label, self._language.code):
            return False
        # Where heads come last, a word after the head starts a clause: "data available", "action taken".
        trailing = head_last and entry.head < len(entry.words) - 1 and not self.is_linked(entry)
        if trailing and not (entry.is_name or joined or self._is_fixed(entry)):
            return False
        doubts = (
            (usage.parsed < PARAMETERS.parsed_share * usage.fresh and not joined)
            + (usage.preferred < usage.fresh / 2)
            + (self.is_loose(entry) or (self.is_vague(entry) and self.is_linked(entry)))
            + self.is_description(entry)
        )
        return doubts == 0 or doubts <= frequent + (self.cohesion(entry) >= PARAMETERS.cohesion)

    def _is_fixed(self, phrase: VocabularyEntry) -> bool:
        """Whether it is frequent, cohesive and mostly bare: "attorney general"."""
        often = phrase.mentions >= 2 * self._least and self.cohesion(phrase) >= PARAMETERS.cohesion
        return often and phrase.usage.bare >= phrase.usage.fresh / 2

    def _is_piece(self, entry: VocabularyEntry, nested: int) -> bool:
        usage = entry.usage
        if usage.bare <= entry.is_phrase and nested >= PARAMETERS.lesser_nested_share * usage.fresh:
            return True
        if not entry.is_phrase:
            return False
        free = usage.fresh - nested >= PARAMETERS.free and not entry.is_name
        if free or nested < PARAMETERS.nested_share * usage.fresh:
            return False
        # A noun with an adjective that agrees is whole wherever it is closed: "economia mista".
        numbers = {bool(self._language.profile.singulars(word)) for word in normalise(entry.label).split()}
        agrees = len(entry.words) == 2 and entry.head == 0 and len(numbers) == 1
        return not (agrees and entry.mentions >= 2 * self._least and usage.closed > usage.fresh / 2)

    def _free(self, term: VocabularyEntry, nested: int) -> float:
        usage = term.usage
        outside = max(usage.fresh - nested, 0)
        if term.is_phrase:
            return min(math.sqrt(usage.closed * usage.bare), outside)
        return min(usage.bare, outside) * usage.bare / max(usage.fresh, 1)

    def _is_chain(self, phrase: VocabularyEntry, phrases: Mapping[str, VocabularyEntry]) -> bool:
        """Whether it ties a noun to a phrase that is far commoner: "exigência de | qualificação técnica"."""
        words = phrase.words
        ends = (" ".join(words[at + 1 :]) for at, word in enumerate(words) if word in self._links)
        commonest = max((phrases[end].usage.fresh for end in ends if end in phrases), default=0)
        return not phrase.is_name and phrase.usage.fresh < PARAMETERS.chain_share * commonest

    def _weight(
        self, term: VocabularyEntry, common_nouns: Set[str], phrases: Mapping[str, VocabularyEntry]
    ) -> float:
        """A body ("Ministério Público", "TCU") belongs to a field, and a person ("Itamar") does not."""
        head, *rest = term.label.split()
        titled = head.islower() and len(rest) > 0 and all(map(str.istitle, rest))
        if titled or (term.is_name and not head.isupper() and term.words[term.head] not in common_nouns):
            return PARAMETERS.proper_weight
        if not term.is_phrase:
            return PARAMETERS.vague_weight if self.is_vague(term) else 1
        vague = self.is_vague(term) and not term.is_name
        doubts = self.is_loose(term) + self.is_coordination(term) + vague + self._is_chain(term, phrases)
        # Two prepositions mostly make a piece of a sentence: "erro escusável de interpretação de lei".
        doubts += not term.is_name and sum(word in self._links for word in term.words) > 1
        return PARAMETERS.loose_weight**doubts * PARAMETERS.descriptive_weight ** self.is_description(term)


def has_head_last(entries: Iterable[VocabularyEntry]) -> bool:
    """Whether modifiers mostly stand before their noun, as in English."""
    heads = [entry.head for entry in entries if len(entry.words) == 2 and not entry.is_name]
    return 2 * sum(heads) > len(heads)


def nested_counts(entries: Iterable[VocabularyEntry]) -> Counter[str]:
    """For each run of words within a longer entry, the fresh occurrences of the commonest such entry."""
    inside: Counter[str] = Counter()
    for entry in entries:
        pieces = (
            " ".join(words[start:end])
            for words in map(str.split, entry.keys)
            for start, end in combinations(range(len(words) + 1), 2)
            if end - start < len(words)
        )
        for piece in pieces:
            inside[piece] = max(inside[piece], entry.usage.fresh)
    return inside

"""From the counts of candidates to the terms: their keys, labels and typicality."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Set
from dataclasses import dataclass, field
from itertools import combinations

import numpy as np

from estante.language.models import Language
from estante.language.profile import profile
from estante.text.vectors import spacy_vectors
from estante.text.words import normalise
from estante.thesaurus.spelling import singular_among

#: The caps on terms; past them the most frequent are kept.
MOST_NOUNS, MOST_PHRASES = 30_000, 15_000
#: Past this many candidates the rarest are forgotten, which bounds memory.
MOST_CANDIDATES = 3_000_000
#: A phrase is only a piece of a longer one if that has this share of its occurrences.
NESTED_SHARE = 0.85
#: A label is in lower case if this share of its occurrences are.
LOWER_SHARE = 0.15


@dataclass(slots=True)
class CandidateCounts:
    """What one reading of the mentions counted."""

    #: Occurrences by key, written form and place of the head.
    written: Counter[tuple[str, str, int]] = field(default_factory=Counter)
    #: Occurrences by key that repeat no earlier one and that disambiguation kept.
    fresh: Counter[str] = field(default_factory=Counter)

    def prune(self) -> None:
        least = 1
        while len(self.written) > MOST_CANDIDATES:
            kept = {entry: count for entry, count in self.written.items() if self.fresh[entry[0]] > least}
            self.written = Counter(kept)
            self.fresh = Counter({key: self.fresh[key] for key, _, _ in kept})
            least += 1


@dataclass(slots=True)
class VocabularyEntry:
    """A term while it is being put together from the keys that the parser gave it."""

    key: str
    head: int
    keys: list[str]
    written: Counter[str]
    fresh: int

    @property
    def frequency(self) -> int:
        return self.written.total()

    @property
    def label(self) -> str:
        """The commonest form, in lower case unless it is nearly always written otherwise."""
        forms: Counter[str] = Counter()
        for written, count in self.written.items():
            forms[normalise(written)] += count
        form = min(forms, key=lambda each: (-forms[each], each))
        if self.written[form] >= LOWER_SHARE * forms[form]:
            return form
        cased = (written for written in self.written if normalise(written) == form)
        # A phrase in capitals comes from a heading.
        return min(cased, key=lambda each: (" " in each and each.isupper(), -self.written[each], each))


def choose_terms(
    candidates: CandidateCounts, language: str, least: int, wanted: Set[str]
) -> list[VocabularyEntry]:
    """Nouns seen `least` times, phrases seen so in different settings, and the `wanted` keys; by key."""
    terms: dict[str, VocabularyEntry] = {}
    for (key, written, head), count in candidates.written.most_common():
        if key not in terms:
            if " " in key and candidates.fresh[key] < 2 and key not in wanted:
                continue
            terms[key] = VocabularyEntry(key, head, [key], Counter(), candidates.fresh[key])
        terms[key].written[written] += count
    # The parser gives some words two lemmas, so terms are joined by their keys and again by their labels.
    merged = _merged(list(terms.values()), lambda term: term.key, language)
    merged = _merged(merged, lambda term: normalise(term.label), language)

    def is_wanted(term: VocabularyEntry) -> bool:
        return not wanted.isdisjoint(term.keys)

    def best(some: Iterable[VocabularyEntry], most: int) -> list[VocabularyEntry]:
        return sorted(some, key=lambda term: (not is_wanted(term), -term.fresh, term.key))[:most]

    chosen = [x for x in merged if (x.fresh if " " in x.key else x.frequency) >= least or is_wanted(x)]
    pieces = _pieces(chosen) - wanted
    nouns = best((term for term in chosen if " " not in term.key), MOST_NOUNS)
    phrases = best((term for term in chosen if " " in term.key and term.key not in pieces), MOST_PHRASES)
    return sorted(nouns + phrases, key=lambda term: term.key)


def typicality(terms: list[VocabularyEntry], language: Language, words: int) -> np.ndarray:
    """(terms,): √f · log(f / words / p), for p a term's probability in general text (Ahmad et al. 1999).

    A word's general frequency is read off its rank in the pretrained vectors by Zipf's law; a phrase is
    taken to be ten times rarer than its rarest word. A noun earns nothing as half of a name.
    """
    vectors, stop = spacy_vectors(language), profile(language.code).stop_words
    parts = [[x for x in normalise(term.label).split() if x not in stop] or [term.key] for term in terms]
    rows = vectors.rows([word for part in parts for word in part])
    ranks = np.where(rows < 0, len(vectors.table), np.minimum(rows + 1, len(vectors.table)))
    sizes = np.array([len(part) for part in parts])
    general = 0.1 / np.maximum.reduceat(ranks, sizes.cumsum() - sizes) / np.where(sizes > 1, 10, 1)
    in_names: Counter[str] = Counter()
    for term in terms:
        if term.key.count(" ") == 1 and term.label.istitle():
            in_names.update(dict.fromkeys(term.key.split(), term.fresh))
    fresh = np.array([max(term.fresh - in_names[term.key], 1) for term in terms])
    return np.asarray(np.sqrt(fresh) * np.log(fresh / words / general))


def _merged(
    terms: list[VocabularyEntry], spelling: Callable[[VocabularyEntry], str], language: str
) -> list[VocabularyEntry]:
    """One term for those spelt alike but for number: under the commonest key, or a singular in use."""
    spelt = [spelling(term).replace("-", " ").split() for term in terms]
    known = {word for term, words in zip(terms, spelt, strict=True) if term.fresh > 1 for word in words}
    singular = {word: singular_among(word, known, language) for word in set().union(*spelt)}
    groups = defaultdict(list)
    for term, words in zip(terms, spelt, strict=True):
        groups[tuple(map(singular.__getitem__, words))].append(term)
    for group in groups.values():
        group.sort(key=lambda term: (-term.frequency, term.key))
        usual = group[0].key
        group.sort(key=lambda x: len(x.key) >= len(usual) or x.key not in map(normalise, x.written))
        for other in group[1:]:
            group[0].keys += other.keys
            group[0].written += other.written
            group[0].fresh += other.fresh
    return [group[0] for group in groups.values()]


def _pieces(terms: list[VocabularyEntry]) -> set[str]:
    """The keys of phrases that are nearly always cut out of one longer phrase, or short of a last word."""
    inside: Counter[str] = Counter()
    continued: Counter[str] = Counter()
    for term in terms:
        words = term.key.split()
        for start, end in combinations(range(len(words) + 1), 2):
            if 1 < end - start < len(words):
                piece = " ".join(words[start:end])
                inside[piece] = max(inside[piece], term.frequency)
        if len(words) > max(2, term.head + 1):
            continued[" ".join(words[:-1])] += term.frequency
    nested = inside | continued
    return {term.key for term in terms if nested[term.key] >= NESTED_SHARE * term.frequency}

"""Candidate terms: every noun, and every stretch of a noun phrase that hangs together in the parse."""

from dataclasses import dataclass

import numpy as np

from estante.language.profile import profile
from estante.text.numbering import Numbering
from estante.thesaurus.runs import overlaps
from estante.thesaurus.words import Categorical, ParsedWords

#: The most words of a phrase, articles apart.
LONGEST = 7

_MODIFIERS = {"amod", "compound", "flat", "flat:name", "nmod"}


@dataclass(frozen=True, slots=True)
class CandidateSpans:
    """Occurrences of candidates by their first word, then their last. Each array is (spans,)."""

    first: np.ndarray
    last: np.ndarray
    head: np.ndarray
    key: Categorical

    def whole(self) -> np.ndarray:
        """Which are the longest with their head: the noun phrases of Granada 2011, 4.3.1."""
        size = self.last - self.first
        longest = np.zeros(self.head.max(initial=0) + 1, dtype=size.dtype)
        np.maximum.at(longest, self.head, size)
        return np.asarray(size == longest[self.head])


def find_spans(words: ParsedWords) -> CandidateSpans:
    """Runs of nouns, modifiers and prepositions in which every word but one noun has its head inside."""
    listed = profile(words.language).word_list
    empty = words.lemma.among(frozenset(listed("phrase-stop")))
    edge = words.content & ~empty & (words.noun | words.pos.among({"ADJ"}) | words.dep.among({"amod"}))
    # A conjunction joins only the parts of a name below its head: "Estatuto da Criança e do Adolescente".
    named = words.capital & words.capital[words.head]
    preposition = words.dep.among({"case"}) & words.lemma.among(listed("phrase-links"))
    conjunction = words.dep.among({"cc"}) & words.lemma.among(listed("phrase-conjunctions"))
    conjunction &= named[words.head]
    joined = words.dep.among({"conj"}) & named
    dependant = edge & (words.dep.among(_MODIFIERS) | joined) | preposition | conjunction
    usable = np.append(edge | preposition | conjunction, False)

    nouns = np.flatnonzero(words.noun)
    found = [(nouns, nouns, nouns)]
    starts = np.flatnonzero(edge)
    for size in range(2, LONGEST + 1):
        starts = starts[usable[starts + size - 1]]
        starts = starts[words.sentence[starts] == words.sentence[starts + size - 1]]
        first = starts[edge[starts + size - 1]]
        places = first[:, None] + np.arange(size)
        heads = words.head[places]
        inside = (heads >= places[:, :1]) & (heads <= places[:, -1:]) & (heads != places) & dependant[places]
        head = first + inside.argmin(axis=1)
        good = (inside.sum(axis=1) == size - 1) & words.noun[head]
        good &= ~(joined[places] & (heads == head[:, None])).any(axis=1)
        found.append((first[good], first[good] + size - 1, head[good]))
    first, last, head = (np.concatenate(column) for column in zip(*found, strict=True))
    order = np.lexsort((last, first))
    return CandidateSpans(first[order], last[order], head[order], _keys(words, first[order], last[order]))


def frequency_in_document(doc: np.ndarray, term: np.ndarray) -> np.ndarray:
    """For each occurrence, how often its document has that term: Kaji's local statistics."""
    _, inverse, counts = np.unique(doc << 24 | term, return_inverse=True, return_counts=True)
    return np.asarray(counts[inverse])


def disambiguate(first: np.ndarray, last: np.ndarray, frequency: np.ndarray) -> np.ndarray:
    """Which occurrences no more frequent one cuts across (Kaji et al. 2000; Granada 2011, 3.1.3).

    In "data protection officer", "data protection" rules out "protection officer".
    """
    left, right = overlaps(first, last)
    crossing = (first[left] < first[right]) & (last[left] < last[right])
    left, right = left[crossing], right[crossing]
    preferred = np.ones(len(first), dtype=bool)
    preferred[left[frequency[left] < frequency[right]]] = False
    preferred[right[frequency[right] < frequency[left]]] = False
    return preferred


def _keys(words: ParsedWords, first: np.ndarray, last: np.ndarray) -> Categorical:
    lemmas = [words.lemma.values[code] for code in words.lemma.codes.tolist()]
    numbering, spans = Numbering[str](), zip(first.tolist(), last.tolist(), strict=True)
    codes = numbering.of(" ".join(lemmas[start : end + 1]) for start, end in spans)
    return Categorical(list(numbering), codes.astype(np.int64))

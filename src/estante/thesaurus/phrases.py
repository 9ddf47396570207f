"""Candidate terms (each noun, and each stretch of a noun phrase that hangs together) and their contexts.

A context is a word that the parse ties to an occurrence, or one beside it. It is written as its role, a
space, and a lemma with any preposition: ``complement de dado``.
"""

from dataclasses import dataclass

import numpy as np

from estante.language.profile import profile
from estante.text.numbering import Numbering
from estante.thesaurus.runs import overlaps, spread
from estante.thesaurus.words import Categorical, ParsedWords

#: The most words of a phrase, articles apart.
LONGEST = 7

_MODIFIERS = {"amod", "compound", "flat", "flat:name", "nmod"}
#: The first six are Grefenstette's ADJ, NN, NNPREP, SUBJ, DOBJ and IOBJ (Granada 2011, 3.2.1).
ROLES = ("adjective", "noun", "complement", "subject", "object", "oblique", "modifies", "with", "near")
#: How many content words on each side are `near`.
WINDOW = 2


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


def find_contexts(words: ParsedWords, spans: CandidateSpans) -> tuple[np.ndarray, Categorical]:
    """How many contexts each span has, and all of them in the spans' order."""
    owner, role, preposition, other = _ties(words)
    bounds = np.searchsorted(owner, np.arange(len(words) + 1))
    span, tie = spread(bounds[spans.head], np.diff(bounds)[spans.head])
    outside = (other[tie] < spans.first[span]) | (other[tie] > spans.last[span])
    span, tie = span[outside], tie[outside]
    near_span, near = _window(words, spans)

    lemmas, size = words.lemma.codes, len(words.lemma.values) + 1
    tied = (role[tie] * size + preposition[tie] + 1) * size + lemmas[other[tie]]
    numbers = np.concatenate([tied, ROLES.index("near") * size * size + lemmas[near]])
    span = np.concatenate([span, near_span])
    distinct, codes = np.unique(numbers[np.argsort(span, kind="stable")], return_inverse=True)
    linking = ["", *(f"{lemma} " for lemma in words.lemma.values)]
    names = [
        f"{ROLES[number // size // size]} {linking[number // size % size]}{words.lemma.values[number % size]}"
        for number in distinct.tolist()
    ]
    return np.bincount(span, minlength=len(spans.first)), Categorical(names, codes)


def _ties(words: ParsedWords) -> list[np.ndarray]:
    """Columns by ascending noun: the noun, the role, the preposition's lemma or -1, and the other word."""
    own = np.arange(len(words))
    cases = np.flatnonzero(words.dep.among({"case"}))
    preposition = np.full(len(words), -1)
    preposition[words.head[cases]] = words.lemma.codes[cases]
    joined = words.dep.among({"conj"}) & (words.noun == words.noun[words.head])
    # A conjunct stands in the place of the one that it is joined to.
    leader = np.where(joined, words.head, own)
    for _ in range(3):
        leader = leader[leader]
    head, dep, preposition = words.head[leader], words.dep[leader], preposition[leader]
    linked, verb = preposition >= 0, words.pos.among({"VERB"})
    under_noun, under_verb = words.noun[head], words.noun & verb[head]
    nominal = words.noun & under_noun & dep.among({"nmod", "compound", "flat", "flat:name", "nmod:poss"})
    none = np.full(len(words), -1)
    earlier = _earlier_conjunct(leader)
    rules = [
        ("adjective", under_noun & dep.among({"amod"}), head, none, own),
        ("noun", nominal & ~linked, head, none, own),
        ("complement", nominal & linked, head, preposition, own),
        ("subject", under_verb & dep.among({"nsubj", "obl:agent"}), own, none, head),
        ("object", under_verb & dep.among({"obj", "nsubj:pass"}), own, none, head),
        ("object", under_noun & verb & dep.among({"acl"}) & ~linked, head, none, own),
        ("oblique", words.noun & ~under_noun & dep.among({"iobj", "obl", "nmod"}), own, preposition, head),
        ("modifies", nominal, own, preposition, head),
        ("with", joined & words.noun, own, none, earlier),
        ("with", joined & words.noun, earlier, none, own),
    ]
    columns = []
    for role, holds, noun, link, other in rules:
        rows = np.flatnonzero(holds & words.content[other] & (noun != other))
        columns.append((noun[rows], np.full(len(rows), ROLES.index(role)), link[rows], other[rows]))
    joined_columns = [np.concatenate(column) for column in zip(*columns, strict=True)]
    order = np.argsort(joined_columns[0], kind="stable")
    return [column[order] for column in joined_columns]


def _earlier_conjunct(leader: np.ndarray) -> np.ndarray:
    order = np.argsort(leader, kind="stable")
    earlier = leader.copy()
    follows = leader[order[1:]] == leader[order[:-1]]
    earlier[order[1:][follows]] = order[:-1][follows]
    return earlier


def _window(words: ParsedWords, spans: CandidateSpans) -> tuple[np.ndarray, np.ndarray]:
    """Pairs of a span and a content word beside it in its sentence."""
    content = np.flatnonzero(words.content)
    before = np.searchsorted(content, spans.first)[:, None] - np.arange(1, WINDOW + 1)
    after = np.searchsorted(content, spans.last, side="right")[:, None] + np.arange(WINDOW)
    places = np.hstack([before, after])
    near = content[places.clip(0, len(content) - 1)]
    within = (places >= 0) & (places < len(content))
    span, column = np.nonzero(within & (words.sentence[near] == words.sentence[spans.head][:, None]))
    return span, near[span, column]

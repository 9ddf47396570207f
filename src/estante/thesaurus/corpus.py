"""A collection as the methods see it: its terms, and sparse counts of their contexts, summed by shard."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import Generic, TypeVar

import numpy as np
from scipy import sparse

from estante.collection import Collection
from estante.collection.arrays import to_lists, to_numpy
from estante.collection.table import LayerTable
from estante.language.models import Language
from estante.text.algebra import centred
from estante.text.analyser import form_of, stem_of
from estante.text.numbering import NumberedTokens, Numbering, number_tokens
from estante.text.words import split
from estante.thesaurus.acronyms import find_acronyms
from estante.thesaurus.bloom import BloomFilter
from estante.thesaurus.candidates import MentionShard, count_usages, count_written
from estante.thesaurus.categorical import Categorical
from estante.thesaurus.cues import cue_layer
from estante.thesaurus.definitions import KINDS
from estante.thesaurus.embeddings import TermWords
from estante.thesaurus.listed import ListedPhrases
from estante.thesaurus.matching import label_matcher
from estante.thesaurus.mentions import mention_layer
from estante.thesaurus.pair_counts import PairCounter
from estante.thesaurus.runs import place_in_run
from estante.thesaurus.similarity import Neighbours
from estante.thesaurus.termhood import Termhood, WordCounts
from estante.thesaurus.vocabulary import Usage, VocabularyEntry, gather
from estante.thesaurus.weights import positive_pmi, sketch

#: A term is seen this often; in a collection of fewer than `SMALL` characters, `LEAST_IF_SMALL` times.
LEAST, LEAST_IF_SMALL, SMALL = 5, 3, 500_000
#: How many of a term's occurrences are kept to choose an example from.
EXAMPLES = 24
#: How many of a term's definitions are kept.
DEFINITIONS = 3
#: The words and marks of a passage, which stands for a subject.
PASSAGE = 400

#: The texts and mentions are read several times. Up to this many characters, they stay in memory.
HELD_CHARACTERS = 15_000_000

#: A row of the layer of cues.
_CueRow = tuple[int, int, int, str, str, str]
_Item = TypeVar("_Item")


@dataclass(frozen=True, slots=True)
class ContextMatrix:
    """(terms, contexts): how often each term has each context, or with what weight."""

    matrix: sparse.csr_array
    names: Sequence[str]

    def of_roles(self, *roles: str) -> "ContextMatrix":
        columns = [at for at, name in enumerate(self.names) if name.partition(" ")[0] in roles]
        return ContextMatrix(self.matrix[:, columns], [self.names[at] for at in columns])


@dataclass(frozen=True, slots=True)
class Cue:
    """A place where the text says what the term `right` is to the term `left`."""

    left: int
    right: int
    relation: str
    #: The document's key and an offset in its text.
    place: tuple[int, int]


@dataclass(frozen=True, slots=True)
class Neighbourhoods:
    """What a method found."""

    nearest: Neighbours
    #: The weights of the contexts that explain a link.
    contexts: ContextMatrix
    #: (terms, dimensions).
    vectors: np.ndarray
    #: Pairs of terms that are so alike that one may stand for the other.
    interchangeable: frozenset[tuple[int, int]] = frozenset()


class _Rereadable(Generic[_Item]):
    """What `read` yields, any number of times: from memory if it is `held`, else read anew."""

    def __init__(self, read: Callable[[], Iterator[_Item]], held: bool) -> None:
        self._read = list(read()).__iter__ if held else read

    def __iter__(self) -> Iterator[_Item]:
        return self._read()


class Corpus:
    """Chooses the terms, then streams their mentions for whichever counts a method asks."""

    def __init__(self, collection: Collection, language: Language, glossary: Set[str] = frozenset()) -> None:
        """`glossary` holds spellings that are terms however rarely they occur."""
        self.language, self._collection, self._layer = language, collection, mention_layer(language)
        self.characters = sum(shard.characters for shard in collection.documents.shards())
        tables = collection.layers.read(cue_layer(language))
        cues = [row for table in tables for row in zip(*table.to_pydict().values(), strict=True)]
        listed = ListedPhrases(glossary, language.code)
        least = LEAST if self.characters >= SMALL else LEAST_IF_SMALL
        self._texts = _Rereadable(self._read_texts, self.characters <= HELD_CHARACTERS)
        self._shards = _Rereadable(self._read_shards, self.characters <= HELD_CHARACTERS)
        self.word_counts = self._count_words(listed)
        self.termhood = Termhood(language, self.word_counts, least)
        #: Where the glossary's terms that are no noun phrases first occur, by key.
        self._unparsed: dict[str, tuple[int, int]] = {}
        self.terms = self.termhood.choose(*self._candidates(cues, listed))
        self.labels = [term.label for term in self.terms]
        self.frequency = np.array([max(term.usage.preferred, 1) for term in self.terms])
        self.phrase = np.array([" " in term.key for term in self.terms], dtype=bool)
        #: Which terms are common nouns.
        self.common = ~self.phrase & np.array([label.islower() for label in self.labels], dtype=bool)
        self.numbers = {key: number for number, term in enumerate(self.terms) for key in term.keys}
        readings: dict[tuple[int, int, int], Cue] = {}
        for doc, start, end, relation, left, right in cues:
            if left in self.numbers and right in self.numbers:
                cue = Cue(self.numbers[left], self.numbers[right], relation, (doc, start))
                readings.setdefault((doc, start, end), cue)
        self.cues = [cue for cue in readings.values() if cue.relation != "acronym"]
        spelt_out = (
            (cue.left, cue.right, cue.place) for cue in readings.values() if cue.relation == "acronym"
        )
        self.acronyms = find_acronyms(self.terms, spelt_out, language.code)
        #: By term, the best first: a document's key, and the start and end of a passage that defines it.
        self.definitions = self._definitions(cues)
        self._contexts: dict[str, ContextMatrix] = {}

    def __len__(self) -> int:
        return len(self.terms)

    @cached_property
    def typicality(self) -> np.ndarray:
        return self.termhood.typicality(self.terms)

    @cached_property
    def words(self) -> TermWords:
        return TermWords(self.terms, self.language.profile.stop_words)

    def mentions(self, *columns: str, only: str | None = None) -> Iterator[tuple[np.ndarray, LayerTable]]:
        """Each shard's mentions of terms without repeats: their terms, and those columns.

        With `only`, just the mentions where that column is 1.
        """
        for table, keys, fresh in self._shards:
            term = np.array([self.numbers.get(key, -1) for key in keys.values], dtype=np.int64)[keys.codes]
            rows = np.flatnonzero(fresh & (term >= 0) & (only is None or to_numpy(table[only]) > 0))
            yield term[rows], table.select(["doc", *columns]).take(rows)

    def contexts(self, only: str) -> ContextMatrix:
        """The contexts of the mentions that are ``whole``, or of those that are ``preferred``."""
        if only not in self._contexts:
            counter, columns = PairCounter(), Numbering[str]()
            for term, table in self.mentions("contexts", only=only):
                values, offsets = to_lists(table["contexts"])
                contexts = Categorical.of(values).compacted()
                column = columns.of(contexts.values).astype(int)
                counter.add(np.repeat(term, np.diff(offsets)), column[contexts.codes])
            self._contexts[only] = ContextMatrix(counter.matrix((len(self), len(columns))), list(columns))
        return self._contexts[only]

    @cached_property
    def passages(self) -> sparse.csr_array:
        """(terms, passages): the positive PMI of each term and each `PASSAGE` of a document."""
        counter, before = PairCounter(), 0
        for term, table in self.mentions("first", only="closed"):
            places = to_numpy(table["doc"]) << 32 | to_numpy(table["first"]) // PASSAGE
            distinct, passage = np.unique(places, return_inverse=True)
            counter.add(term, before + passage)
            before += len(distinct)
        return positive_pmi(counter.matrix((len(self), before)))

    @cached_property
    def topics(self) -> np.ndarray:
        """(terms, dimensions), at length 1: latent semantic analysis of the `passages`."""
        return centred(sketch(self.passages))

    @cached_property
    def nestings(self) -> list[tuple[int, int, bool]]:
        """Each phrase, a term within it, and whether that has its head: "taxa de juros", "taxa" and True."""
        found = []
        for number, term in enumerate(self.terms):
            for start, end in combinations(range(len(term.words) + 1), 2):
                other = self.numbers.get(" ".join(term.words[start:end]), number)
                if other != number:
                    found.append((number, other, start + self.terms[other].head == term.head))
        return found

    def examples(self) -> np.ndarray:
        """(terms, EXAMPLES, 2): places of each term, as a document's key and an offset; -1 past the last."""
        places = np.full((len(self), EXAMPLES, 2), -1, dtype=np.int64)
        taken = np.zeros(len(self), dtype=np.int64)
        for term, table in self.mentions("start"):
            order = np.argsort(term, kind="stable")
            slot = taken[term[order]] + place_in_run(term[order])
            rows = order[slot < EXAMPLES]
            found = np.column_stack([to_numpy(table["doc"])[rows], to_numpy(table["start"])[rows]])
            places[term[rows], slot[slot < EXAMPLES]] = found
            taken += np.bincount(term, minlength=len(self))
        for key, place in self._unparsed.items():
            if key in self.numbers and not taken[self.numbers[key]]:
                places[self.numbers[key], 0] = place
        return places

    def occurrences(self) -> np.ndarray:
        """(terms,): how many lines the concordance of each label has."""
        matcher, counts = label_matcher(self.labels, self.language.code), np.zeros(len(self), np.int64)
        for _, texts in self._texts:
            counts += np.bincount(matcher.find(texts).phrase, minlength=len(self))
        return counts

    def _read_shards(self) -> Iterator[MentionShard]:
        repeats = BloomFilter(self.characters)
        for table in self._collection.layers.read(self._layer):
            if len(table):
                fresh = repeats.fresh(to_numpy(table["setting"]))
                yield MentionShard(table, Categorical.of(table["key"]), fresh)

    def _read_texts(self) -> Iterator[tuple[list[int], NumberedTokens]]:
        """Each shard's documents: their keys and their words."""
        for shard in self._collection.documents.shards():
            if rows := self._collection.documents.texts(shard.number):
                yield [row[0] for row in rows], number_tokens([row[1] for row in rows], self.language.code)

    def _count_words(self, listed: ListedPhrases) -> WordCounts:
        counts, tokens = WordCounts(Counter(), Counter()), Counter[str]()
        for keys, texts in self._texts:
            listed.add(keys, texts)
            tokens.update(dict(zip(texts.vocabulary, np.bincount(texts.numbers).tolist(), strict=True)))
        for token, count in tokens.items():
            counts.forms[form_of(token)] += count
            counts.stems[stem_of(token)] += count
        return counts

    def _candidates(
        self, cues: list[_CueRow], listed: ListedPhrases
    ) -> tuple[list[VocabularyEntry], set[str]]:
        """The candidates, and the keys of those that are terms however rare they are."""
        runs: set[tuple[str, str]] = set()
        for table, keys, _ in self._shards if listed.counts else ():
            forms = Categorical.of(table["written"], _run_of)
            rows = np.flatnonzero(forms.among(listed.counts))
            pairs = set(zip(keys.codes[rows].tolist(), forms.codes[rows].tolist(), strict=True))
            runs |= {(keys.values[key], forms.values[form]) for key, form in pairs}
        wanted = {key for key, _ in runs}
        cued = (key for cue in cues if cue[3] in ("acronym", KINDS[0]) for key in cue[4:])
        usages = count_usages(self._shards, [*wanted, *cued])
        written = count_written(self._shards, usages)
        for run in sorted(listed.counts.keys() - {run for _, run in runs}):
            label, self._unparsed[run] = listed.first_occurrence(run, self._collection)
            written[run, label, 0] += listed.counts[run]
            usages.setdefault(run, Usage(listed.counts[run]))
        wanted |= self._unparsed.keys() | _defined(cues, usages)
        return gather(written, usages, self.language.code), wanted

    def _definitions(self, cues: list[_CueRow]) -> dict[int, list[tuple[int, int, int]]]:
        """Passages of one length are taken for copies. "X is a…" defines no name."""
        passages: dict[int, dict[int, tuple[int, int, int]]] = defaultdict(dict)
        for kind in KINDS:
            for doc, start, end, relation, key, _ in cues:
                number = self.numbers.get(key) if relation == kind else None
                if number is not None and (kind == KINDS[0] or not self.terms[number].is_name):
                    passages[number].setdefault(end - start, (doc, start, end))
        return {number: list(found.values())[:DEFINITIONS] for number, found in passages.items()}


def _run_of(written: str) -> str:
    return " ".join(split(written))


def _defined(cues: list[_CueRow], usages: Mapping[str, Usage]) -> set[str]:
    """The keys of what the text defines or spells out, and then uses."""
    named = ([key for key in cue[4:] if key in usages] for cue in cues if cue[3] in ("acronym", KINDS[0]))
    return {key for keys in named if sum(usages[key].fresh for key in keys) > 2 for key in keys}

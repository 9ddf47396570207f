"""A collection as the methods see it: its terms, and sparse counts of their contexts, summed by shard."""

from collections import Counter
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pyarrow as pa
from scipy import sparse

from estante.collection import Collection
from estante.collection.arrays import from_numpy, to_numpy
from estante.language.models import Language
from estante.text.numbering import Numbering
from estante.text.words import fold
from estante.thesaurus.cues import cue_layer
from estante.thesaurus.mentions import BloomFilter, mention_layer
from estante.thesaurus.runs import place_in_run
from estante.thesaurus.similarity import Neighbours
from estante.thesaurus.spelling import spellings
from estante.thesaurus.vocabulary import CandidateCounts, choose_terms
from estante.thesaurus.words import Categorical

#: A term is seen this often; in a collection of fewer than `SMALL` characters, `LEAST_IF_SMALL` times.
LEAST, LEAST_IF_SMALL, SMALL = 5, 3, 500_000
#: How many of a term's occurrences are kept to choose an example from.
EXAMPLES = 24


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


class PairCounter:
    """Counts pairs of numbers in memory that follows the distinct pairs, not their occurrences."""

    def __init__(self) -> None:
        self._sum = sparse.csr_array((0, 0), dtype=np.float32)
        self._waiting: list[np.ndarray] = []

    def add(self, rows: np.ndarray, columns: np.ndarray) -> None:
        self._waiting.append(np.stack([rows, columns]).astype(np.int32))
        if sum(pairs.shape[1] for pairs in self._waiting) > max(self._sum.nnz // 2, 2**22):
            self.matrix((0, 0))

    def matrix(self, shape: tuple[int, int]) -> sparse.csr_array:
        """The counts so far, in a matrix of at least this shape."""
        pairs = np.hstack([np.zeros((2, 0), np.int32), *self._waiting])
        size = tuple(np.max([shape, self._sum.shape, pairs.max(axis=1, initial=-1) + 1], axis=0))
        self._sum.resize(size)
        self._sum += sparse.csr_array((np.ones(pairs.shape[1], np.float32), tuple(pairs)), shape=size)
        self._waiting = []
        return self._sum


class Corpus:
    """Chooses the terms, then streams their mentions for whichever counts a method asks."""

    def __init__(self, collection: Collection, language: Language, glossary: Set[str] = frozenset()) -> None:
        """`glossary` holds spellings that are terms however rarely they occur."""
        self.language, self._collection, self._layer = language, collection, mention_layer(language)
        self.characters = sum(shard.characters for shard in collection.documents.shards())
        tables = collection.layers.read(cue_layer(language))
        cues = [row for table in tables for row in zip(*table.to_pydict().values(), strict=True)]
        candidates = self._count()
        least = LEAST if self.characters >= SMALL else LEAST_IF_SMALL
        wanted = _defined(cues, candidates.fresh) | _listed(candidates, glossary, language.code)
        self.terms = choose_terms(candidates, language.code, least, wanted)
        self.labels = [term.label for term in self.terms]
        self.frequency = np.array([max(term.fresh, 1) for term in self.terms])
        self.phrase = np.array([" " in term.key for term in self.terms], dtype=bool)
        #: Which terms are common nouns.
        self.common = ~self.phrase & np.array([label.islower() for label in self.labels], dtype=bool)
        self.numbers = {key: number for number, term in enumerate(self.terms) for key in term.keys}
        readings: dict[tuple[int, int, int], Cue] = {}
        for doc, start, end, relation, left, right in cues:
            if left in self.numbers and right in self.numbers:
                cue = Cue(self.numbers[left], self.numbers[right], relation, (doc, start))
                readings.setdefault((doc, start, end), cue)
        self.cues = list(readings.values())
        self._contexts: dict[str, ContextMatrix] = {}

    def __len__(self) -> int:
        return len(self.terms)

    def mentions(self, *columns: str, only: str | None = None) -> Iterator[tuple[np.ndarray, pa.Table]]:
        """Each shard's mentions of terms without repeats: their terms, and those columns.

        With `only`, just the mentions where that column is 1.
        """
        for table, fresh in self._shards("key", *columns, *filter(None, [only])):
            keys = Categorical.of(table["key"])
            term = np.array([self.numbers.get(key, -1) for key in keys.values], dtype=np.int64)[keys.codes]
            rows = np.flatnonzero(fresh & (term >= 0) & (only is None or to_numpy(table[only]) > 0))
            yield term[rows], table.select(["doc", *columns]).take(from_numpy(rows))

    def contexts(self, only: str) -> ContextMatrix:
        """The contexts of the mentions that are ``whole``, or of those that are ``preferred``."""
        if only not in self._contexts:
            counter, columns = PairCounter(), Numbering[str]()
            for term, table in self.mentions("contexts", only=only):
                lists = table["contexts"].combine_chunks()
                contexts = Categorical.of(lists.values)
                column = columns.of(contexts.values).astype(int)
                counter.add(np.repeat(term, np.diff(to_numpy(lists.offsets))), column[contexts.codes])
            self._contexts[only] = ContextMatrix(counter.matrix((len(self), len(columns))), list(columns))
        return self._contexts[only]

    def heads(self) -> Iterator[tuple[int, int]]:
        """Each phrase with each shorter term within it that has its head: "taxa de juros" and "taxa"."""
        for number, term in enumerate(self.terms):
            words = term.key.split()
            for start, end in combinations(range(len(words) + 1), 2):
                other = self.numbers.get(" ".join(words[start:end]), number)
                if other != number and start + self.terms[other].head == term.head:
                    yield number, other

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
        return places

    def _shards(self, *columns: str) -> Iterator[tuple[pa.Table, np.ndarray]]:
        repeats = BloomFilter(self.characters)
        for table in self._collection.layers.read(self._layer, ["setting", *columns]):
            if len(table):
                yield table, repeats.fresh(to_numpy(table["setting"]))

    def _count(self) -> CandidateCounts:
        candidates = CandidateCounts()
        for table, fresh in self._shards("key", "written", "head", "preferred"):
            keys, written = Categorical.of(table["key"]), Categorical.of(table["written"])
            pairs = keys.codes.astype(np.int64) << 32 | written.codes
            _, rows, counts = np.unique(pairs, return_index=True, return_counts=True)
            columns = (keys.codes[rows], written.codes[rows], to_numpy(table["head"])[rows], counts)
            for key, form, head, count in zip(*(column.tolist() for column in columns), strict=True):
                candidates.written[keys.values[key], written.values[form], head] += count
            kept = np.bincount(keys.codes, fresh & (to_numpy(table["preferred"]) > 0)).astype(int)
            candidates.fresh.update(dict(zip(keys.values, kept.tolist(), strict=True)))
            candidates.prune()
        return candidates


def _defined(cues: list[tuple[int, int, int, str, str, str]], fresh: Counter[str]) -> set[str]:
    """Acronyms that the text spells out and uses, with their long forms."""
    pairs = [cue[4:] for cue in cues if cue[3] == "acronym"]
    return {key for long, short in pairs if fresh[long] + fresh[short] > 2 for key in (long, short)}


def _listed(candidates: CandidateCounts, glossary: Set[str], language: str) -> set[str]:
    """The keys of the candidates that the glossary names."""
    starts = {fold(spelling)[:2] for spelling in glossary}
    possible = (each for each in candidates.written if starts and fold(each[1])[:2] in starts)
    return {key for key, written, _ in possible if not glossary.isdisjoint(spellings(written, language))}

"""Cutting documents into overlapping passages, and counting their stems."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from estante.search.bm25 import LEAD_WEIGHT, LEAD_WORDS
from estante.search.meaning import LONG_WORDS, STEP_WORDS
from estante.search.streams import TokenStream
from estante.text.numbering import Numbers
from estante.text.sparse import summed


@dataclass(frozen=True, slots=True)
class Passages:
    """Stretches of a stream's words. A short document is one; a long one has one every `STEP_WORDS`."""

    #: (passages,): the place of each one's document in the stream, and its rank in that document.
    owners: Numbers
    ranks: Numbers
    #: (passages,): where each starts and ends among the stream's words.
    starts: Numbers
    ends: Numbers

    @classmethod
    def of(cls, stream: TokenStream) -> "Passages":
        bounds, sizes = stream.bounds(), stream.sizes.astype(np.int64)
        long = sizes > LONG_WORDS
        counts = np.where(long, (sizes - 1) // STEP_WORDS, 1)
        owners, ranks = np.repeat(np.arange(len(sizes)), counts), _ranks(counts)
        starts, last = bounds[owners] + STEP_WORDS * ranks, bounds[owners + 1]
        ends = np.where(long[owners], np.minimum(starts + 2 * STEP_WORDS, last), last)
        return cls(owners, ranks, starts, ends)

    def __len__(self) -> int:
        return len(self.owners)

    def __getitem__(self, some: slice) -> "Passages":
        return Passages(self.owners[some], self.ranks[some], self.starts[some], self.ends[some])

    def gathered(self, words: Numbers) -> "tuple[Passages, Numbers]":
        """The same passages among their own words alone, and those words."""
        sizes = self.ends - self.starts
        ends, own = np.cumsum(sizes), words[np.repeat(self.starts, sizes) + _ranks(sizes)]
        return Passages(self.owners, self.ranks, ends - sizes, ends), own

    def counts(self, columns: Numbers, width: int) -> csr_array:
        """(passages, width): how often each has each column, a document's lead weighted as in BM25.

        `columns` has one for each word of the stream, or -1 for a word that does not count.
        """
        counted = np.flatnonzero(columns >= 0)
        starts = np.searchsorted(counted, self.starts)
        sizes = np.searchsorted(counted, self.ends) - starts
        rows, places = np.repeat(np.arange(len(self), dtype=np.int32), sizes), _ranks(sizes)
        lead = places < np.repeat(np.where(self.ranks == 0, LEAD_WORDS, 0), sizes)
        cells = columns[counted][np.repeat(starts, sizes) + places]
        return summed(lead * np.float32(LEAD_WEIGHT - 1) + 1, rows, cells, (len(self), width))


def places(words: Numbers, content: np.ndarray) -> bytes:
    """A long document's content words, ascending, then the step in which each stands: two 32-bit arrays."""
    positions = np.flatnonzero(content)
    positions = np.append(positions, np.repeat(positions[:LEAD_WORDS], LEAD_WEIGHT - 1))
    ordered = np.sort(words[positions].astype(np.int64) << 32 | positions // STEP_WORDS)
    return np.concatenate([ordered >> 32, ordered & 0xFFFFFFFF]).astype(np.uint32).tobytes()


def _ranks(sizes: Numbers) -> Numbers:
    """0, 1, … within each of some groups that follow one another."""
    return np.arange(sizes.sum()) - np.repeat(np.cumsum(sizes) - sizes, sizes)

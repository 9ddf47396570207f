"""Many texts' tokens as one array of numbers: what the index and the sorter's features are counted from."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, count
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from estante.text.analyser import analyser_for
from estante.text.words import chunks

Name = TypeVar("Name", bound=Hashable)
Numbers = NDArray[np.integer]


class Numbering(defaultdict[Name, int]):
    """Gives each new name the next number, so the keys are the names in that order."""

    def __init__(self) -> None:
        super().__init__(count().__next__)

    def of(self, names: Iterable[Name]) -> Numbers:
        return np.fromiter(map(self.__getitem__, names), np.uint32)


@dataclass(frozen=True, slots=True)
class NumberedTokens:
    """The tokens of some texts, end to end."""

    #: The distinct tokens, in the order first met.
    vocabulary: list[str]
    #: (tokens,): each one's place in the vocabulary.
    numbers: Numbers
    #: (texts,): how many tokens each text has.
    sizes: Numbers


def number_tokens(texts: Sequence[str], language: str) -> NumberedTokens:
    """`Analyser.tokens` of every text, with one look-up for each chunk and the rest done on arrays."""
    distinct, vocabulary = Numbering[bytes](), Numbering[str]()
    text_ends = [0]

    def cut(text: str) -> list[bytes]:
        found = chunks(text)
        text_ends.append(text_ends[-1] + len(found))
        return found

    chunk = distinct.of(chain.from_iterable(map(cut, texts))).astype(np.intp)
    phrases = list(map(analyser_for(language).of_chunk, distinct))
    numbers, lengths = vocabulary.of(chain.from_iterable(phrases)), np.fromiter(map(len, phrases), np.int32)
    sizes = lengths[chunk]
    ends = np.cumsum(sizes, dtype=np.int32)
    # The tokens of a chunk follow one another in `numbers`, so one shift takes them all to their places.
    places = np.repeat(np.cumsum(lengths, dtype=np.int32)[chunk] - ends, sizes)
    places += np.arange(len(places), dtype=np.int32)
    return NumberedTokens(list(vocabulary), numbers[places], np.diff(np.concatenate([[0], ends])[text_ends]))

"""Large, seeded inputs made from a real source.

    python -m benchmarks.generate SOURCE.jsonl OUTPUT.jsonl --documents 1000000 --length 30

A document is a draw of sentences from one source document, whose id it keeps under ``source``. So that no
sentence merely repeats, some words give way to others that follow the same word in the source, and some to
invented words, whose number grows by Heaps's law.
"""

import argparse
import json
import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np

#: The vocabulary grows as the number of words to this power (Heaps 1978).
HEAPS = 0.5
#: The shares of long lower-case words that give way to real words and to invented ones.
SWAPPED, INVENTED = 0.25, 0.08
#: Documents are made about this many words at a time.
BATCH_WORDS = 500_000

_SENTENCE_END = re.compile(r"(?<=[^\W\d_]{4}[.!?;])\s+|\n+")
_SYLLABLES = [consonant + vowel for consonant in "bcdfglmnprstv" for vowel in "aeiou"]


class Source:
    """A JSON Lines file as one array of word numbers, cut into sentences and documents."""

    def __init__(self, path: Path) -> None:
        numbers: dict[str, int] = {}
        words: list[int] = []
        sentences, documents, self.ids = [0], [0], []
        with path.open(encoding="utf-8") as lines:
            for record in map(json.loads, filter(str.strip, lines)):
                for sentence in filter(str.strip, _SENTENCE_END.split(record["text"])):
                    words += [numbers.setdefault(word, len(numbers)) for word in sentence.split()]
                    sentences.append(len(words))
                if len(sentences) - 1 > documents[-1]:
                    documents.append(len(sentences) - 1)
                    self.ids.append(record.get("id"))
        self.spellings = list(numbers)
        self.words, self.sentences, self.documents = map(np.array, (words, sentences, documents))
        self.open = np.array([len(word) > 4 and word.isalpha() and word.islower() for word in numbers])
        # The places of the open words, grouped by the word before them.
        places = np.flatnonzero(self.open[self.words])
        self.places = places[np.argsort(self.words[places - 1], kind="stable")]
        self.groups = np.searchsorted(self.words[self.places - 1], np.arange(len(numbers) + 1))

    def draw(self, count: int, length: int, random: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
        """The source document of each of `count` new ones, and the places of its `length` words."""
        anywhere = random.integers(self.documents[-1], size=count)
        origin = np.searchsorted(self.documents, anywhere, side="right") - 1
        places = np.empty((count, length), dtype=np.int64)
        filled = np.zeros(count, dtype=np.int64)
        while len(short := np.flatnonzero(filled < length)):
            sentence = random.integers(self.documents[origin[short]], self.documents[origin[short] + 1])
            sizes = np.minimum(
                self.sentences[sentence + 1] - self.sentences[sentence], length - filled[short]
            )
            row = np.repeat(short, sizes)
            step = np.arange(len(row)) - np.repeat(sizes.cumsum() - sizes, sizes)
            places[row, filled[row] + step] = np.repeat(self.sentences[sentence], sizes) + step
            filled[short] += sizes
        return origin, places

    def invent(self, number: int) -> str:
        """A word of its own for each number, with the ending of a real one."""
        ending = self.spellings[self.words[self.places[number * 7919 % len(self.places)]]][-3:]
        syllables = [_SYLLABLES[number // len(_SYLLABLES) ** power % len(_SYLLABLES)] for power in range(4)]
        return "".join(syllables[: 3 + (number >= len(_SYLLABLES) ** 3)]) + ending

    def invented_by(self, words: int) -> int:
        """How many words to have invented after writing `words`: what Heaps's law asks beyond the source."""
        vocabulary = self.open.sum() * (words / len(self.words)) ** HEAPS
        return int(max(vocabulary - self.open.sum(), vocabulary / 20, 1))


def documents(path: Path, count: int, length: int, seed: int = 0) -> Iterator[dict[str, str]]:
    """`count` records of `length` words each."""
    source, random = Source(path), np.random.default_rng(seed)
    spellings = np.array(source.spellings, dtype=object)
    real, batch = len(spellings), max(1, BATCH_WORDS // length)
    for done in range(0, count, batch):
        origin, places = source.draw(min(batch, count - done), length, random)
        words = source.words[places]
        luck = np.where(source.open[words], random.random(words.shape), 1)
        before = source.words[places[luck < SWAPPED] - 1]
        swaps = random.integers(source.groups[before], source.groups[before + 1])
        words[luck < SWAPPED] = source.words[source.places[swaps]]
        known = source.invented_by((done + len(origin)) * length)
        fresh = [source.invent(number) for number in range(len(spellings) - real, known)]
        spellings = np.concatenate([spellings, np.array(fresh, dtype=object)])
        new = (luck >= SWAPPED) & (luck < SWAPPED + INVENTED)
        words[new] = real + (known * random.random(new.sum()) ** 2).astype(int)
        # A line break closes each sentence, as many source sentences have no full stop.
        texts = spellings[words]
        texts[np.isin(places + 1, source.sentences)] += "\n"
        for number, (row, text) in enumerate(zip(origin.tolist(), texts.tolist(), strict=True), done):
            yield {"id": f"g{number}", "text": " ".join(text).replace("\n ", "\n"), "source": source.ids[row]}


def generate(source: Path, output: Path, count: int, length: int, seed: int = 0) -> Path:
    """Write `count` documents of `length` words as JSON Lines."""
    encode = json.JSONEncoder(ensure_ascii=False).encode
    with output.open("w", encoding="utf-8") as stream:
        stream.writelines(encode(record) + "\n" for record in documents(source, count, length, seed))
    return output


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("source", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument("--documents", type=int, default=10_000)
    parser.add_argument("--length", type=int, default=1_000, help="words in each document")
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    generate(given.source, given.output, given.documents, given.length, given.seed)

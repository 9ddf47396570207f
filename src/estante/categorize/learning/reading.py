"""Texts as the learner sees them. Nothing here depends on an answer."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from estante.categorize.default.model import LinearModel
from estante.categorize.learning.grams import GramSpace, count_grams, gram_rows, learn_grams, word_hashes
from estante.categorize.model import Predictions, concatenate
from estante.collection import Batch
from estante.text.bags import Bags, read_bags
from estante.text.quotations import own_text

#: Caps on the grams of one kind, and on those times the categories.
MAX_GRAMS, MAX_WEIGHTS = 100_000, 6_000_000
#: More than the words that give grams take.
_CHARACTERS = 6_000


@dataclass(frozen=True, slots=True)
class Reading:
    #: The label-free model's view.
    prior: Predictions
    #: (texts, grams): words and pairs at length 1, then character grams at length 1.
    grams: csr_array
    #: (texts, dimensions), of length 1: word vectors, and the encoder's if there is one.
    dense: np.ndarray
    #: The grams that are content words of these texts, as a vocabulary without tokens, and their columns.
    lexicon: Bags
    columns: np.ndarray

    def take(self, rows: np.ndarray) -> "Reading":
        return Reading(self.prior.take(rows), self.grams[rows], self.dense[rows], self.lexicon, self.columns)


def read(
    base: LinearModel, batches: Sequence[Batch], spaces: Sequence[GramSpace] = ()
) -> tuple[Reading, Sequence[GramSpace]]:
    """The batches' texts in turn, in these `spaces` or else in those that are learned from them."""
    priors, dense, counted, vocabularies = [], [], [], []
    for batch in batches:
        parts, order = base.read(batch)
        priors.append(concatenate([base.predict_inputs(*part) for part in parts]).take(order))
        dense.append(np.vstack([inputs.dense(base.centre) for inputs, _ in parts], dtype=np.float32)[order])
        # With its boilerplate, since a set phrase may be just what marks a category.
        bags = read_bags(
            [own_text(text)[:_CHARACTERS] for text in batch.texts], base.language, every_word=True
        )
        counted.append(count_grams(bags))
        vocabularies.append(bags)
    most = min(MAX_GRAMS, MAX_WEIGHTS // len(base.names))
    spaces = spaces or [learn_grams(kind, most) for kind in zip(*counted, strict=True)]
    words = dict[int, tuple[str, str]]()
    for bags in vocabularies:
        columns = np.where(bags.content, spaces[0].columns(word_hashes(bags)), -1).tolist()
        words |= {
            x: (word, stem) for x, word, stem in zip(columns, bags.words, bags.stems, strict=True) if x >= 0
        }
    columns = sorted(words)
    lexicon = as_lexicon([words[x][0] for x in columns], [words[x][1] for x in columns])
    grams = gram_rows(spaces, counted)
    return Reading(concatenate(priors), grams, np.vstack(dense), lexicon, np.array(columns, int)), spaces


def as_lexicon(words: Sequence[str], stems: Sequence[str]) -> Bags:
    """Content words, in no text."""
    none = np.zeros(0, np.int32)
    return Bags(words, stems, none, np.ones(len(words), bool), none, none, none)

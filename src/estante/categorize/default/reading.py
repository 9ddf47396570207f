"""A sample as words, with what must not teach: form letters, boilerplate and other languages."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from estante.categorize.default.inputs import embed, languages_of, own_encodings
from estante.categorize.options import SortOptions
from estante.categorize.parameters import SorterParameters
from estante.collection import Collection
from estante.errors import EstanteError
from estante.language.models import Language
from estante.text.bags import Bags, read_bags
from estante.text.boilerplate import (
    boilerplate_tokens,
    find_boilerplate,
    plain_words,
    repeated_form_letters,
    topical_words,
)
from estante.text.encoder import DEFAULT_ENCODER, encoder_layer, stored_vectors
from estante.text.features import Embeddings
from estante.text.quotations import own_text
from estante.text.sampling import Sample


@dataclass(frozen=True, slots=True)
class SampleReading:
    """All that is known of a sample before any category is."""

    #: Each text as given and without its quotations, and the words of the latter.
    texts: Sequence[tuple[str, str]]
    bags: Bags
    embeddings: Embeddings
    #: (words,): see `topical_words`.
    topical: np.ndarray
    #: The hashes of the shingles that are not read.
    boilerplate: np.ndarray
    #: (texts,): whether each is in another language, and whether it may teach.
    foreign: np.ndarray
    teaches: np.ndarray
    #: Whether the user named the language, so that every text is read in it.
    one_language: bool
    #: The encoder, if there is one, and its (texts, dimensions); without one there are no columns.
    encoder: str | None
    stored: np.ndarray

    def without_boilerplate(self, kept: np.ndarray, p: SorterParameters) -> tuple[Bags, np.ndarray]:
        """The own words of the texts of a (texts,) mask, and the encoder's vectors of those."""
        rows, bags = np.flatnonzero(kept), self.bags.of_texts(kept)
        unread = boilerplate_tokens(bags, self.topical, self.boilerplate, p.boilerplate)
        texts = [self.texts[row] for row in rows.tolist()]
        encoded = own_encodings(self.stored[rows], texts, bags, unread, self.encoder, p.prediction)
        return bags.where(~unread), encoded


def read_sample(
    collection: Collection, sample: Sample, language: Language, options: SortOptions, p: SorterParameters
) -> SampleReading:
    """Read the sample's texts, and choose those that teach."""
    encoder, stored = None, np.zeros((len(sample.texts), 0), np.float32)
    if options.method == "neural":
        encoder = options.encoder or DEFAULT_ENCODER
        layer = encoder_layer(encoder, p.prediction.encoder_tokens)
        stored = stored_vectors(collection.layers.read(layer), sample.keys)
    one_language = collection.database.setting("language") is not None
    code, texts = language.code, [(text, own_text(text)) for text in sample.texts]
    bags = read_bags([own for _, own in texts], code, every_word=True)
    if not bags.content.any():
        raise EstanteError("categorize.no-words")
    embeddings, foreign = embed(bags, code), np.zeros(len(texts), bool)
    if not one_language:
        # If no whole document is in another language, only one that has lost its quotations can be.
        doubtful = [row for row, (whole, own) in enumerate(texts) if language.mixture or own != whole]
        foreign[doubtful] = languages_of([texts[row][1] for row in doubtful], code) != code
    topical = topical_words(bags, embeddings, code, p.boilerplate)
    distinct = ~repeated_form_letters(bags, topical, p.boilerplate)
    plain = plain_words(bags, embeddings, code, p.boilerplate)
    rarity = embeddings.rarity(p.features.half_rank)
    boilerplate = find_boilerplate(
        bags.of_texts(distinct), topical, plain, embeddings.vectors, rarity, p.boilerplate
    )
    teaches = distinct & ~foreign if (distinct & ~foreign).any() else distinct
    return SampleReading(
        texts, bags, embeddings, topical, boilerplate, foreign, teaches, one_language, encoder, stored
    )

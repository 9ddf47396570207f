"""Texts as the method reads them, in fitting and in predicting alike."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, vstack

from estante.categorize.parameters import PredictionParameters
from estante.text.algebra import on_grid, unit
from estante.text.bags import Bags
from estante.text.encoder import encode
from estante.text.features import DocumentFeatures, Embeddings
from estante.text.identification import reading_languages
from estante.text.sparse import summed, unit_rows
from estante.text.vectors import aligned_languages, aligned_vectors

#: The words compared with the keywords at a time.
_BLOCK = 2_000


@dataclass(frozen=True, slots=True)
class Inputs:
    """Texts of one language, without their boilerplate."""

    bags: Bags
    embeddings: Embeddings
    features: DocumentFeatures
    #: (documents, dimensions): the encoder's vectors; no columns without one.
    encoded: np.ndarray
    #: (documents, keywords): see `Keywords`.
    matches: np.ndarray

    def dense(self, centre: np.ndarray) -> np.ndarray:
        """(documents, dimensions): both vectors as directions from the `centre`, in one row of length 1."""
        parts = self.features.vectors, self.encoded
        pairs = zip(parts, np.split(centre, [parts[0].shape[1]]), strict=True)
        return unit(np.hstack([unit(part - mean) * part.any(axis=1, keepdims=True) for part, mean in pairs]))


@dataclass(frozen=True, slots=True)
class Keywords:
    """The scheme's distinct words, and how far a document matches each."""

    #: For each keyword: its term, its vector, and the match that means nothing.
    terms: np.ndarray
    vectors: np.ndarray
    baselines: np.ndarray
    #: The gain over a typical document's best match, as an array of no dimensions.
    gain: np.ndarray

    def matches(self, bags: Bags, features: DocumentFeatures, p: PredictionParameters) -> np.ndarray:
        """(documents, keywords), from 0 to 1."""
        return self._saturated(_soft_matches(bags, features, self.terms, self.vectors, p.match_floor))

    @classmethod
    def fitted(
        cls,
        terms: np.ndarray,
        vectors: np.ndarray,
        bags: Bags,
        features: DocumentFeatures,
        p: PredictionParameters,
    ) -> tuple["Keywords", np.ndarray]:
        """The keywords as scaled for these documents, and their `matches`."""
        soft = _soft_matches(bags, features, terms, vectors, p.match_floor)
        baselines = p.match_baseline * soft.sum(axis=0) / (len(soft) + 1)
        best = (soft - baselines).max(axis=1, initial=0)
        typical = np.median(best[best > 0]) if best.any() else 1
        keywords = cls(terms, vectors, baselines, np.array(p.match_gain / typical, np.float32))
        return keywords, keywords._saturated(soft)

    def _saturated(self, soft: np.ndarray) -> np.ndarray:
        """``tanh(gain * max(soft - baseline, 0))``, in place: one word said often is not many words."""
        soft -= self.baselines
        soft *= self.gain
        return np.asarray(np.tanh(np.maximum(soft, 0, out=soft), out=soft))


def languages_of(texts: Sequence[str], main: str) -> np.ndarray:
    """(texts,): the language that each is read in. It is `main` unless both have vectors in one space."""
    aligned = aligned_languages()
    codes = reading_languages(texts, main)
    return np.array([code if {code, main} <= {*aligned} else main for code in codes], object)


def embed(bags: Bags, language: str) -> Embeddings:
    """The words' vectors, such that their cosines are the same in any batch."""
    embeddings = Embeddings.of(bags, aligned_vectors(language))
    on_grid(embeddings.vectors)
    return embeddings


def _soft_matches(
    bags: Bags, features: DocumentFeatures, terms: np.ndarray, vectors: np.ndarray, floor: float
) -> np.ndarray:
    """(documents, keywords): ``sqrt(Σ_w tf[d, w]² match(w, k)²)``, for rows of tf of length 1.

    ``match = max(cosine - floor, 0) / (1 - floor)``, and 1 for the keyword's own stem.
    """
    used = np.flatnonzero(np.bincount(features.counts.indices, minlength=len(bags.words)))
    blocks = [csr_array((0, len(terms)), dtype=np.float32)]
    for start in range(0, len(used), _BLOCK):
        words = used[start : start + _BLOCK]
        cosines = features.word_vectors[words] @ vectors.T
        cosines[~bags.content[words]] = 0
        cosines[(features.word_terms[words, None] == terms) & (terms >= 0)] = 1
        rows, columns = np.divmod(np.flatnonzero(cosines > floor), max(len(terms), 1))
        strength = (cosines[rows, columns] - floor) / (1 - floor)
        blocks.append(summed(strength**2, rows, columns, cosines.shape))
    squares = (unit_rows(features.counts).power(2)[:, used] @ vstack(blocks, "csr")).toarray()
    return np.asarray(np.sqrt(squares, out=squares))


def own_encodings(
    stored: np.ndarray,
    texts: Sequence[tuple[str, str]],
    bags: Bags,
    boilerplate: np.ndarray,
    encoder: str | None,
    p: PredictionParameters,
) -> np.ndarray:
    """The `stored` (documents, dimensions), with new vectors for texts whose opening is not their own.

    `texts` has each one as given and without its quotations; `boilerplate` marks tokens of the `bags`.
    """
    if encoder is None:
        return stored
    opening, rewritten = bags.places() < p.reencoding_words, {}
    removed, read = (np.bincount(bags.text, mask, len(bags)) for mask in (opening & boilerplate, opening))
    kept = bags.where(~boilerplate)
    words = np.split(kept.word, np.cumsum(kept.lengths())[:-1])
    for row, (given, own) in enumerate(texts):
        if removed[row] > p.reencoding_share * read[row]:
            rewritten[row] = " ".join(bags.words[word] for word in words[row][: p.encoder_tokens])
        elif own != given and own.split()[: p.encoder_tokens] != given.split()[: p.encoder_tokens]:
            rewritten[row] = own
    vectors = stored.copy()
    if rewritten:
        encoded = encode(list(rewritten.values()), encoder, max_tokens=p.encoder_tokens)
        vectors[list(rewritten)] = encoded.astype(np.float16)
    return vectors

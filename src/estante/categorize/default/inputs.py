"""Texts as the method reads them, in fitting and in predicting alike."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array, vstack

from estante.categorize.parameters import PredictionParameters
from estante.text.algebra import on_grid, unit
from estante.text.bags import Bags
from estante.text.encoder import encode
from estante.text.features import DocumentFeatures, Embeddings
from estante.text.sparse import summed, unit_rows
from estante.text.vectors import aligned_vectors

#: The words compared with the keywords at a time.
_BLOCK = 2_000


@dataclass(frozen=True, slots=True)
class Inputs:
    """Texts of one language, without their boilerplate."""

    bags: Bags
    features: DocumentFeatures
    #: (documents, dimensions): the encoder's vectors; no columns without one.
    encoded: np.ndarray
    #: (documents, keywords): see `soft_matches`.
    matches: np.ndarray

    def dense(self, centre: np.ndarray) -> np.ndarray:
        """(documents, dimensions): both vectors as directions from the `centre`, in one row of length 1."""
        parts = self.features.vectors, self.encoded
        pairs = zip(parts, np.split(centre, [parts[0].shape[1]]), strict=True)
        return unit(np.hstack([unit(part - mean) * part.any(axis=1, keepdims=True) for part, mean in pairs]))


def embed(bags: Bags, language: str) -> Embeddings:
    """The words' vectors, such that their cosines are the same in any batch."""
    embeddings = Embeddings.of(bags, aligned_vectors(language))
    return replace(embeddings, vectors=on_grid(embeddings.vectors))


def soft_matches(
    bags: Bags, features: DocumentFeatures, terms: np.ndarray, vectors: np.ndarray, floor: float
) -> np.ndarray:
    """(documents, keywords): ``sqrt(Σ_w tf[d, w]² match(w, k)²)``, for rows of tf of length 1.

    ``match = max(cosine - floor, 0) / (1 - floor)``, and 1 for the keyword's own stem. The keywords are the
    scheme's words, given by their (keywords,) `terms` and (keywords, dimensions) `vectors`.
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

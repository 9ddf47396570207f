"""The fitted model: one linear function of a document's terms and vectors."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy.sparse import csr_array

from estante.categorize.algebra import fit_from, softmax
from estante.categorize.explaining import deciding_words
from estante.categorize.model import Predictions
from estante.language.models import Language
from estante.text.bags import Bags, read_bags
from estante.text.encoder import encode
from estante.text.features import DocumentFeatures, FeatureSpace

if TYPE_CHECKING:
    from estante.collection import Batch, Layer

TEMPERATURE = 1.15
#: The support, as a share of a typical document's, at which fitting is as likely as not; and its slope.
EVEN_SUPPORT, SUPPORT_SCALE = 0.38, 0.17
#: A document is also about a category that wins this share of its passages.
ALSO = 0.27


@dataclass(frozen=True, slots=True)
class Reading:
    """Texts as the model sees them."""

    bags: Bags
    features: DocumentFeatures
    #: The word vectors' mean, then the encoder's vector if there is one.
    dense: np.ndarray


@dataclass(frozen=True, slots=True)
class LinearModel:
    """The weights' columns are the categories' scores, their seed scores, and the neighbours' support."""

    names: Sequence[str]
    keywords: Sequence[Sequence[str]]
    space: FeatureSpace
    encoder: str | None
    multi_label: bool
    term_weights: np.ndarray
    dense_weights: np.ndarray
    bias: np.ndarray

    @property
    def language(self) -> str:
        return self.space.language

    @property
    def cost(self) -> float:
        return 0.4 if self.encoder is None else 0  # an encoder uses every core by itself

    def layers(self, language: Language) -> "tuple[Layer, ...]":
        return ()

    def judge(self, batch: "Batch") -> Predictions:
        return self.verdicts(
            read(batch.texts, read_bags(batch.texts, self.language), self.space, self.encoder)
        )

    def verdicts(self, reading: Reading) -> Predictions:
        count = len(self.names)
        outputs = self._outputs(reading.features.terms, reading.dense)
        scores, seeds = outputs[:, :count], outputs[:, count:-1]
        best = scores.argmax(axis=1)
        support = seeds[np.arange(len(best)), best] + outputs[:, -1]
        vector_weights = self.dense_weights[: reading.features.vectors.shape[1], :count]
        return Predictions(
            softmax(scores / TEMPERATURE),
            np.where(reading.bags.filled, fit_from(support, EVEN_SUPPORT, SUPPORT_SCALE), np.nan),
            self._shares(reading) > ALSO if self.multi_label else np.zeros(scores.shape, bool),
            deciding_words(
                reading.bags, reading.features, self.term_weights[:, :count], vector_weights, best
            ),
        )

    def _outputs(self, terms: csr_array, dense: np.ndarray) -> np.ndarray:
        # In double precision, so that no trace of the batch's shape outlives the rounding to single.
        outputs = terms @ self.term_weights + dense @ self.dense_weights.astype(float) + self.bias
        return np.asarray(outputs.astype(np.float32), float)

    def _shares(self, reading: Reading) -> np.ndarray:
        """How much of each document each category wins, when its passages are judged apart."""
        passages, owners = reading.bags.passages()
        features = self.space.features(passages)
        dense = np.hstack([features.vectors, reading.dense[owners, features.vectors.shape[1] :]])
        chances = softmax(self._outputs(features.terms, dense)[:, : len(self.names)] / TEMPERATURE)
        shares = np.zeros((len(reading.bags), len(self.names)))
        np.add.at(shares, owners, chances / np.bincount(owners)[owners, None])
        return shares

    def state(self) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
        space = self.space
        values = {
            "names": self.names,
            "keywords": self.keywords,
            "encoder": self.encoder,
            "multi_label": self.multi_label,
        }
        arrays = {"term_weights": self.term_weights, "dense_weights": self.dense_weights, "bias": self.bias}
        return {**values, "language": space.language, "stems": space.stems}, {
            **arrays,
            "pairs": space.pairs,
            "idf": space.idf,
        }


def read(texts: Sequence[str], bags: Bags, space: FeatureSpace, encoder: str | None) -> Reading:
    features = space.features(bags)
    dense = (
        features.vectors
        if encoder is None
        else np.hstack([features.vectors, encode(texts, encoder, batch=1)])
    )
    return Reading(bags, features, dense)

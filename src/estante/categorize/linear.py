"""A fitted model that is one linear function of a document's terms and vectors."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any, Self

import numpy as np

from estante.categorize.algebra import fit_probability, softmax
from estante.categorize.explaining import deciding_words
from estante.categorize.model import ModelState, Predictions
from estante.categorize.parameters import PredictionParameters
from estante.collection import Batch, Layer
from estante.language.models import Language
from estante.text.bags import Bags, Vocabulary, read_bags
from estante.text.encoder import encoder_layer, stored_vectors
from estante.text.features import DocumentFeatures, FeatureParameters, FeatureSpace
from estante.text.vectors import shipped_vectors

_VALUES, _ARRAYS = ("names", "keywords", "encoder", "multi_label"), ("term_weights", "dense_weights", "bias")


@dataclass(frozen=True)
class LinearModel:
    """``outputs = terms @ term_weights + [vectors, encoded] @ dense_weights + bias``.

    For k categories there are 2k + 1 outputs: their scores, their seed scores, and the neighbours' support.
    """

    names: Sequence[str]
    keywords: Sequence[Sequence[str]]
    encoder: str | None
    multi_label: bool
    space: FeatureSpace
    parameters: PredictionParameters
    term_weights: np.ndarray
    dense_weights: np.ndarray
    bias: np.ndarray
    cost = 0.4

    @property
    def language(self) -> str:
        return self.space.vocabulary.language

    def layers(self, language: Language) -> tuple[Layer, ...]:
        return (encoder_layer(self.encoder, self.parameters.encoder_tokens),) if self.encoder else ()

    def predict(self, batch: Batch) -> Predictions:
        bags = read_bags(batch.texts, self.language)
        encoded = stored_vectors(batch.tables.values(), batch.keys) if self.encoder else None
        return self.predict_features(bags, self.features(bags), encoded)

    def features(self, bags: Bags) -> DocumentFeatures:
        return self.space.features(bags, shipped_vectors(self.language))

    def predict_features(
        self, bags: Bags, features: DocumentFeatures, encoded: np.ndarray | None
    ) -> Predictions:
        """`encoded` is the encoder's (documents, dimensions), if the model has one."""
        count, p = len(self.names), self.parameters
        outputs = self._outputs(features, encoded)
        scores, best = outputs[:, :count], outputs[:, :count].argmax(axis=1)
        support = outputs[np.arange(len(best)), count + best] + outputs[:, -1]
        shares = self._passage_shares(bags, encoded) if self.multi_label else np.zeros(scores.shape)
        vector_weights = self.dense_weights[: features.vectors.shape[1], :count]
        return Predictions(
            softmax(scores / p.temperature),
            np.where(bags.filled, fit_probability(support, p.support_midpoint, p.support_scale), np.nan),
            shares > p.multi_label_threshold,
            deciding_words(bags, features, self.term_weights[:, :count], vector_weights, best),
        )

    def _outputs(self, features: DocumentFeatures, encoded: np.ndarray | None) -> np.ndarray:
        dense = features.vectors if encoded is None else np.hstack([features.vectors, encoded])
        # In double precision, so that no trace of the batch's shape outlives the rounding to single.
        outputs = features.terms @ self.term_weights + dense @ self.dense_weights.astype(float) + self.bias
        return np.asarray(outputs.astype(np.float32), float)

    def _passage_shares(self, bags: Bags, encoded: np.ndarray | None) -> np.ndarray:
        """(documents, categories): the mean of the probabilities of a document's passages."""
        count, p = len(self.names), self.parameters
        passages, owners = bags.passages(p.passage_words, p.max_passages, p.min_words_to_cut)
        outputs = self._outputs(self.features(passages), None if encoded is None else encoded[owners])
        shares = np.zeros((len(bags), count))
        probabilities = softmax(outputs[:, :count] / p.temperature)
        np.add.at(shares, owners, probabilities / np.bincount(owners)[owners, None])
        return shares

    def state(self) -> ModelState:
        space = self.space
        values = {name: getattr(self, name) for name in _VALUES} | space.vocabulary.state()
        values |= {"features": asdict(space.parameters), "prediction": asdict(self.parameters)}
        arrays = {name: getattr(self, name) for name in _ARRAYS}
        return values, arrays | {"pairs": space.pairs, "idf": space.idf}

    @classmethod
    def restore(cls, values: Mapping[str, Any], arrays: Mapping[str, Any]) -> Self:
        weighting = FeatureParameters(**values["features"])
        return cls(
            space=FeatureSpace(Vocabulary.restore(values), arrays["pairs"], arrays["idf"], weighting),
            parameters=PredictionParameters(**values["prediction"]),
            **{name: values[name] for name in _VALUES},
            **{name: arrays[name] for name in _ARRAYS},
        )

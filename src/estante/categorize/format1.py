"""All that only a categoriser of format 1 needs, to give the labels that it always gave.

It recorded no parameters and no analyser, split texts at every sign, and encoded each text alone. Nothing
here depends on `default`. It shares the features, the stemmers and the shipped vectors with other code: a
change in what those give must leave this module the old ones, as ``tests/fixtures`` checks.
The text modes 2 to 4 of ``end`` also read today's trees.
"""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from estante.categorize.algebra import fit_probability, softmax
from estante.categorize.explaining import deciding_words
from estante.categorize.model import Model, ModelState, Predictions
from estante.collection import Batch, Layer
from estante.language.models import Language
from estante.text.analyser import analyser_for
from estante.text.bags import Bags, Vocabulary, bags_of
from estante.text.encoder import encode
from estante.text.features import DocumentFeatures, Embeddings, FeatureParameters, FeatureSpace
from estante.text.numbering import NumberedTokens, Numbering
from estante.text.vectors import shipped_vectors
from estante.text.words import fold

_WORD = re.compile(r"[^\W_]+")
_UNRECORDED: dict[str, Any] = {"forms": (), "analyser": None}
_FEATURES = FeatureParameters(lead_length=10, half_rank=200, idf_power=0.5)
_TEMPERATURE, _SUPPORT_MIDPOINT, _SUPPORT_SCALE = 1.15, 0.38, 0.17
#: A further category must win this share of the passages, which `Bags.passages` cuts by the next three.
_MULTI_LABEL_SHARE = 0.27
_PASSAGE_WORDS, _MAX_PASSAGES, _MIN_WORDS_TO_CUT = 20, 4, 6
_VALUES, _ARRAYS = ("names", "keywords", "encoder", "multi_label"), ("term_weights", "dense_weights", "bias")


@dataclass(frozen=True, slots=True)
class _Format1Model:
    """``outputs = terms @ term_weights + [vectors, encoded] @ dense_weights + bias``.

    For k categories there are 2k + 1 outputs: their scores, their seed scores, and the neighbours' support.
    """

    space: FeatureSpace
    names: Sequence[str]
    keywords: Sequence[Sequence[str]]
    encoder: str | None
    multi_label: bool
    term_weights: np.ndarray
    dense_weights: np.ndarray
    bias: np.ndarray

    @property
    def language(self) -> str:
        return self.space.vocabulary.language

    @property
    def cost(self) -> float:
        return 0 if self.encoder else 0.4  # an encoder uses every core by itself

    def layers(self, language: Language) -> tuple[Layer, ...]:
        return ()

    def predict(self, batch: Batch) -> Predictions:
        bags, count = _read_bags(batch.texts, self.language), len(self.names)
        embeddings = Embeddings.of(bags, shipped_vectors(self.language))
        features = self.space.features(bags, embeddings)
        encoded = encode(batch.texts, self.encoder, batch=1) if self.encoder else np.zeros((len(bags), 0))
        outputs = self._outputs(features, encoded)
        scores, best = outputs[:, :count], outputs[:, :count].argmax(axis=1)
        support = outputs[np.arange(len(best)), count + best] + outputs[:, -1]
        shares = np.zeros(scores.shape)
        if self.multi_label:
            passages, owners = bags.passages(_PASSAGE_WORDS, _MAX_PASSAGES, _MIN_WORDS_TO_CUT)
            by_passage = self._outputs(self.space.features(passages, embeddings), encoded[owners])
            probabilities = softmax(by_passage[:, :count] / _TEMPERATURE)
            np.add.at(shares, owners, probabilities / np.bincount(owners)[owners, None])
        vector_weights = self.dense_weights[: features.vectors.shape[1], :count]
        return Predictions(
            softmax(scores / _TEMPERATURE),
            np.where(bags.filled, fit_probability(support, _SUPPORT_MIDPOINT, _SUPPORT_SCALE), np.nan),
            shares > _MULTI_LABEL_SHARE,
            deciding_words(bags, features, self.term_weights[:, :count], vector_weights, best),
            np.zeros(len(bags), bool),
        )

    def _outputs(self, features: DocumentFeatures, encoded: np.ndarray) -> np.ndarray:
        dense = np.hstack([features.vectors, encoded])
        # In double precision, so that no trace of the batch's shape outlives the rounding to single.
        outputs = features.terms @ self.term_weights + dense @ self.dense_weights.astype(float) + self.bias
        return np.asarray(outputs.astype(np.float32), float)

    def state(self) -> ModelState:
        values = {name: getattr(self, name) for name in _VALUES} | self.space.vocabulary.state()
        arrays = {name: getattr(self, name) for name in _ARRAYS}
        return values, arrays | {"pairs": self.space.pairs, "idf": self.space.idf}


def restore(method: str, values: Mapping[str, Any], arrays: Mapping[str, np.ndarray]) -> Model:
    """The model that a file of format 1 holds."""
    values = {**values, **_UNRECORDED}
    if method != "end":
        space = FeatureSpace(Vocabulary.restore(values), arrays["pairs"], arrays["idf"], _FEATURES)
        return _Format1Model(space, *(values[x] for x in _VALUES), *(arrays[x] for x in _ARRAYS))
    from estante.categorize.end.model import EndModel

    return replace(EndModel.restore(values, arrays), reader=_read_bags)


def _read_bags(texts: Sequence[str], language: str) -> Bags:
    analyser, words = analyser_for(language), Numbering[str]()
    split = [words.of(_WORD.findall(unicodedata.normalize("NFC", text).lower())) for text in texts]
    vocabulary = [f"{analyser.stem(word)}_{word}" for word in words]
    sizes = np.array(list(map(len, split)), int)
    tokens = NumberedTokens(vocabulary, np.concatenate([words.of(()), *split]), sizes)
    stop_words = analyser.profile.stop_words
    return bags_of(tokens, {*stop_words, *map(fold, stop_words)})

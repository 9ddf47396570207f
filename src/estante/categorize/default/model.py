"""The fitted model: a linear function of a document's terms, vectors and matches with the scheme's words."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, fields, replace
from typing import Any, Self

import numpy as np

from estante.categorize.algebra import sigmoid, softmax
from estante.categorize.default.distilling import LinearWeights
from estante.categorize.default.inputs import Inputs, embed, own_encodings, soft_matches
from estante.categorize.explaining import deciding_words
from estante.categorize.model import ModelState, Predictions, concatenate
from estante.categorize.parameters import PredictionParameters
from estante.collection import Batch, Layer
from estante.language.models import Language
from estante.text.bags import Bags, Vocabulary, read_bags
from estante.text.boilerplate import BoilerplateParameters, boilerplate_tokens, topical_words
from estante.text.encoder import encoder_layer, stored_vectors
from estante.text.features import FeatureParameters, FeatureSpace
from estante.text.foreign import text_languages
from estante.text.quotations import own_text
from estante.text.sparse import scaled

_VALUES = ("names", "keywords", "encoder", "catch_all", "typical_lead")
_ARRAYS = ("boilerplate", "centre", "category_vectors", "keyword_terms", "keyword_vectors")


@dataclass(frozen=True, slots=True)
class LinearModel:
    """Its outputs are each category's score, then the neighbours' part in the log odds of fitting."""

    names: Sequence[str]
    keywords: Sequence[Sequence[str]]
    encoder: str | None
    #: The place of the catch-all at the top of the scheme, which takes what fits nothing.
    catch_all: int | None
    #: How far a typical document's best score stands above its median one.
    typical_lead: float
    #: The hashes of the shingles that are not read.
    boilerplate: np.ndarray
    #: The sample's mean vector, and those of `Descriptions`.
    centre: np.ndarray
    category_vectors: np.ndarray
    keyword_terms: np.ndarray
    keyword_vectors: np.ndarray
    space: FeatureSpace
    weights: LinearWeights
    boilerplate_parameters: BoilerplateParameters
    parameters: PredictionParameters

    @property
    def language(self) -> str:
        return self.space.vocabulary.language

    @property
    def cost(self) -> float:
        return 0 if self.encoder else 0.4  # an encoder uses every core by itself

    def layers(self, language: Language) -> tuple[Layer, ...]:
        return (encoder_layer(self.encoder, self.parameters.encoder_tokens),) if self.encoder else ()

    def predict(self, batch: Batch) -> Predictions:
        parts, order = self.read(batch)
        return concatenate([self.predict_inputs(*part) for part in parts]).take(order)

    def read(self, batch: Batch) -> tuple[list[tuple[Inputs, bool]], np.ndarray]:
        """The texts of each language, and whether it is foreign; then each text's row among them all."""
        texts = [(text, own_text(text)) for text in batch.texts]
        stored = np.zeros((len(texts), 0), np.float32)
        if self.encoder:
            stored = stored_vectors(batch.tables.values(), batch.keys)
        bags = read_bags([own for _, own in texts], self.language, every_word=True)
        languages, parts = text_languages(bags, self.language), []
        for code in sorted(set(languages)):
            chosen, foreign = languages == code, code != self.language
            some = [texts[row] for row in np.flatnonzero(chosen)]
            part = (
                read_bags([x for _, x in some], code, every_word=True) if foreign else bags.of_texts(chosen)
            )
            parts.append((self._inputs(part, code, some, stored[chosen]), foreign))
        return parts, np.argsort(np.argsort(languages, kind="stable"))

    def _inputs(
        self, bags: Bags, language: str, texts: Sequence[tuple[str, str]], stored: np.ndarray
    ) -> Inputs:
        embeddings, p = embed(bags, language), self.boilerplate_parameters
        unread = boilerplate_tokens(bags, topical_words(bags, embeddings, language, p), self.boilerplate, p)
        encoded = own_encodings(stored, texts, bags, unread, self.encoder, self.parameters)
        bags = bags.where(~unread)
        features = self.space.features(bags, embeddings)
        keywords = self.keyword_terms, self.keyword_vectors
        return Inputs(
            bags, features, encoded, soft_matches(bags, features, *keywords, self.parameters.match_floor)
        )

    def predict_inputs(self, inputs: Inputs, foreign: bool = False) -> Predictions:
        """The predictions for texts that have been read, all in the model's language or all in another."""
        p, weights, features, count = self.parameters, self.weights, inputs.features, len(self.names)
        dense_weights = weights.foreign_weights if foreign else weights.dense_weights
        # In double precision, so that no trace of the batch's shape outlives the rounding to single.
        outputs = inputs.dense(self.centre) @ dense_weights.astype(float) + weights.bias
        outputs += inputs.matches @ weights.keyword_weights.astype(float)
        if not foreign:
            outputs += features.terms @ weights.term_weights
        outputs = outputs.astype(np.float32).astype(float)
        scores = outputs[:, :count] - outputs[:, :count].mean(axis=1, keepdims=True)
        cosines = (features.vectors * self.category_vectors[scores.argmax(axis=1)]).sum(axis=1)
        odds = outputs[:, count] + p.cosine_weight * cosines
        temperature = p.temperature + p.temperature_slope * np.log(count)
        probabilities = softmax(p.knee * np.arcsinh(scores / p.knee) / temperature)
        mask = scores - np.median(scores, axis=1, keepdims=True) > p.multi_label_share * self.typical_lead
        fit = sigmoid(odds + p.fit_offset)
        if self.catch_all is not None:
            # It wins just where `allow_none` would leave the document out.
            belongs = sigmoid(odds - np.log(probabilities.max(axis=1)))
            probabilities *= belongs[:, None]
            probabilities[:, self.catch_all] += 1 - belongs
            mask[probabilities.argmax(axis=1) == self.catch_all] = mask[:, self.catch_all] = False
            fit = np.ones_like(fit)
        if foreign:
            features = replace(features, in_terms=scaled(features.in_terms, np.zeros(len(fit))))
        explaining = weights.term_weights[:, :count], dense_weights[: features.vectors.shape[1], :count]
        words = deciding_words(inputs.bags, features, *explaining, probabilities.argmax(axis=1))
        fit = np.where(inputs.bags.filled, fit, np.nan)
        return Predictions(probabilities, fit, mask, words, np.full(len(fit), foreign))

    def state(self) -> ModelState:
        space = self.space
        values = {name: getattr(self, name) for name in _VALUES} | space.vocabulary.state()
        values |= {"features": asdict(space.parameters), "prediction": asdict(self.parameters)}
        values |= {"boilerplate": asdict(self.boilerplate_parameters)}
        arrays = {name: getattr(self, name) for name in _ARRAYS} | {"pairs": space.pairs, "idf": space.idf}
        return values, arrays | {x.name: getattr(self.weights, x.name) for x in fields(LinearWeights)}

    @classmethod
    def restore(cls, values: Mapping[str, Any], arrays: Mapping[str, Any]) -> Self:
        weighting = FeatureParameters(**values["features"])
        return cls(
            space=FeatureSpace(Vocabulary.restore(values), arrays["pairs"], arrays["idf"], weighting),
            weights=LinearWeights(*(arrays[field.name] for field in fields(LinearWeights))),
            boilerplate_parameters=BoilerplateParameters(**values["boilerplate"]),
            parameters=PredictionParameters(**values["prediction"]),
            **{name: values[name] for name in _VALUES},
            **{name: arrays[name] for name in _ARRAYS},
        )

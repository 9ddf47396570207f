"""The fitted model: a linear function of a document's terms, vectors and matches with the scheme's words."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, fields, replace
from typing import Any, Self

import numpy as np

from estante.categorize.algebra import above_median, sigmoid, softmax
from estante.categorize.default.catch_alls import own_matches, with_catch_alls
from estante.categorize.default.distilling import LinearWeights
from estante.categorize.default.inputs import Inputs, Keywords, embed, languages_of, own_encodings
from estante.categorize.explaining import deciding_words
from estante.categorize.model import ModelState, Predictions, concatenate
from estante.categorize.parameters import PredictionParameters
from estante.collection import Batch, Layer
from estante.language.models import Language
from estante.text.bags import Bags, Vocabulary, read_bags
from estante.text.boilerplate import BoilerplateParameters, boilerplate_tokens, topical_words
from estante.text.encoder import encoder_layer, stored_vectors
from estante.text.features import Embeddings, FeatureParameters, FeatureSpace
from estante.text.quotations import own_text
from estante.text.sparse import scaled, times_sparse

_VALUES = ("names", "keywords", "encoder", "multi_label", "catch_all")
_ARRAYS = ("nested_catch_alls", "boilerplate", "centre", "category_vectors", "centroids", "typical_matches")


@dataclass(frozen=True, slots=True)
class Norms:
    """What was usual in the sample. `PredictionParameters` says how each is used."""

    #: How far a typical document's best score stands above its median one.
    lead: float
    familiar_cosine: float
    novelty_threshold: float
    sibling_odds: float


@dataclass(frozen=True, slots=True)
class LinearModel:
    """Its outputs are each category's score, then the neighbours' part in the log odds of fitting."""

    names: Sequence[str]
    keywords: Sequence[Sequence[str]]
    encoder: str | None
    multi_label: bool
    #: Whether the user named the language, so that every text is read in it.
    one_language: bool
    #: What `find_catch_alls` gives.
    catch_all: int | None
    nested_catch_alls: np.ndarray
    #: The hashes of the shingles that are not read.
    boilerplate: np.ndarray
    #: The sample's mean vector; and (categories, dimensions), the descriptions' vectors and the documents'.
    centre: np.ndarray
    category_vectors: np.ndarray
    centroids: np.ndarray
    #: (categories,): see `typical_matches`.
    typical_matches: np.ndarray
    norms: Norms
    scheme_words: Keywords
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
        languages, parts = np.full(len(texts), self.language, object), []
        if not self.one_language:
            languages = languages_of([own for _, own in texts], self.language)
        for code in sorted(set(languages)):
            rows = np.flatnonzero(languages == code)
            parts.append(
                (self._read([texts[row] for row in rows], code, stored[rows]), code != self.language)
            )
        return parts, np.argsort(np.argsort(languages, kind="stable"))

    def _read(self, texts: Sequence[tuple[str, str]], language: str, stored: np.ndarray) -> Inputs:
        """`texts` has each one as given and without its quotations; `stored`, the encoder's vectors."""
        bags = read_bags([own for _, own in texts], language, every_word=True)
        embeddings, p = embed(bags, language), self.boilerplate_parameters
        unread = boilerplate_tokens(bags, topical_words(bags, embeddings, language, p), self.boilerplate, p)
        encoded = own_encodings(stored, texts, bags, unread, self.encoder, self.parameters)
        return self._inputs_of(bags.where(~unread), embeddings, encoded)

    def _inputs_of(self, bags: Bags, embeddings: Embeddings, encoded: np.ndarray) -> Inputs:
        features = self.space.features(bags, embeddings)
        return Inputs(
            bags, embeddings, features, encoded, self.scheme_words.matches(bags, features, self.parameters)
        )

    def predict_inputs(self, inputs: Inputs, foreign: bool = False) -> Predictions:
        """The predictions for texts that have been read, all in the model's language or all in another."""
        p, vectors, (scores, odds) = self.parameters, inputs.features.vectors, self._outputs(inputs, foreign)
        best = scores.argmax(axis=1)
        described, learned = (
            (vectors * x[best]).sum(axis=1) for x in (self.category_vectors, self.centroids)
        )
        familiarity = np.clip(learned / self.norms.familiar_cosine, 0.1, 1)
        odds += p.cosine_weight * described
        if not foreign:  # or it is unfamiliar for that alone
            odds += p.novelty_weight * np.minimum(familiarity - self.norms.novelty_threshold, 0)
        sharpness = familiarity**p.novelty_power / (
            p.temperature + p.temperature_slope * np.log(len(self.names))
        )
        probabilities = softmax(sharpness[:, None] * p.knee * np.arcsinh(scores / p.knee))
        probabilities = self._with_catch_alls(probabilities, odds, inputs)
        fit = sigmoid(p.fit_offset + odds * np.where(odds > 0, p.fit_slope, p.misfit_slope))
        chosen, mask = probabilities.argmax(axis=1), np.zeros(scores.shape, bool)
        if self.multi_label:
            mask = self._further_labels(inputs, scores, foreign) & (chosen == best)[:, None]
            heirs = self.nested_catch_alls[chosen]  # what a category takes is not also its siblings' "Other"
            mask[np.arange(len(chosen)), heirs] &= heirs == chosen
        if self.catch_all is not None:
            fit[:], mask[:, self.catch_all], mask[chosen == self.catch_all] = 1, False, False
        words, fit = self._deciding_words(inputs, chosen, foreign), np.where(inputs.bags.filled, fit, np.nan)
        return Predictions(probabilities, fit, mask, words, np.full(len(fit), foreign))

    def _with_catch_alls(self, probabilities: np.ndarray, odds: np.ndarray, inputs: Inputs) -> np.ndarray:
        p, best, places = self.parameters, probabilities.argmax(axis=1), np.arange(len(self.names))
        if (self.nested_catch_alls != places).any():
            own = own_matches(inputs.matches, self.weights.keyword_weights, best)
            specific = p.sibling_match_weight * (own / self.typical_matches[best] - p.sibling_match_midpoint)
            sibling_odds = odds + specific - self.norms.sibling_odds
            probabilities = with_catch_alls(probabilities, sibling_odds, self.nested_catch_alls)
        if self.catch_all is None:
            return probabilities
        return with_catch_alls(probabilities, odds, np.full_like(places, self.catch_all))

    def _outputs(self, inputs: Inputs, foreign: bool) -> tuple[np.ndarray, np.ndarray]:
        """(documents, categories) scores about their means, and the (documents,) last output."""
        weights = self.weights
        # In double precision, so that no trace of the batch's shape outlives the rounding to single.
        outputs = inputs.dense(self.centre) @ weights.for_dense(foreign).astype(float) + weights.bias
        outputs += times_sparse(inputs.matches, weights.keyword_weights)
        if not foreign:
            outputs += inputs.features.terms @ weights.term_weights
        outputs[:] = outputs.astype(np.float32)
        return outputs[:, :-1] - outputs[:, :-1].mean(axis=1, keepdims=True), outputs[:, -1].copy()

    def _further_labels(self, inputs: Inputs, scores: np.ndarray, foreign: bool) -> np.ndarray:
        """(documents, categories): whether it is about each, by its whole text, its passages and its like."""
        p, weights = self.parameters, self.weights
        passages, owners = inputs.bags.passages(p.passage_words, p.max_passages, p.min_words_to_cut)
        by_passage, _ = self._outputs(
            self._inputs_of(passages, inputs.embeddings, inputs.encoded[owners]), foreign
        )
        highest = np.maximum.reduceat(
            above_median(by_passage), np.searchsorted(owners, np.arange(len(scores)))
        )
        heights = (above_median(scores) + highest) / (2 * self.norms.lead)
        usual = inputs.dense(self.centre) @ weights.label_weights.astype(float) + weights.label_bias
        return np.asarray(heights + usual > p.multi_label_threshold)

    def _deciding_words(self, inputs: Inputs, chosen: np.ndarray, foreign: bool) -> list[tuple[str, ...]]:
        features, weights = inputs.features, self.weights
        if foreign:
            features = replace(features, in_terms=scaled(features.in_terms, np.zeros(len(chosen))))
        by_vector = weights.for_dense(foreign)[: features.vectors.shape[1], :-1]
        return deciding_words(inputs.bags, features, weights.term_weights[:, :-1], by_vector, chosen)

    def state(self) -> ModelState:
        space = self.space
        values = {name: getattr(self, name) for name in _VALUES} | space.vocabulary.state()
        values |= {"one_language": True} if self.one_language else {}
        values |= {"features": asdict(space.parameters), "prediction": asdict(self.parameters)}
        values |= {"boilerplate": asdict(self.boilerplate_parameters), "norms": asdict(self.norms)}
        arrays = {name: getattr(self, name) for name in _ARRAYS} | {"pairs": space.pairs, "idf": space.idf}
        arrays |= {f"scheme_{x.name}": getattr(self.scheme_words, x.name) for x in fields(Keywords)}
        return values, arrays | {x.name: getattr(self.weights, x.name) for x in fields(LinearWeights)}

    @classmethod
    def restore(cls, values: Mapping[str, Any], arrays: Mapping[str, Any]) -> Self:
        weighting = FeatureParameters(**values["features"])
        return cls(
            space=FeatureSpace(Vocabulary.restore(values), arrays["pairs"], arrays["idf"], weighting),
            weights=LinearWeights(*(arrays[field.name] for field in fields(LinearWeights))),
            scheme_words=Keywords(*(arrays[f"scheme_{field.name}"] for field in fields(Keywords))),
            one_language=values.get("one_language", False),
            norms=Norms(**values["norms"]),
            boilerplate_parameters=BoilerplateParameters(**values["boilerplate"]),
            parameters=PredictionParameters(**values["prediction"]),
            **{name: values[name] for name in _VALUES},
            **{name: arrays[name] for name in _ARRAYS},
        )

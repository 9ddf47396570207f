"""Fitting the default and the neural method."""

from dataclasses import dataclass, replace

import numpy as np

from estante.categorize.algebra import TINY, above_median, softmax
from estante.categorize.categories import is_catch_all
from estante.categorize.default.catch_alls import find_catch_alls, own_matches, typical_matches
from estante.categorize.default.corpus import TrainingCorpus, build_corpus
from estante.categorize.default.descriptions import (
    Descriptions,
    description_parts,
    encoder_text,
    featurise,
    read_descriptions,
)
from estante.categorize.default.distilling import distil
from estante.categorize.default.inputs import Inputs, Keywords
from estante.categorize.default.model import LinearModel, Norms
from estante.categorize.default.reading import SampleReading, read_sample
from estante.categorize.default.relevance import estimate_relevance
from estante.categorize.default.seeds import Seeds, seed
from estante.categorize.default.training import SelfTrainer
from estante.categorize.explaining import telling_words
from estante.categorize.model import Predictions, ShardPredictions, SortingTask, concatenate
from estante.categorize.parameters import SorterParameters
from estante.collection import Batch, Collection
from estante.progress import warn
from estante.text.algebra import unit
from estante.text.encoder import encode_kept
from estante.text.features import FeatureSpace, learn_space
from estante.text.sampling import Sample

restore = LinearModel.restore
#: The texts predicted at a time. More take more memory; fewer compare the same words with the scheme's again.
_BATCH = 3_000


@dataclass(frozen=True, slots=True)
class _Prepared:
    """A task as numbers."""

    reading: SampleReading
    #: The rows of the sample that teach.
    rows: np.ndarray
    space: FeatureSpace
    described: Descriptions
    keywords: Keywords
    corpus: TrainingCorpus


def fit(collection: Collection, task: SortingTask) -> tuple[LinearModel, ShardPredictions | None]:
    reading = read_sample(collection, task.sample, task.language, task.options, task.parameters)
    return fit_reading(collection, task, reading)


def fit_reading(
    collection: Collection, task: SortingTask, reading: SampleReading
) -> tuple[LinearModel, ShardPredictions | None]:
    """`fit`, once the task's sample is read."""
    encoder, sample, names = reading.encoder, task.sample, np.zeros((len(task.categories), 0), np.float32)
    if encoder is not None:
        names = encode_kept(collection, list(map(encoder_text, task.categories)), encoder)
    prepared = _prepare(task, reading)
    _warn_of_unknown_words(task, prepared)
    model, best = _learn(task, prepared, encoder, names)
    # To an encoder, texts that share a row may differ. And all the scores must fit in memory at once.
    reusable = encoder is None and sample.whole and 4 * len(prepared.rows) >= len(sample.texts)
    inputs = prepared.corpus.inputs
    known = model.predict_inputs(inputs) if reusable else None
    if any(map(is_catch_all, task.categories)):  # which take their documents only in predicting
        best = (known or replace(model, multi_label=False).predict_inputs(inputs)).probabilities.argmax(1)
    keywords = telling_words(inputs.bags, inputs.features.in_terms, best, len(task.categories))
    model = replace(model, keywords=keywords)
    rows = np.where(reading.foreign[prepared.rows], -1, prepared.rows)
    return model, None if known is None else _by_shard(collection, sample, model, rows, known)


def _prepare(task: SortingTask, reading: SampleReading) -> _Prepared:
    """The features of the categories, and of as many documents as may teach."""
    language, p, embeddings = task.language.code, task.parameters, reading.embeddings
    scheme, scheme_embeddings = read_descriptions(
        [description_parts(each, task.scheme) for each in task.categories], language
    )
    most = min(p.max_scores // len(task.categories), p.max_matches // max(len(scheme.words), 1))
    teaches = reading.teaches & (np.cumsum(reading.teaches) <= max(most, 1))
    bags, encoded = reading.without_boilerplate(teaches, p)

    terms = min(p.max_terms, p.max_weights // len(task.categories))
    space = learn_space(bags, scheme, language, terms, p.features)
    described = featurise(scheme, scheme_embeddings, space, p.seeds)
    features = space.features(bags, embeddings)
    words = described.keyword_terms, described.keyword_vectors
    keywords, matches = Keywords.fitted(*words, bags, features, p.prediction)
    corpus = build_corpus(Inputs(bags, embeddings, features, encoded, matches), len(task.categories), p.graph)
    return _Prepared(reading, np.flatnonzero(teaches), space, described, keywords, corpus)


def _self_train(
    prepared: _Prepared, encoded: np.ndarray, p: SorterParameters
) -> tuple[TrainingCorpus, Seeds, np.ndarray, np.ndarray]:
    """The corpus with its last weights, its seeds, its scores, and each document's probability of fitting."""
    corpus, described = prepared.corpus, prepared.described
    seeds = seed(corpus, described, encoded, p)
    trainer = SelfTrainer(corpus, described.vectors, p.training)
    relevance = estimate_relevance(corpus, trainer, seeds.scores, described.vectors, p.relevance)
    if relevance.weights.min() < 1:
        corpus = corpus.reweighted(relevance.weights, p.graph)
        seeds = seed(corpus, described, encoded, p)
        trainer = SelfTrainer(corpus, described.vectors, p.training)
    scores = trainer.train(seeds.scores, p.training.rounds)
    return corpus, seeds, scores - scores.mean(axis=1, keepdims=True), relevance.fit


def _learn(
    task: SortingTask, prepared: _Prepared, encoder: str | None, encoded: np.ndarray
) -> tuple[LinearModel, np.ndarray]:
    """The model without keywords, and each document's best category.

    `encoded` is the encoder's (categories, dimensions).
    """
    p, described = task.parameters, prepared.described
    corpus, seeds, scores, fit = _self_train(prepared, encoded, p)
    vectors, best, q = corpus.inputs.features.vectors, scores.argmax(axis=1), p.prediction
    fit = np.clip(fit, p.distillation.fit_clip, 1 - p.distillation.fit_clip)
    odds, heights = np.log(fit / (1 - fit)) + p.distillation.fit_intercept, above_median(scores)
    centroids = unit((softmax(scores) * corpus.weights[:, None]).T @ vectors + described.vectors)
    cosines = (vectors * centroids[best]).sum(axis=1)
    familiar = float(np.clip(q.familiar_share * np.median(cosines), TINY, q.max_familiar))
    norms = Norms(
        lead=max(float(np.median(heights.max(axis=1))), TINY),
        familiar_cosine=familiar,
        novelty_threshold=min(
            float(np.quantile(cosines, q.novelty_quantile)) / familiar, q.max_novelty_threshold
        ),
        sibling_odds=min(float(np.quantile(odds, q.sibling_quantile)), q.sibling_odds),
    )
    labels = (heights > q.multi_label_height * norms.lead).astype(np.float32)
    labels[np.arange(len(best)), best] = 1
    odds -= q.cosine_weight * (vectors * described.vectors[best]).sum(axis=1)
    weights = distil(corpus, seeds, np.column_stack([scores, odds]), labels, p.distillation)
    matches = own_matches(corpus.inputs.matches, weights.keyword_weights, best)
    catch_all, nested_catch_alls = find_catch_alls(task.categories)
    model = LinearModel(
        names=[category.path for category in task.categories],
        keywords=(),
        encoder=encoder,
        multi_label=task.options.multi_label,
        one_language=prepared.reading.one_language,
        catch_all=catch_all,
        nested_catch_alls=nested_catch_alls,
        boilerplate=prepared.reading.boilerplate,
        centre=corpus.centre,
        category_vectors=described.vectors,
        centroids=centroids,
        typical_matches=typical_matches(matches, best, len(task.categories), q.sibling_match_quantile),
        norms=norms,
        scheme_words=prepared.keywords,
        space=prepared.space,
        weights=weights,
        boilerplate_parameters=p.boilerplate,
        parameters=p.prediction,
    )
    return model, best


def _warn_of_unknown_words(task: SortingTask, prepared: _Prepared) -> None:
    """Name each category that has no example, and no word that is in the documents or has a vector."""
    described, used = prepared.described, prepared.corpus.terms.sum(axis=0)
    unknown = ~described.vectors.any(axis=1) & (described.terms @ used == 0)
    for place in sorted(set(np.flatnonzero(unknown).tolist()) - task.taught):
        if not is_catch_all(task.categories[place]):
            warn("categorize.unknown-words", name=task.categories[place].path)


def _by_shard(
    collection: Collection, sample: Sample, model: LinearModel, rows: np.ndarray, known: Predictions
) -> ShardPredictions:
    """Every document's predictions. Those of these `rows` of the sample are `known`, and not made again."""
    place_of = {row: place for place, row in enumerate(rows.tolist())}
    rest = [-1, *(row for row in range(len(sample.texts)) if row not in place_of)]  # -1: no words
    place_of |= {row: len(rows) + place for place, row in enumerate(rest)}
    texts, parts = ["", *(sample.texts[row] for row in rest[1:])], [known]
    for start in range(0, len(texts), _BATCH):
        parts.append(model.predict(Batch.of_texts(texts[start : start + _BATCH])))
    predictions = concatenate(parts)
    for shard in collection.documents.shards():
        if keys := collection.documents.keys(shard.number):
            yield keys, predictions.take(np.array([place_of[sample.rows.get(key, -1)] for key in keys]))

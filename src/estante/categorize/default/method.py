"""Fitting the default and the neural method."""

import numpy as np

from estante.categorize.algebra import standardised
from estante.categorize.default import training
from estante.categorize.default.distilling import distil, document_support
from estante.categorize.default.seeds import read_phrases, seed, with_examples
from estante.categorize.default.views import NaiveBayes, Ridge, View
from estante.categorize.explaining import learned_words
from estante.categorize.linear import LinearModel
from estante.categorize.model import Predictions, ShardPredictions, SortingTask, concatenate
from estante.collection import Batch, Collection
from estante.errors import EstanteError
from estante.progress import warn
from estante.text.algebra import centred, unit
from estante.text.bags import read_bags
from estante.text.encoder import DEFAULT_ENCODER, encode_kept, encoder_layer, stored_vectors
from estante.text.features import learn_space
from estante.text.sampling import Sample
from estante.text.svd import truncated_svd
from estante.text.vectors import shipped_vectors

restore = LinearModel.restore


def fit(collection: Collection, task: SortingTask) -> tuple[LinearModel, ShardPredictions | None]:
    language, categories, sample, p = task.language.code, task.categories, task.sample, task.parameters
    encoder = (task.options.encoder or DEFAULT_ENCODER) if task.options.method == "neural" else None
    bags, phrases = read_bags(sample.texts, language), read_phrases(categories, language)
    if not bags.words:
        raise EstanteError("categorize.no-words")
    space = learn_space(
        bags, phrases.bags, language, min(p.max_terms, p.max_weights // len(categories)), p.features
    )
    features = space.features(bags, shipped_vectors(language))
    lsa = truncated_svd(features.terms, p.lsa_rank, oversampling=0)
    latent, names = lsa.coordinates, [category.path for category in categories]

    seeds = seed(phrases, space, features, (latent, lsa.values), p)
    for place in sorted(set(seeds.unknown) - set(task.examples.values())):
        warn("categorize.unknown-words", name=names[place])
    first, dense, directions = seeds.scores, features.vectors, centred(features.vectors)
    if encoder is not None:
        layer = encoder_layer(encoder, p.prediction.encoder_tokens)
        encoded = stored_vectors(collection.layers.read(layer), sample.keys)
        lines = encode_kept(collection, [", ".join([each.name, *each.words]) for each in categories], encoder)
        first = standardised(first + p.encoder_weight * standardised(encoded @ centred(lines).T))
        dense, directions = np.hstack([dense, encoded]), unit(np.hstack([directions, centred(encoded)]))
    first = with_examples(
        first, np.hstack([directions, centred(latent[:, : p.example_rank])]), task.examples, p
    )

    ridges = Ridge(directions, p.vector_penalty, p), Ridge(centred(latent), p.lsa_penalty, p)
    views: list[tuple[float, View]] = [(p.bayes_view_weight, NaiveBayes(features.terms, p))]
    views += [(p.vector_view_weight, ridges[0]), (p.lsa_view_weight, ridges[1])]
    scores = training.self_train(first, views, task.examples, p)
    weights = distil(
        scores, document_support(scores, first, ridges, p), seeds, (features.terms, dense, latent), p
    )
    keywords = learned_words(bags, features, scores.argmax(axis=1), len(categories))
    model = LinearModel(names, keywords, encoder, task.options.multi_label, space, p.prediction, *weights)
    if encoder is not None or not sample.whole:  # to an encoder, texts that share a row may differ
        return model, None
    empty = model.predict(Batch([0], [""], [None], {}))
    return model, _by_shard(
        collection, sample, concatenate([model.predict_features(bags, features, None), empty])
    )


def _by_shard(collection: Collection, sample: Sample, predictions: Predictions) -> ShardPredictions:
    """The sample's predictions, which saves reading every text again. The last row is an empty document's."""
    for shard in collection.documents.shards():
        if keys := collection.documents.keys(shard.number):
            yield keys, predictions.take(np.array([sample.rows.get(key, -1) for key in keys]))

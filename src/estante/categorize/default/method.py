"""Fitting the default and the neural method, and restoring their models."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from estante.categorize import algebra
from estante.categorize.categories import Category
from estante.categorize.default import training
from estante.categorize.default.distilling import Lesson, distil
from estante.categorize.default.linear import LinearModel, Reading, read
from estante.categorize.default.seeds import read_phrases, seed, with_examples
from estante.categorize.default.views import NaiveBayes, Ridge
from estante.categorize.explaining import learned_words
from estante.categorize.model import Fitted, Predictions, Task, joined
from estante.collection import Batch, Collection
from estante.errors import EstanteError
from estante.progress import log
from estante.text.algebra import centred, unit
from estante.text.bags import read_bags
from estante.text.encoder import DEFAULT_ENCODER, encode
from estante.text.features import FeatureSpace, learn_space
from estante.text.sampling import Sample, draw_sample
from estante.text.svd import truncated_svd

#: The terms are capped so that neither they nor their weights for all categories outgrow these numbers.
MOST_TERMS, MOST_WEIGHTS = 120_000, 20_000_000
RANK = 160
#: The latent dimensions by which a document is found to resemble an example.
EXAMPLE_RANK = 60
#: The views' nominal weights: terms, pretrained vectors, the collection's latent space.
BAYES, PRETRAINED, LATENT = 1.65, 1.3, 0.45
PRETRAINED_PENALTY, LATENT_PENALTY = 0.8, 1.0
#: The encoder's weight in the seed scores.
ENCODER_SEED = 0.2


def fit(collection: Collection, task: Task) -> Fitted:
    language, categories, options = task.language.code, task.categories, task.options
    encoder = (options.encoder or DEFAULT_ENCODER) if options.method == "neural" else None
    sample = draw_sample(collection, list(task.examples))
    examples = {sample.rows[key]: place for key, place in sorted(task.examples.items()) if key in sample.rows}
    bags, phrases = read_bags(sample.texts, language), read_phrases(categories, language)
    if not bags.words:
        raise EstanteError("The documents have no words to sort by. Check that --text-column names the text.")
    space = learn_space(bags, phrases.bags, language, min(MOST_TERMS, MOST_WEIGHTS // len(categories)))
    reading = read(sample.texts, bags, space, encoder)
    svd = truncated_svd(reading.features.terms, RANK, oversampling=0)
    latent, singular_values = svd.coordinates, svd.values

    seeds = seed(phrases, space, reading.features, (latent, singular_values))
    for place in sorted(set(seeds.unknown) - set(examples.values())):
        name = categories[place].name
        log.warning(
            "No word of the category %r is known or in the documents. Give it a few words. "
            "If it is for what fits nowhere else, leave it out and use --allow-none.",
            name,
        )
    first, dense = seeds.scores, centred(reading.features.vectors)
    if encoder is not None:
        encoded = reading.dense[:, dense.shape[1] :]
        first = algebra.standardised(first + ENCODER_SEED * _by_encoder(encoded, categories, encoder))
        dense = unit(np.hstack([dense, centred(encoded)]))
    first = with_examples(first, np.hstack([dense, centred(latent[:, :EXAMPLE_RANK])]), examples)

    ridges = Ridge(dense, PRETRAINED_PENALTY), Ridge(centred(latent), LATENT_PENALTY)
    scores = training.self_train(
        first,
        [(BAYES, NaiveBayes(reading.features.terms)), (PRETRAINED, ridges[0]), (LATENT, ridges[1])],
        examples,
    )
    weights = distil(Lesson.of(scores, first, ridges), seeds, reading, latent)
    keywords = learned_words(bags, reading.features, scores.argmax(axis=1), len(categories))
    model = LinearModel(
        [each.name for each in categories], keywords, space, encoder, options.multi_label, *weights
    )
    return Fitted(model, _by_shard(collection, sample, model, reading) if sample.whole else None)


def restore(values: Mapping[str, Any], arrays: Mapping[str, np.ndarray]) -> LinearModel:
    space = FeatureSpace(values["language"], values["stems"], arrays["pairs"], arrays["idf"])
    weights = arrays["term_weights"], arrays["dense_weights"], arrays["bias"]
    return LinearModel(
        values["names"], values["keywords"], space, values["encoder"], values["multi_label"], *weights
    )


def _by_encoder(encoded: np.ndarray, categories: Sequence[Category], encoder: str) -> np.ndarray:
    lines = encode([", ".join([each.name, *each.words]) for each in categories], encoder)
    return algebra.standardised(encoded @ centred(lines).T)


def _by_shard(
    collection: Collection, sample: Sample, model: LinearModel, reading: Reading
) -> Iterator[tuple[Sequence[int], Predictions]]:
    """The sample's verdicts, which saves reading every text again. The last row is an empty document's."""
    verdicts = joined([model.verdicts(reading), model.judge(Batch([0], [""], [None], {}))])
    for shard in collection.documents.shards():
        if keys := collection.documents.keys(shard.number):
            yield keys, verdicts.take(np.array([sample.rows.get(key, -1) for key in keys]))

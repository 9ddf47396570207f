"""Fitting the default and the neural method, and restoring their models."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from estante.categorize.default import algebra, training
from estante.categorize.default.bags import read_bags
from estante.categorize.default.explaining import learned_words
from estante.categorize.default.linear import LinearModel, Reading, read
from estante.categorize.default.sample import Sample, draw_sample
from estante.categorize.default.seeds import Seeds, read_phrases, seed, with_examples
from estante.categorize.default.space import Space, learn_space
from estante.categorize.default.views import NaiveBayes, Ridge
from estante.categorize.model import Fitted, Task, Verdicts
from estante.collection import Collection
from estante.errors import EstanteError
from estante.language.encoder import DEFAULT_ENCODER, encode
from estante.language.vectors import unit
from estante.progress import log

#: The terms are capped so that neither they nor their weights for all categories outgrow these numbers.
MOST_TERMS, MOST_WEIGHTS = 120_000, 20_000_000
RANK = 160
#: The views' nominal weights: terms, pretrained vectors, the collection's latent space.
BAYES, PRETRAINED, LATENT = 1.65, 1.3, 0.45
#: The encoder's weight in the seed scores.
ENCODER_SEED = 0.2
SUPPORT_PENALTY = 10.0
#: The least part of a document's support that its own words give; its neighbours give the rest.
OWN_SUPPORT = 0.2
#: How far above the other categories an example's is put.
EXAMPLE_MARGIN = 6.0
DISTIL_PENALTY = 0.2


def fit(collection: Collection, task: Task) -> Fitted:
    language, count = task.language.code, len(task.categories)
    encoder = (task.options.encoder or DEFAULT_ENCODER) if task.options.method == "neural" else None
    sample = draw_sample(collection, list(task.examples))
    bags, phrases = read_bags(sample.texts, language), read_phrases(task.categories, language)
    if not bags.words:
        raise EstanteError("The documents have no words to sort by. Check that --text-column names the text.")
    space = learn_space(bags, phrases.bags, language, min(MOST_TERMS, MOST_WEIGHTS // count))
    reading = read(sample.texts, bags, space, encoder)
    examples = {
        sample.rows[key]: category for key, category in sorted(task.examples.items()) if key in sample.rows
    }

    terms = reading.features.terms
    latent = algebra.latent_space(terms, RANK)
    seeds = seed(phrases, space, reading.features, latent)
    for index in seeds.unknown:
        if index not in examples.values():
            log.warning(
                "No word of the category %r is known or in the documents. Give it a few words.",
                task.categories[index].name,
            )
    first, dense = seeds.scores, algebra.centred(reading.features.vectors)
    if encoder is not None:
        encoded = reading.dense[:, dense.shape[1] :]
        lines = algebra.centred(
            encode([", ".join([each.name, *each.words]) for each in task.categories], encoder)
        )
        first = algebra.standardised(first + ENCODER_SEED * algebra.standardised(encoded @ lines.T))
        dense = unit(np.hstack([dense, algebra.centred(encoded)]))
    first = with_examples(first, np.hstack([dense, algebra.centred(latent[0][:, :60])]), examples)
    ridges = Ridge(dense, 0.8), Ridge(algebra.centred(latent[0]), 1.0)
    scores = training.self_train(
        first, [(BAYES, NaiveBayes(terms)), (PRETRAINED, ridges[0]), (LATENT, ridges[1])], examples
    )
    for row, category in examples.items():
        scores[row, category] = max(
            scores[row, category], np.delete(scores[row], category).max() + EXAMPLE_MARGIN
        )

    best = scores.argmax(axis=1)
    own = first[np.arange(len(best)), best][:, None]
    near = own.mean() + sum(ridge.predict(own, SUPPORT_PENALTY) for ridge in ridges) / len(ridges)
    names = [category.name for category in task.categories]
    keywords = learned_words(bags, reading.features, best, count)
    model = LinearModel(
        names,
        keywords,
        space,
        encoder,
        task.options.multi_label,
        *_distil(reading, latent[0], seeds, scores, own, near),
    )
    whole = len(sample.rows) == len(collection.documents)
    return Fitted(model, _by_shard(collection, sample, model.verdicts(reading)) if whole else None)


def restore(values: Mapping[str, Any], arrays: Mapping[str, np.ndarray]) -> LinearModel:
    space = Space(values["language"], values["stems"], arrays["pairs"], arrays["idf"])
    weights = arrays["term_weights"], arrays["dense_weights"], arrays["bias"]
    return LinearModel(
        values["names"], values["keywords"], space, values["encoder"], values["multi_label"], *weights
    )


def _distil(
    reading: Reading, latent: np.ndarray, seeds: Seeds, scores: np.ndarray, own: np.ndarray, near: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Weights that give the sample its scores and support, and other documents what they would have got.

    They start from the seeds' own weights, which are all that a very small collection leaves to go by.
    """
    documents, count = scores.shape
    terms, dense = reading.features.terms, reading.dense
    padding = ((0, dense.shape[1] - len(seeds.vector_weights)), (0, 0))
    start = [
        w - w.mean(axis=1, keepdims=True) for w in (seeds.term_weights, np.pad(seeds.vector_weights, padding))
    ]
    direct = terms @ start[0] + dense @ start[1]

    mix = max(OWN_SUPPORT, 1 - training.trust(documents, count))
    support = mix * own + (1 - mix) * near
    typical = max(float(np.quantile(support, 0.85)), 0.5)
    from_seeds = mix * np.take_along_axis(direct, scores.argmax(axis=1)[:, None], axis=1)
    remainder = scores - scores.mean(axis=1, keepdims=True) - training.ANCHOR * direct
    bias = remainder.mean(axis=0)
    targets = np.hstack([remainder - bias, (support - from_seeds) / typical])
    learned = algebra.ridge_weights(terms, dense, latent, targets, DISTIL_PENALTY)
    term_weights, dense_weights = (
        np.hstack([training.ANCHOR * first + rest[:, :-1], mix / typical * first, rest[:, -1:]]).astype(
            np.float32
        )
        for first, rest in zip(start, learned, strict=True)
    )
    return term_weights, dense_weights, np.pad(bias, (0, count + 1))


def _by_shard(
    collection: Collection, sample: Sample, verdicts: Verdicts
) -> Iterator[tuple[Sequence[int], Verdicts]]:
    for shard in collection.documents.shards():
        if keys := collection.documents.keys(shard.number):
            yield keys, verdicts.take(np.array([sample.rows[key] for key in keys]))

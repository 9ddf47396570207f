"""Fitting the method (Bossois 2010, Algorithm 7)."""

from estante.categorize.end.bootstrapping import characteristic_words, expand, first_labels
from estante.categorize.end.classifiers import load_classifier
from estante.categorize.end.classifiers.training import Training
from estante.categorize.end.confidence import agreement, sharpness
from estante.categorize.end.counts import count_sample, memberships
from estante.categorize.end.model import EndModel, restore
from estante.categorize.end.reading import read_sample
from estante.categorize.end.settings import EndSettings
from estante.categorize.end.support import learn_support
from estante.categorize.explaining import LEARNED, learned_words
from estante.categorize.model import Fitted, Task
from estante.collection import Collection
from estante.progress import log
from estante.text.analyser import analyser_for

__all__ = ["fit", "restore"]

#: The first labels that one of a person's examples is worth.
EXAMPLE_WEIGHT = 3


def fit(collection: Collection, task: Task) -> Fitted:
    settings, language, count = EndSettings.of(task.options), task.language.code, len(task.categories)
    reading = read_sample(collection, task.language, [settings.text_mode], list(task.examples))
    trees, texts = reading.trees, reading.texts[settings.text_mode]
    words = characteristic_words(trees, [expand(each, task.synonyms) for each in task.categories], language)
    labels = first_labels(trees, words, settings.keywords)
    examples = dict(
        sorted((reading.rows[key], place) for key, place in task.examples.items() if key in reading.rows)
    )
    labels[list(examples)] = list(examples.values())
    for place, category in enumerate(task.categories):
        if not words[place].expanded and place not in examples.values():
            log.warning(
                "No word of the category %r is a noun or name in the documents. Give it a few that are.",
                category.name,
            )

    counted, members = count_sample(texts, task.categories, language), memberships(labels, count)
    members[list(examples)] *= EXAMPLE_WEIGHT
    classifier, training = load_classifier(settings.classifier), Training(counted.counts, members)
    scorer = classifier(training)
    scores = scorer.scores(counted.counts)
    telling = learned_words(counted.bags, counted.features, scores.argmax(axis=1), count)
    keywords = [
        _distinct(
            [*(trees.spellings[term] for term in each.candidates[: settings.keywords]), *more], language
        )
        for each, more in zip(words, telling, strict=True)
    ]
    model = EndModel(
        [category.name for category in task.categories],
        [each[: max(LEARNED, settings.keywords)] for each in keywords],
        language,
        settings.text_mode,
        counted.stems,
        sharpness(scores[training.used], agreement(classifier, training, len(texts))),
        scorer,
        learn_support(counted, count, language),
    )
    return Fitted(model)


def _distinct(phrases: list[str], language: str) -> list[str]:
    chosen: dict[str, str] = {}
    for phrase in phrases:
        chosen.setdefault(analyser_for(language).term_key(phrase), phrase)
    return list(chosen.values())

"""Fitting the method (Bossois 2010, Algorithm 7)."""

from estante.categorize.end.bootstrapping import characteristic_words, expand, first_labels
from estante.categorize.end.classifiers import load_classifier
from estante.categorize.end.classifiers.training import TrainingSet
from estante.categorize.end.confidence import agreement, sharpness
from estante.categorize.end.counts import count_sample, memberships
from estante.categorize.end.model import EndModel
from estante.categorize.end.settings import EndSettings
from estante.categorize.end.support import learn_support
from estante.categorize.end.trees import read_trees
from estante.categorize.explaining import LEARNED, learned_words
from estante.categorize.model import SortingTask
from estante.categorize.suggesting import interleaved
from estante.collection import Collection
from estante.progress import warn

restore = EndModel.restore

#: The first labels that one of a person's examples is worth.
EXAMPLE_WEIGHT = 3


def fit(collection: Collection, task: SortingTask) -> tuple[EndModel, None]:
    settings, language, count = EndSettings.of(task.options), task.language.code, len(task.categories)
    trees, rewritten = read_trees(collection, task.language, task.sample, [settings.text_mode])
    texts, examples = rewritten[settings.text_mode], task.examples
    words = characteristic_words(trees, [expand(each, task.synonyms) for each in task.categories], language)
    labels = first_labels(trees, words, settings.keywords)
    labels[list(examples)] = list(examples.values())
    for place, category in enumerate(task.categories):
        if not words[place].expanded and place not in examples.values():
            warn("categorize.no-nouns", name=category.name)

    counted, members = count_sample(texts, task.categories, language), memberships(labels, count)
    members[list(examples)] *= EXAMPLE_WEIGHT
    classifier, training = load_classifier(settings.classifier), TrainingSet(counted.counts, members)
    scorer = classifier(training)
    scores = scorer.scores(counted.counts)
    telling = learned_words(counted.bags, counted.features, scores.argmax(axis=1), count)
    keywords = [
        interleaved(
            [[trees.spellings[term] for term in each.candidates[: settings.keywords]] + more], language
        )
        for each, more in zip(words, telling, strict=True)
    ]
    model = EndModel(
        [category.name for category in task.categories],
        [each[: max(LEARNED, settings.keywords)] for each in keywords],
        settings.text_mode,
        counted.vocabulary,
        sharpness(scores[training.used], agreement(classifier, training, len(texts))),
        scorer,
        learn_support(counted, count, language),
    )
    return model, None

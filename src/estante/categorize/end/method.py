"""The method's settings, checked before any parsing, and its fitting (Bossois 2010, Algorithm 7)."""

from dataclasses import dataclass, fields

from estante.categorize.end.bootstrapping import characteristic_words, expand, first_labels
from estante.categorize.end.classifiers import CLASSIFIERS, TrainingSet, classifier_name
from estante.categorize.end.confidence import agreement, sharpness
from estante.categorize.end.counts import count_sample, memberships
from estante.categorize.end.model import EndModel
from estante.categorize.end.support import learn_support
from estante.categorize.end.trees import read_trees
from estante.categorize.explaining import LEARNED, telling_words
from estante.categorize.model import SortingTask
from estante.categorize.options import SortOptions
from estante.categorize.suggesting import interleaved
from estante.collection import Collection
from estante.discourse.modes import check_mode
from estante.errors import EstanteError
from estante.progress import warn

restore = EndModel.restore

#: The first labels that one of a person's examples is worth.
EXAMPLE_WEIGHT = 3


@dataclass(frozen=True, slots=True)
class EndSettings:
    """The defaults are those of the thesis."""

    keywords: int = 6
    text_mode: int = 4
    classifier: str = "naive-bayes"

    def __post_init__(self) -> None:
        if self.keywords < 0:
            raise EstanteError("categorize.negative-keywords", keywords=self.keywords)
        check_mode(self.text_mode)
        object.__setattr__(self, "classifier", classifier_name(self.classifier))

    @classmethod
    def of(cls, options: SortOptions) -> "EndSettings":
        given = {field.name: getattr(options, field.name) for field in fields(cls)}
        return cls(**{name: value for name, value in given.items() if value is not None})


def fit(collection: Collection, task: SortingTask) -> tuple[EndModel, None]:
    settings, language, count = EndSettings.of(task.options), task.language.code, len(task.categories)
    trees, rewritten = read_trees(collection, task.language, task.sample, [settings.text_mode])
    texts, examples = rewritten[settings.text_mode], task.examples
    words = characteristic_words(trees, [expand(each, task.synonyms) for each in task.categories], language)
    labels = first_labels(trees, words, settings.keywords)
    labels[list(examples)] = list(examples.values())
    for place, category in enumerate(task.categories):
        if not words[place].expanded and place not in examples.values():
            warn("categorize.no-nouns", name=category.path)

    counted, members = count_sample(texts, task.categories, language), memberships(labels, count)
    members[list(examples)] *= EXAMPLE_WEIGHT
    classifier, training = CLASSIFIERS[settings.classifier], TrainingSet(counted.counts, members)
    scorer = classifier(training)
    scores = scorer.scores(counted.counts)
    telling = telling_words(counted.bags, counted.features.in_terms, scores.argmax(axis=1), count)
    keywords = []
    for each, more in zip(words, telling, strict=True):
        chosen = [trees.spellings[term] for term in each.candidates[: settings.keywords]]
        keywords.append(interleaved([chosen + more], language)[: max(LEARNED, settings.keywords)])
    names, support = [category.path for category in task.categories], learn_support(counted, count, language)
    scale = sharpness(scores[training.used], agreement(classifier, training, len(texts)))
    return EndModel(names, keywords, settings.text_mode, counted.vocabulary, scale, scorer, support), None

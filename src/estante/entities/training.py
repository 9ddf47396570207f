"""Fitting a tagger's networks to examples."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from estante.entities.augmentation import Augmentation, Augmenter
from estante.entities.boundaries import title_words
from estante.entities.examples import TargetText, TrainingText, distributions, scheme_of, with_targets
from estante.entities.features import TokenFeatures, describe
from estante.entities.lexicon import build_lexicon
from estante.entities.model_file import load_tagger, shipped_tagger
from estante.entities.network import Network, NetworkSize, Weights, initial
from estante.entities.scheme import TagSet
from estante.entities.tagger import Tagger
from estante.language.models import Language, spacy_vocabulary
from estante.progress import track
from estante.text.analyser import name_words
from estante.text.vectors import spacy_vectors

#: One update reads this many windows of this many words.
WINDOWS, STEPS = 24, 40
#: A small corpus is gone through more often, to make at least this many updates.
LEAST_UPDATES = 200
#: About this many words are varied and shuffled together, which bounds the memory.
POOL = 250_000
DECAY = 0.05
#: The arrays that do not depend on the labels, which a new tagger can take over from another.
_SHARED = ("embeddings", "mix", "entry", "loop")


@dataclass(frozen=True, slots=True)
class Training:
    """How long `train_tagger` trains. The same files and `seed` give the same tagger."""

    #: Passes over the examples.
    epochs: int = 20
    #: Networks trained apart, whose answers are averaged: more are slower and a little more accurate.
    networks: int = 1
    seed: int = 0


@dataclass(frozen=True, slots=True)
class Schedule:
    """How one network is fitted."""

    updates: int
    rate: float = 0.005
    #: Multiplies the network's shares of dropout: much text needs less.
    dropout: float = 1.0
    augmentation: Augmentation = field(default_factory=Augmentation)


def from_vectors(language: Language) -> Tagger:
    """A tagger with no network yet: only the language's word lists and the vectors of its spaCy model."""
    table = spacy_vectors(language).table
    classes: Counter[str] = Counter()
    for bit, words in enumerate(name_words(language.code).values()):
        classes.update(dict.fromkeys(words, 1 << bit))
    lexicon = build_lexicon(language.code, *spacy_vocabulary(language.model()), table)
    abbreviations = title_words(language.code)["abbreviations"]
    return Tagger(language.code, TagSet((), (), False), lexicon, dict(classes), (), abbreviations)


def best_start(language: Language) -> Tagger:
    """The shipped tagger, if there is one and no model is named: a few examples then go much further."""
    if language.folder is not None or (path := shipped_tagger(language)) is None:
        return from_vectors(language)
    return load_tagger(path)


def train(examples: Sequence[TrainingText], start: Tagger, training: Training) -> Tagger:
    """Networks of the usual size. They take over what they can from those of `start` that have it."""
    scheme, size = scheme_of(examples), NetworkSize()
    texts = [with_targets(each, scheme) for each in examples if each.words.forms]
    words = sum(len(each.targets) for each in texts)
    schedule = Schedule(max(training.epochs * words // (WINDOWS * STEPS), LEAST_UPDATES))
    tagger = replace(start, scheme=scheme)
    trained = [weights for weights in start.networks if NetworkSize.of(weights) == size]
    networks = []
    with track("entities.training", training.networks * schedule.updates) as advance:
        for number in range(training.networks):
            random = np.random.default_rng([training.seed, number])
            weights = initial(scheme, size, random)
            if trained:
                weights |= {name: trained[number % len(trained)][name].copy() for name in _SHARED}
            fit(weights, tagger, Lessons(texts), schedule, random, advance)
            networks.append(weights)
    return replace(tagger, networks=networks)


@dataclass(frozen=True, slots=True)
class Lessons:
    """What a network learns from. A text that is listed twice is read twice as often."""

    texts: Sequence[TargetText]
    #: (rows, outputs): the distributions that the texts' `TEACHER` column refers to.
    teacher: np.ndarray | None = None


def fit(
    weights: Weights,
    tagger: Tagger,
    lessons: Lessons,
    schedule: Schedule,
    random: np.random.Generator,
    advance: Callable[[int], object],
) -> None:
    """Minibatch AdamW in place, with a rate that rises over the first 5% of the updates and then falls."""
    network, optimiser = Network(weights, tagger.scheme, tagger.lexicon), _Adam(weights)
    dropout, updates = partial(_dropout, random, schedule.dropout), schedule.updates
    batches = _batches(lessons.texts, tagger, Augmenter(lessons.texts, random, schedule.augmentation), random)
    for update, (features, targets) in zip(range(updates), batches, strict=False):
        rate = schedule.rate * min((update + 1) / (0.05 * updates), 1 - update / updates)
        wanted = distributions(targets, tagger.scheme, lessons.teacher)
        optimiser.step(network.gradients(features, wanted, dropout), rate)
        advance(1)


def _batches(
    texts: Sequence[TargetText], tagger: Tagger, vary: Augmenter, random: np.random.Generator
) -> Iterator[tuple[TokenFeatures, np.ndarray]]:
    """Without end: windows cut anywhere in the varied texts, which are laid end to end."""
    while True:
        for pool in _pools([texts[number] for number in random.permutation(len(texts))]):
            varied = [vary(each) for each in pool]
            foreign = np.concatenate([np.full(len(each.targets), each.foreign) for each in varied])
            features = describe([each.words for each in varied], tagger.lexicon, tagger.classes, foreign)
            wanted = np.concatenate([each.targets for each in varied])
            starts = random.permutation(np.arange(0, len(wanted), STEPS) + random.integers(STEPS))
            for group in np.array_split(starts, max(len(starts) // WINDOWS, 1)):
                positions = (np.arange(STEPS)[:, None] + group) % len(wanted)
                yield features[positions], wanted[positions]


def _pools(examples: Sequence[TargetText]) -> Iterator[list[TargetText]]:
    sizes = np.cumsum([len(each.words.forms) for each in examples])
    for numbers in np.array_split(np.arange(len(examples)), min(sizes[-1] // POOL + 1, len(examples))):
        yield [examples[number] for number in numbers]


def _dropout(random: np.random.Generator, scale: float, shape: tuple[int, ...], share: float) -> np.ndarray:
    share *= scale
    draws = np.frombuffer(random.bytes(int(np.prod(shape))), np.uint8).reshape(shape)
    return np.asarray((draws >= round(256 * share)) * np.float32(1 / (1 - share)))


class _Adam:
    """Adam with decoupled weight decay (Loshchilov and Hutter, 2019). Unused embeddings are left alone.

    w ← w (1 − rate · DECAY) − rate · m̂ / (√v̂ + ε), with β₁ = 0.9 and β₂ = 0.99.
    """

    def __init__(self, weights: Weights) -> None:
        self._weights, self._steps = weights, 0
        self._moments = {name: np.zeros((2, *array.shape), np.float32) for name, array in weights.items()}

    def step(self, gradients: Weights, rate: float) -> None:
        self._steps += 1
        corrected = rate * (1 - 0.99**self._steps) ** 0.5 / (1 - 0.9**self._steps)
        for name, gradient in gradients.items():
            rows = np.flatnonzero(gradient[:, 0]) if name == "embeddings" else slice(None)
            gradient, moments = gradient[rows], self._moments[name][:, rows]
            first, second = moments
            first += 0.1 * (gradient - first)
            second += 0.01 * (gradient * gradient - second)
            self._moments[name][:, rows] = moments
            weights = self._weights[name]
            weights[rows] = weights[rows] * (1 - rate * DECAY) - corrected * first / (np.sqrt(second) + 1e-3)

"""The networks that ship. They learn from people's labels where there are any, else from the teacher's."""

import logging
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from itertools import count
from time import process_time

import numpy as np

from estante.entities import crf, harem
from estante.entities.augmentation import Augmentation
from estante.entities.examples import (
    GENDER,
    NUMBER,
    PLAIN_TAG,
    TAG,
    TEACHER,
    GoldSpan,
    TargetText,
    TrainingText,
    distributions,
    with_targets,
)
from estante.entities.network import NetworkSize, Weights
from estante.entities.scheme import TagSet
from estante.entities.tagger import Tagger
from estante.entities.training import Lessons, Schedule, fit
from estante.text.analyser import name_words
from estante.text.words import fold
from tools.tagger.gold import BY_HAREM, plain_scheme


@dataclass(frozen=True, slots=True)
class Student:
    size: NetworkSize
    #: On people's labels alone, and then on the teacher's too.
    untaught: Schedule | None
    taught: Schedule


_VARIED = Augmentation(swap=0.35)
#: The first has the usual size, so that a user's tagger can start from it.
STUDENTS = (
    Student(NetworkSize(), Schedule(4_000, dropout=0.8), Schedule(12_000, dropout=0.6, augmentation=_VARIED)),
    Student(NetworkSize(192, 160), None, Schedule(11_000, rate=0.004, dropout=0.7, augmentation=_VARIED)),
)
#: How often each corpus is read in one pass.
REPEATS = {"first": 3, "second": 2, "bosque": 2, "lener": 1, "layouts": 1, "unlabelled": 1}
#: The corpora that the teacher labels, in the order of its rows. HAREM's collections repeat some of the text
#: that the tagger is scored on, so they are not among them.
TAUGHT = ("bosque", "layouts", "unlabelled")
#: A name is swapped for another only if each of its tags has this probability.
SURE = 0.6
#: The HAREM labels that mean the same under the plain guidelines.
_ALIKE = {("PESSOA", "INDIVIDUAL"), ("LOCAL", "HUMANO"), ("LOCAL", "FISICO")}
_ALIKE |= {("ORGANIZACAO", "EMPRESA"), ("ORGANIZACAO", "INSTITUICAO")}


def student_lessons(
    corpora: Mapping[str, Sequence[TrainingText]], scheme: TagSet, labels: np.ndarray | None
) -> Lessons:
    """`labels` is (words of the `TAUGHT` corpora, `scheme.outputs`), or None for people's labels alone."""
    texts, row = [], 0
    for name in sorted(corpora, key=lambda name: (*TAUGHT, name).index(name)):
        if labels is None and name == "unlabelled":
            continue
        for each in corpora[name]:
            targets = _targets(each, name, scheme)
            if labels is not None and name in TAUGHT:
                targets[:, TEACHER] = np.arange(row, row := row + len(targets))
            mentions = _mentions(targets, distributions(targets, scheme, labels), scheme, each.foreign)
            texts += [TargetText(each.words, targets, mentions, each.foreign)] * REPEATS[name]
    if labels is not None and row != len(labels):
        raise ValueError("the teacher's labels are of other texts")
    return Lessons(texts, labels)


def trained(weights: Weights, tagger: Tagger, lessons: Lessons, schedule: Schedule, seed: int) -> Weights:
    weights, done = {name: array.copy() for name, array in weights.items()}, count(1)

    def advance(_: int) -> None:
        if (update := next(done)) % 500 == 0:
            logging.info("student: update %d of %d, %.0f CPU s", update, schedule.updates, process_time())

    fit(weights, tagger, lessons, schedule, np.random.default_rng(seed), advance)
    return weights


def _targets(each: TrainingText, corpus: str, scheme: TagSet) -> np.ndarray:
    plain = _made_plain(each) if corpus in BY_HAREM else each
    marked = with_targets(plain, plain_scheme(scheme)).targets
    targets = with_targets(each, scheme).targets if corpus in BY_HAREM else np.full_like(marked, crf.OPEN)
    if corpus != "unlabelled":
        targets[:, PLAIN_TAG] = marked[:, TAG]
    return targets


def _made_plain(each: TrainingText) -> TrainingText:
    """HAREM's names that the plain guidelines would mark alike. Where they might not, the tags are open."""
    titles = name_words(harem.LANGUAGE)["title"] | name_words(harem.LANGUAGE)["office"]
    spans = []
    for span in each.spans:
        words = each.words.forms[span.start : span.end]
        bare = words[0][0].isupper() and fold(words[0]) not in titles and "," not in words
        if span.category not in ("TEMPO", "VALOR"):
            alike = bare and (span.category, span.type) in _ALIKE
            spans.append(GoldSpan(span.start, span.end, span.category if alike else None))
    return TrainingText(each.words, spans)


def _mentions(
    targets: np.ndarray, wanted: np.ndarray, scheme: TagSet, foreign: bool
) -> list[tuple[int, int, Hashable]]:
    """The stretches that hold a name by either guidelines and cut none by the other."""
    chains = [wanted[:, columns] for columns in scheme.chains.values()]
    tags = np.column_stack([each.argmax(axis=1) for each in chains])
    sure = np.all([(each.max(axis=1) >= SURE) | ~each.any(axis=1) for each in chains], axis=0)
    continuing = ((tags > 0) & np.isin((tags - 1) % 4, [crf.INSIDE, crf.END])).any(axis=1)
    edges = np.append(np.flatnonzero(~continuing), len(tags))
    named = tags[edges[:-1]].any(axis=1)
    categories, types = (tags + 3) // 4, wanted[:, scheme.heads[0]].argmax(axis=1)
    mentions: list[tuple[int, int, Hashable]] = []
    for start, end in zip(edges[:-1][named].tolist(), edges[1:][named].tolist(), strict=True):
        if sure[max(start - 1, 0) : end + 1].all():
            labels = [
                *categories[start],
                *categories[end - 1],
                types[start],
                *targets[start, [GENDER, NUMBER]],
            ]
            mentions.append(
                (start, end, (foreign, *(bool(x[start].any()) for x in chains), *map(int, labels)))
            )
    return mentions

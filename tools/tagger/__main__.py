"""Rebuild the Portuguese tagger that ships with Estante: `python -m tools.tagger DATA WORK`.

DATA holds the corpora that src/estante/entities/data/README.md lists. WORK keeps each finished stage, so
that an interrupted run goes on where it stopped; empty it after a change. Needs the extra [neural].
"""

import argparse
import logging
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from estante.entities import harem
from estante.entities.examples import TrainingText, scheme_of
from estante.entities.model_file import save_tagger, shipped_tagger
from estante.entities.network import Weights, initial
from estante.entities.scheme import TagSet
from estante.entities.training import from_vectors
from estante.language.models import Language
from tools.tagger.gold import PLAIN, read_gold, split
from tools.tagger.layouts import made_up
from tools.tagger.student import STUDENTS, TAUGHT, student_lessons, trained
from tools.tagger.unlabelled import read_unlabelled

MADE_UP = 1_200


def read_corpora(data: Path) -> tuple[dict[str, list[TrainingText]], TagSet]:
    gold = read_gold(data)
    scheme = replace(scheme_of(gold["first"] + gold["second"]), plain=tuple(sorted(set(PLAIN.values()))))
    corpora = {name: texts if name == "second" else split(texts)[0] for name, texts in gold.items()}
    corpora["layouts"] = made_up(corpora["bosque"] + corpora["lener"], MADE_UP)
    corpora["unlabelled"] = [TrainingText(words, ()) for words in read_unlabelled(data)]
    return corpora, scheme


def teachers_labels(corpora: Mapping[str, Sequence[TrainingText]], scheme: TagSet, work: Path) -> np.ndarray:
    """Whatever `work` lacks is made: the teacher, then its labels."""
    weights, labels = work / "teacher.safetensors", work / "labels.npy"
    if not labels.exists():
        from tools.tagger.labelling import label, load_teacher
        from tools.tagger.lessons import train_teacher

        if not weights.exists():
            train_teacher(corpora, scheme, weights)
        texts = [each.words for name in TAUGHT for each in corpora[name]]
        np.save(labels, label(load_teacher(scheme, weights), texts))
    found: np.ndarray = np.load(labels)
    return found


def _kept(path: Path, make: Callable[[], Weights]) -> Weights:
    if not path.exists():
        np.savez(path, allow_pickle=False, **make())
    with np.load(path) as arrays:
        return dict(arrays)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    arguments, language = parser.parse_args(), Language(harem.LANGUAGE)
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    arguments.work.mkdir(parents=True, exist_ok=True)
    corpora, scheme = read_corpora(arguments.data)
    labels = teachers_labels(corpora, scheme, arguments.work)
    tagger = replace(from_vectors(language), scheme=scheme)
    networks = []
    for number, student in enumerate(STUDENTS):
        weights = initial(scheme, student.size, np.random.default_rng(number))
        for stage, schedule, own in (
            ("untaught", student.untaught, None),
            ("taught", student.taught, labels),
        ):
            if schedule:
                train = partial(
                    trained, weights, tagger, student_lessons(corpora, scheme, own), schedule, number
                )
                weights = _kept(arguments.work / f"{stage}-{number}.npz", train)
        networks.append(weights)
    save_tagger(replace(tagger, networks=networks), shipped_tagger(language) or arguments.work / "tagger")


if __name__ == "__main__":
    main()

"""Training the teacher, on windows of the gold text in batches of like length."""

import logging
from collections.abc import Mapping, Sequence
from pathlib import Path
from time import process_time

import numpy as np
import torch
from safetensors.torch import save_file

from estante.entities import crf
from estante.entities.examples import TrainingText, with_targets
from estante.entities.scheme import TagSet
from estante.entities.tokens import TaggerTokens
from tools.tagger.gold import BY_HAREM, plain_scheme
from tools.tagger.teacher import PARAMETERS, Teacher, Window

#: Passes over each corpus. The last, if it is partial, prefers the windows with most distinct names.
PASSES = {"first": 2.4, "second": 1.2, "bosque": 0.75, "lener": 0.17}


def train_teacher(gold: Mapping[str, Sequence[TrainingText]], scheme: TagSet, path: Path) -> None:
    """Saves what it learns at `path`. An interrupted run goes on from a checkpoint beside that."""
    torch.manual_seed(0)
    teacher, checkpoint = Teacher(scheme), path.with_suffix(".checkpoint")
    batches = _batches(teacher, gold)
    for step, loss in enumerate(teacher.fit(batches, checkpoint)):
        logging.info(
            "teacher: update %d of %d, loss %.3f, %.0f CPU s", step, len(batches), loss, process_time()
        )
    save_file(teacher.learnt(), path)
    checkpoint.unlink(missing_ok=True)


def _batches(teacher: Teacher, gold: Mapping[str, Sequence[TrainingText]]) -> list[list[Window]]:
    """Each corpus's passes are spread evenly over the whole of the training."""
    random = np.random.default_rng(0)
    timed: list[tuple[float, Window]] = []
    for name, passes in PASSES.items():
        windows: list[Window] = []
        for done in range(int(np.ceil(passes))):
            own = _windows(gold[name], name in BY_HAREM, teacher.scheme, random)
            named = np.array([len({*np.array(x.words.forms)[x.targets.max(axis=1) > 0]}) for x in own]) + 1.5
            count = int(min(passes - done, 1) * len(own))
            chosen = random.choice(len(own), count, replace=False, p=named / named.sum())
            windows += [own[number] for number in random.permutation(chosen)]
        timed += [(number / len(windows), each) for number, each in enumerate(windows)]
    ordered = [each for _, each in sorted(timed, key=lambda pair: pair[0])]
    batches, size = [], PARAMETERS.windows
    for start in range(0, len(ordered), 16 * size):
        pool = sorted(ordered[start : start + 16 * size], key=lambda each: teacher.length(each.words))
        batches += [pool[first : first + size] for first in random.permutation(range(0, len(pool), size))]
    return batches


def _windows(
    texts: Sequence[TrainingText], is_harem: bool, scheme: TagSet, random: np.random.Generator
) -> list[Window]:
    """The texts end to end, cut outside names."""
    texts = [texts[number] for number in random.permutation(len(texts))]
    forms = [form for each in texts for form in each.words.forms]
    gaps = np.concatenate([each.words.gaps for each in texts])
    own = scheme if is_harem else plain_scheme(scheme)
    marked = np.concatenate([with_targets(each, own).targets for each in texts])
    wanted = np.full((len(forms), 3), crf.OPEN)
    if is_harem:
        wanted[:, :2] = marked[:, :2]
    else:
        wanted[:, 2] = marked[:, 0]
    outside = np.flatnonzero(marked[:, 0] == 0)
    cuts = np.unique(outside[np.searchsorted(outside, np.arange(0, outside[-1], PARAMETERS.words))]).tolist()
    return [
        Window(TaggerTokens(forms[start:end], gaps[start:end]), wanted[start:end], texts[0].foreign)
        for start, end in zip(cuts, [*cuts[1:], len(forms)], strict=True)
    ]

"""The teacher's probabilities for each word of unlabelled text."""

import logging
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from time import process_time

import numpy as np
import torch
from safetensors.torch import load_file

from estante.entities.scheme import TagSet
from estante.entities.tokens import LINE, TaggerTokens
from tools.tagger.products import use_numpy_products
from tools.tagger.teacher import Teacher

#: The most words in a window, and the windows in a batch.
WORDS, WINDOWS = 130, 12
#: No label is less likely, so that some legal path of tags always remains.
FLOOR = 1e-5


def load_teacher(scheme: TagSet, path: Path) -> Teacher:
    teacher = Teacher(scheme)
    teacher.load_state_dict(load_file(path), strict=False)
    use_numpy_products(teacher.encoder)
    return teacher


@torch.inference_mode()
def label(teacher: Teacher, texts: Sequence[TaggerTokens]) -> np.ndarray:
    """(words, `scheme.outputs`), the texts end to end. A type counts as much as its word is in a name."""
    windows = [window for each in texts for window in _windows(each)]
    edges = np.cumsum([0, *(len(each.forms) for each in windows)])
    order = np.argsort(list(map(teacher.length, windows)), kind="stable")  # so that little is padding
    labels = np.zeros((edges[-1], teacher.scheme.outputs), np.float16)
    for done in range(0, len(order), WINDOWS):
        batch = order[done : done + WINDOWS]
        scores = teacher.output(teacher([windows[number] for number in batch]))
        tags, types, plain = (scores[:, head].softmax(dim=1).numpy() for head in teacher.heads)
        rows = np.concatenate([np.arange(edges[number], edges[number + 1]) for number in batch])
        for part, values in zip(teacher.parts, (tags, types * (1 - tags[:, :1]), plain), strict=True):
            labels[rows, part] = np.maximum(values, FLOOR)
        if done % (50 * WINDOWS) == 0:
            logging.info("labels: window %d of %d, %.0f CPU s", done, len(order), process_time())
    return labels


def _windows(words: TaggerTokens) -> Iterator[TaggerTokens]:
    """Without overlap, each cut where a name is least likely: at best, where a line or sentence opens."""
    forms, cuts = words.forms, [0]

    def fitness(place: int) -> tuple[bool, bool, int]:
        before = forms[place - 1]
        opens = before in ".!?;:" and (words.gaps[place] >= LINE or len(forms[place - 2]) > 4)
        return opens, before.islower() and len(before) > 3 and forms[place].islower(), place

    while len(forms) - cuts[-1] > WORDS:
        cuts.append(max(range(cuts[-1] + WORDS // 3, min(cuts[-1] + WORDS, len(forms) - 15)), key=fitness))
    for start, end in pairwise([*cuts, len(forms)]):
        yield TaggerTokens(forms[start:end], words.gaps[start:end])

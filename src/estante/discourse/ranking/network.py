"""The mention ranker's network (after Wiseman et al. 2015), run in NumPy. `tools/ranker` trains it."""

import json
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from estante.discourse.ranking.pairs import Block

FOLDER = Path(__file__).with_name("data")

#: For each slot, the row of each value. Row 0 is for those never seen.
Vocabulary = Sequence[Mapping[Hashable, int]]


@dataclass(frozen=True, slots=True)
class Network:
    vocabulary: Vocabulary
    weights: Mapping[str, np.ndarray]

    def scores(self, cues: np.ndarray, block: Block) -> np.ndarray:
        """(anaphors, K): each candidate's log odds against having no antecedent, from `cue_rows`.

        With h = relu(Σ embeddings + V vectors) for each mention, and features x for each pair,
        score(i, j) = w · relu(W relu(A h_i + B h_j + P (C h_i ⊙ D h_j) + F x_ij) + b) − n · h_i.
        """
        w = self.weights
        # Only the encoder's network reads what the encoder has added.
        vectors, features = block.vectors[:, : len(w["vectors"])], block.features[: len(w["features"])]
        states = w["embeddings"][cues[block.mentions].T].sum(axis=0) + vectors @ w["vectors"]
        np.maximum(states, 0, out=states)
        ours, (count, width) = states[block.anaphors], block.candidates.shape
        hidden = features.reshape(-1, count * width).T @ w["features"]
        products = (states @ w["right"])[block.candidates] * (ours @ w["left"])[:, None]
        hidden += products.reshape(count * width, -1) @ w["products"]
        hidden += (states @ w["antecedent"])[block.candidates.ravel()]
        hidden.reshape(count, width, -1)[:] += (ours @ w["anaphor"] + w["bias"])[:, None]
        hidden = np.maximum(hidden, 0, out=hidden) @ w["hidden"]
        hidden += w["hidden_bias"]
        scores = (np.maximum(hidden, 0, out=hidden) @ w["output"]).reshape(count, width)
        return np.where(block.valid, scores - (ours @ w["new"])[:, None], -np.inf)


def cue_rows(vocabulary: Vocabulary, cues: Sequence[tuple[Hashable, ...]]) -> np.ndarray:
    """(mentions, slots): the row of each cue among the embeddings."""
    slots = zip(vocabulary, zip(*cues, strict=True), strict=True)
    return np.array([[rows.get(value, 0) for value in values] for rows, values in slots], np.int32).T


def number_values(values: Sequence[Sequence[Hashable]]) -> Vocabulary:
    """Rows from 1, for each slot's values in turn."""
    starts = np.cumsum([1, *map(len, values)]).tolist()
    return [{it: row for row, it in enumerate(each, at)} for each, at in zip(values, starts, strict=False)]


@cache
def load_network(name: str, language: str) -> Network:
    """A file holds weights for all languages, and what each language adds to some of them."""
    with np.load(FOLDER / f"{name}.npz") as stored:
        shared = [key for key in stored if key != "vocabulary" and "." not in key]
        weights = {key: stored[key].astype("f4") + stored.get(f"{key}.{language}", 0) for key in shared}
        return Network(number_values(json.loads(stored["vocabulary"].tobytes())), weights)

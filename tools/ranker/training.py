"""The network of `estante.discourse.ranking.network` in PyTorch, and how it is fitted."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import torch
from torch import nn
from torch.nn.functional import dropout, embedding_bag, relu, softplus

from estante.discourse import mentions as m
from estante.discourse.ranking.chaining import softmax_with_none
from estante.discourse.ranking.network import Network, Vocabulary, cue_rows, number_values
from estante.discourse.ranking.pairs import Block
from estante.language.profile import LANGUAGES
from tools.ranker.examples import Corpus

#: The weights to which each language adds its own.
BY_LANGUAGE = ("embeddings", "features")
#: How much more a third-person pronoun counts than another mention.
PRONOUN_WEIGHT = 2.0
#: A cue's value gets an embedding if so many texts have it.
LEAST_TEXTS = 16


@dataclass(frozen=True)
class Parameters:
    epochs: int
    decay: float
    dropout: float
    vector_dropout: float
    rate: float = 4e-3
    #: Blocks for each step.
    batch: int = 2
    state: int = 64
    product: int = 24
    hidden: int = 64
    top: int = 32
    seed: int = 0


@dataclass(frozen=True)
class Example:
    """A block, with what should be learned from it."""

    language: str
    #: (mentions, slots), for the block's own mentions.
    cues: np.ndarray
    block: Block
    #: (anaphors,): how much each counts.
    weights: np.ndarray
    #: (anaphors, 1 + K): for no antecedent and each candidate, whether it is right, or its probability.
    targets: np.ndarray

    def narrowed(self, plain: Block) -> "Example":
        """The same without what the encoder added, given any block that lacks it."""
        vectors, features = (
            self.block.vectors[:, : plain.vectors.shape[1]],
            self.block.features[: len(plain.features)],
        )
        return replace(self, block=compact(replace(self.block, vectors=vectors, features=features)))


def choose_values(corpora: Iterable[Corpus]) -> list[list]:
    """For each slot, the values that enough texts have."""
    counts = Counter()
    for corpus in corpora:
        for _, document, opening in corpus.by_document():
            cues = corpus.table.cues[opening : opening + len(document.mentions)]
            counts.update({pair for row in cues for pair in enumerate(row)})
    kept = sorted((pair for pair, count in counts.items() if count >= LEAST_TEXTS), key=repr)
    return [[value for at, value in kept if at == slot] for slot in range(1 + max(at for at, _ in counts))]


def labelled(corpus: Corpus, blocks: Iterable[Block], vocabulary: Vocabulary) -> Iterator[Example]:
    """The key's antecedents as targets."""
    cues, chains, unknown = cue_rows(vocabulary, corpus.table.cues), corpus.chains, corpus.unknown
    weights = row_weights(corpus) * ~unknown
    firsts = np.zeros(len(chains), bool)
    firsts[np.unique(chains, return_index=True)[1]] = True
    for block in blocks:
        rows, others = block.mentions[block.anaphors], block.mentions[block.candidates]
        valid = block.valid & ~unknown[others]
        right = valid & (chains[others] == chains[rows, None]) & (chains[rows, None] >= 0)
        targets = np.column_stack([~right.any(axis=1), right])
        # A marked anaphor whose antecedents are all out of reach is no example of a first mention.
        fair = right.any(axis=1) | firsts[rows] | (chains[rows] < 0)
        block = replace(block, valid=valid)
        yield Example(corpus.language, cues[block.mentions], block, weights[rows] * fair, targets)


def taught(corpus: Corpus, blocks: Iterable[Block], teacher: Network, used: np.ndarray) -> Iterator[Example]:
    """The teacher's probabilities as targets for the mentions that are `used`."""
    cues, weights = cue_rows(teacher.vocabulary, corpus.table.cues), row_weights(corpus) * used
    for block in blocks:
        probabilities, new = softmax_with_none(teacher.scores(cues, block))
        own, targets = block.mentions[block.anaphors], np.column_stack([new, probabilities])
        yield Example(corpus.language, cues[block.mentions], block, weights[own], targets)


def row_weights(corpus: Corpus) -> np.ndarray:
    pronouns = [it.kind <= m.POSSESSIVE and not it.person and not it.minor for it in corpus.mentions]
    return np.where(pronouns, PRONOUN_WEIGHT, 1.0) * ~corpus.pairs.dropped


def compact(block: Block) -> Block:
    """The block in 16 bits, since every epoch needs them all."""
    return replace(block, vectors=block.vectors.astype("f2"), features=block.features.astype("f2"))


class Ranker(nn.Module):
    def __init__(self, rows: int, example: Example, p: Parameters) -> None:
        super().__init__()
        shapes = {
            "vectors": (example.block.vectors.shape[1], p.state),
            "features": (len(example.block.features), p.hidden),
            **dict.fromkeys(["left", "right"], (p.state, p.product)),
            "products": (p.product, p.hidden),
            **dict.fromkeys(["anaphor", "antecedent"], (p.state, p.hidden)),
            "hidden": (p.hidden, p.top),
            "output": (p.top,),
            "new": (p.state,),
        }
        weights = {name: torch.randn(shape) * shape[0] ** -0.5 for name, shape in shapes.items()}
        weights["embeddings"] = torch.randn(rows, p.state) * 0.03
        weights |= {"bias": torch.zeros(p.hidden), "hidden_bias": torch.zeros(p.top)}
        weights |= {f"{it}_{code}": torch.zeros_like(weights[it]) for it in BY_LANGUAGE for code in LANGUAGES}
        self.weights, self.p = nn.ParameterDict({it: nn.Parameter(x) for it, x in weights.items()}), p

    def forward(self, example: Example, rows: np.ndarray) -> torch.Tensor:
        """(rows, 1 + K): the scores of no antecedent and of each candidate, for these of the anaphors."""
        w, block, p = self.weights, example.block, self.p
        embeddings, features = (w[name] + 0.5 * w[f"{name}_{example.language}"] for name in BY_LANGUAGE)
        cues = torch.from_numpy(example.cues).long()
        cues = cues * (torch.rand(cues.shape) > p.dropout / 2)
        vectors = torch.from_numpy(block.vectors).float()
        # One draw for each mention and one for each dimension, as a draw for every number is slow.
        vectors = (
            vectors
            * dropout(torch.ones(len(vectors), 1), p.dropout)
            * dropout(torch.ones(len(vectors.T)), p.vector_dropout)
        )
        states = dropout(
            relu(embedding_bag(cues, embeddings, mode="sum") + vectors @ w["vectors"]), p.dropout
        )
        ours, candidates = states[block.anaphors[rows]], torch.from_numpy(block.candidates[rows])
        theirs = (states @ torch.cat([w["right"], w["antecedent"]], 1)).index_select(0, candidates.ravel())
        right, antecedent = theirs.view(*candidates.shape, -1).split([p.product, p.hidden], dim=2)
        hidden = torch.from_numpy(block.features[:, rows]).float().flatten(1).T @ features
        hidden = hidden.view(*candidates.shape, -1) + (right * (ours @ w["left"])[:, None]) @ w["products"]
        hidden = relu(hidden + antecedent + (ours @ w["anaphor"] + w["bias"])[:, None])
        scores = relu(hidden @ w["hidden"] + w["hidden_bias"]) @ w["output"] - (ours @ w["new"])[:, None]
        scores = scores.masked_fill(~torch.from_numpy(block.valid[rows]), -1e4)
        return torch.cat([torch.zeros(len(scores), 1), scores], dim=1)

    def loss(self, example: Example, rows: np.ndarray) -> torch.Tensor:
        """The marginal likelihood of the right antecedents, or the cross-entropy with a teacher."""
        scores, targets = self(example, rows), torch.from_numpy(example.targets[rows])
        if targets.dtype == torch.bool:
            losses = scores.logsumexp(1) - scores.masked_fill(~targets, -1e4).logsumexp(1)
            # Each right candidate should beat having none, so that an apposition can join two chains.
            losses = losses + 0.1 * (softplus(-scores[:, 1:]) * targets[:, 1:]).sum(1) / targets.sum(1)
        else:
            losses = -(targets * scores.log_softmax(1)).sum(1)
        return losses @ torch.from_numpy(example.weights[rows]).float() / 100


def fit(examples: Sequence[Example], vocabulary: Vocabulary, p: Parameters) -> dict[str, np.ndarray]:
    """The weights, as a file holds them."""
    torch.manual_seed(p.seed)
    random, model = np.random.default_rng(p.seed), Ranker(1 + sum(map(len, vocabulary)), examples[0], p)
    chosen = [(it, np.flatnonzero(it.weights)) for it in examples]
    chosen = [(example, rows) for example, rows in chosen if len(rows)]
    order = np.concatenate([random.permutation(len(chosen)) for _ in range(p.epochs)])
    steps = np.array_split(order, len(order) // p.batch)
    optimiser = torch.optim.AdamW(model.parameters(), p.rate, weight_decay=p.decay, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, p.rate, len(steps), pct_start=0.1, anneal_strategy="linear", cycle_momentum=False
    )
    for step in steps:
        optimiser.zero_grad()
        sum(model.loss(*chosen[place]) for place in step).backward()
        nn.utils.clip_grad_norm_(model.parameters(), 2.0)
        optimiser.step()
        schedule.step()
    arrays = {name: values.detach().numpy() for name, values in model.weights.items()}
    for name in BY_LANGUAGE:
        arrays |= {f"{name}.{code}": 0.5 * arrays.pop(f"{name}_{code}") for code in LANGUAGES}
    # Training hides some cues, as dropout does, but does not scale the others up.
    return {it: x * (1 - p.dropout / 2) if it.startswith("embeddings") else x for it, x in arrays.items()}


def network(weights: dict[str, np.ndarray], values: list[list], language: str) -> Network:
    own = {name: x + weights.get(f"{name}.{language}", 0) for name, x in weights.items() if "." not in name}
    return Network(number_values(values), own)


def save(path: Path, weights: dict[str, np.ndarray], values: list[list]) -> None:
    vocabulary = np.frombuffer(json.dumps(values).encode(), np.uint8)
    np.savez_compressed(path, vocabulary=vocabulary, **{name: x.astype("f2") for name, x in weights.items()})

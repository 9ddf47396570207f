"""Which documents of a pile belong together. Labels are (documents,), from 0 for the largest group."""

import numpy as np

from estante.categorize.algebra import spread
from estante.categorize.default.training import SelfTrainer
from estante.categorize.discovery.parameters import GroupingParameters
from estante.categorize.discovery.pile import Pile
from estante.categorize.parameters import TrainingParameters
from estante.text.algebra import centred, principal_axes, unit
from estante.text.clustering import agglomerate, by_size, kmeans, members, refine, silhouette


def choose_count(pile: Pile, p: GroupingParameters) -> int:
    """A few groups if the pile falls into broad subjects; otherwise as many as a person can look over."""
    most = max(min(int(pile.weights.sum() ** 0.5), p.max_chosen), p.min_chosen)
    steps = int(np.ceil(np.log(most / p.min_chosen) / np.log(p.count_ratio))) + 1
    counts, weights = np.unique(np.geomspace(p.min_chosen, most, steps).round().astype(int)), pile.weights
    rows, merits = pile.coordinates(most // 2), []
    fine = kmeans(rows, _fine_count(pile, most, p), weights)
    for count in counts:
        labels = refine(pile.coordinates(count), _merged(rows, fine, count, weights), weights, p.trial_steps)
        penalty = p.count_penalty * np.log(count) + p.size_penalty * count / len(pile)
        merits.append(silhouette(pile.plain, labels, weights) - penalty)
    return int(counts[np.argmax(merits)])


def find_groups(pile: Pile, count: int, p: GroupingParameters) -> np.ndarray:
    """Fine groups by k-means, merged into `count`; k-means and the sorter's loop then mend their edges.

    k-means alone would cut a large subject in two before it gave a small one a group.
    """
    rows, weights = pile.coordinates(count, p.axis_emphasis), pile.weights
    fine = kmeans(rows, _fine_count(pile, count, p), weights)
    labels = refine(rows, _merged(rows, fine, count, weights), weights)
    return _trained(pile, without_strays(pile, labels, count, p), p)


def find_parents(pile: Pile, labels: np.ndarray, p: GroupingParameters) -> np.ndarray:
    """(groups,): each one's parent. One that is alone under its parent stands at the top."""
    count = int(labels.max()) + 1
    if count < p.min_nested:
        return np.arange(count)
    parents, groups = round(p.parents_per_root * count**0.5), members(labels, pile.weights)
    above = agglomerate(unit(groups @ pile.coordinates(parents)), parents, groups.sum(axis=1) ** 0.5)
    sums = groups @ pile.plain
    siblings = (members(above) @ sums)[above] - sums
    strays = np.einsum("ij,ij->i", unit(sums), unit(siblings)) < p.min_kinship
    return by_size(np.where(strays, parents + np.arange(count), above), groups.sum(axis=1))


def find_missed(
    pile: Pile, placed: np.ndarray, unfit: np.ndarray, count: int | None, p: GroupingParameters
) -> np.ndarray:
    """Labels of the groups that a scheme lacks, and -1 for the documents in none of them.

    `placed` is each document's category in the scheme, and `unfit` marks those that fit none. A stray among
    neighbours that fit makes no group. With a `count`, there are that many if there are documents enough.
    """
    graph, weights, labels = pile.corpus.transitions(), pile.weights, np.full(len(pile), -1)
    missed = np.flatnonzero(graph @ (graph @ unfit.astype(np.float32)) > p.missed_share)
    least = max(p.min_new, p.min_new_share * weights.sum())
    if count and len(missed) < count * p.min_new:
        missed = np.flatnonzero(unfit)
    if weights[missed].sum() < least:
        return labels
    rows = pile.coordinates(int(placed.max()) + 1)[missed]
    fine = kmeans(rows, max(count or 0, int(len(missed) ** 0.5 / 2), 1), weights[missed])
    new = _merged(rows, fine, count, weights[missed]) if count else _subjects(rows, fine, weights[missed], p)
    if count:
        labels[missed] = new
        return labels
    joint = placed + new.max() + 1
    joint[missed] = new
    joint = np.unique(joint, return_inverse=True)[1]
    joint = _self_trained(pile, joint, p.training)
    sizes = np.bincount(joint, weights)
    offered = (sizes >= least) & (np.bincount(joint, weights * unfit) >= p.min_new_missed * sizes)
    kept = offered[joint] & (joint <= new.max())
    labels[kept] = by_size(joint[kept])
    return labels


def _subjects(rows: np.ndarray, fine: np.ndarray, weights: np.ndarray, p: GroupingParameters) -> np.ndarray:
    """The finest merging of these groups in which no two are on the same subject."""
    for count in range(int(fine.max()) + 1, 0, -1):
        labels = _merged(rows, fine, count, weights)
        centroids = unit(members(labels, weights) @ rows)
        if np.triu(centroids @ centroids.T, 1).max() < p.same_subject:
            break
    return labels


def _fine_count(pile: Pile, count: int, p: GroupingParameters) -> int:
    return max(count, min(p.fine_per_group * count + p.fine_extra, len(pile) // p.min_fine_size))


def _merged(rows: np.ndarray, fine: np.ndarray, count: int, weights: np.ndarray) -> np.ndarray:
    groups = members(fine, weights)
    sizes = groups.sum(axis=1)
    return np.asarray(agglomerate(groups @ rows / sizes[:, None], count, sizes)[fine])


def without_strays(pile: Pile, labels: np.ndarray, count: int, p: GroupingParameters) -> np.ndarray:
    """`count` groups: each tiny or empty one is dissolved, and the largest cut in two instead.

    Smoothing draws a subject's documents to a point, so groups beyond the subjects are single odd documents.
    The cut is therefore made in the documents' own vectors, at the median of their widest axis.
    """
    sizes, weights = np.bincount(labels, minlength=count), pile.weights
    strays = np.flatnonzero(sizes < min(p.min_fine_size, len(pile) // count))
    cosines = pile.vectors @ unit(members(labels, weights) @ pile.vectors).T
    cosines[:, strays[strays <= labels.max()]] = -2
    labels = np.where(np.isin(labels, strays), cosines.argmax(axis=1), labels)
    for stray in strays:
        rows = np.flatnonzero(labels == np.bincount(labels).argmax())
        own = centred(pile.vectors[rows])
        along = (own @ principal_axes(own)[0][:, :1]).sum(axis=1)  # identical documents have no axis
        labels[rows[np.argsort(along, kind="stable")[: len(rows) // 2]]] = stray
    return by_size(labels, weights)


def _trained(pile: Pile, labels: np.ndarray, p: GroupingParameters) -> np.ndarray:
    """The labels after self-training. A group that it all but empties keeps its documents."""
    trained, least = _self_trained(pile, labels, p.training), p.min_kept_share * np.bincount(labels)
    while (starved := np.bincount(trained, minlength=len(least)) < least).any():
        trained = np.where(starved[labels], labels, trained)
    return by_size(trained, pile.weights)


def _self_trained(pile: Pile, labels: np.ndarray, p: TrainingParameters) -> np.ndarray:
    """The sorter's loop, seeded by the cosines to the groups' centroids. The groups keep their numbers."""
    groups, corpus = members(labels, pile.weights), pile.corpus
    seeds = pile.vectors @ unit(groups @ pile.vectors).T
    seeds -= seeds.mean(axis=1, keepdims=True)
    trainer = SelfTrainer(corpus, unit(groups @ corpus.inputs.features.vectors), p)
    return np.asarray(trainer.train(seeds / spread(seeds, pile.weights), p.rounds).argmax(axis=1))

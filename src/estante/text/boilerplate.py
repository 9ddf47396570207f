"""Text that documents share whatever they are about: form letters, letterheads, signatures and formulas.

Both are told by *topical* words, the content words that are not names, since names, dates and numbers vary
from one copy to the next.
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array

from estante.language.profile import profile
from estante.text.algebra import centred, on_grid, unit
from estante.text.bags import Bags
from estante.text.duplicates import first_duplicates, shingles
from estante.text.features import Embeddings
from estante.text.sparse import row_means, summed
from estante.text.vectors import aligned_vectors, find_sorted

_NAME_SECTIONS = ("given-names", "surnames", "towns")
#: The leading bits of a hash by which most shingles are ruled out without a search.
_FILTER_BITS = 18


@dataclass(frozen=True, slots=True)
class BoilerplateParameters:
    """Lengths are in topical words."""

    #: A word is a name if it has no vector, or this cosine to the typical names of ``boilerplate.txt``.
    name_cosine: float = 0.35
    #: Texts of this length whose sets of words have this Jaccard similarity are near duplicates.
    min_duplicate_length: int = 5
    duplicate_jaccard: float = 0.45
    #: They are one form letter if most add fewer words than ``own_words + own_share * length``. The few
    #: words after a name do not count, for they may be a surname or a town: "Ana Leite Campos, Natal".
    own_words: float = 1.5
    own_share: float = 0.03
    name_reach: int = 3

    #: A shingle of this length is frequent if this many documents, and this share of them, have it.
    shingle_length: int = 4
    min_df: int = 3
    min_share: float = 0.005
    #: It is boilerplate unless its n documents are otherwise on one subject, as those with the name of a law
    #: are: ``|mean of their centred vectors|² - chance_coherence / n >= min_coherence``.
    min_coherence: float = 0.01
    chance_coherence: float = 1.5
    #: Words this near to a frequent shingle may be its varying parts, and so do not count as the subject.
    margin: int = 3
    #: It is boilerplate anyhow within a repeated passage this long, or half that in a `wide_share` of texts.
    long_passage: int = 16
    wide_share: float = 0.1
    #: At the edge of a passage that wide, a shingle with less than this share of its documents straddles the
    #: letterhead and a common first word of the texts themselves, and stays.
    edge_share: float = 0.3

    #: A text is made of stock sentences if it has fewer words than this that are in no recurring run.
    free_words: int = 3
    #: Nor do words count there that have this cosine to the typical names, for they may be a signature.
    possible_name_cosine: float = 0.15
    #: A shingle that is mostly in such texts is their subject, and stays, unless it is a frame: it is in
    #: `frame_share` of all texts, and `framed_share` of those have `framed_words` words that at most half
    #: as many texts have.
    frame_share: float = 0.65
    framed_share: float = 0.8
    framed_words: int = 2


def topical_words(bags: Bags, embeddings: Embeddings, language: str, p: BoilerplateParameters) -> np.ndarray:
    """(words,): which are content words, and not names of people or towns."""
    table, lists = aligned_vectors(language), profile(language).sections("boilerplate")
    names = on_grid(unit(np.stack([table.of(lists[name]).sum(axis=0) for name in _NAME_SECTIONS])))
    nearest = (embeddings.vectors @ names.T).max(axis=1)
    return np.asarray(bags.content & (embeddings.ranks >= 0) & (nearest < p.name_cosine))


def plain_words(bags: Bags, embeddings: Embeddings, language: str, p: BoilerplateParameters) -> np.ndarray:
    """(words,): the topical words that are not even like a name."""
    return topical_words(bags, embeddings, language, replace(p, name_cosine=p.possible_name_cosine))


def repeated_form_letters(bags: Bags, topical: np.ndarray, p: BoilerplateParameters) -> np.ndarray:
    """(texts,): which repeat an earlier one, but for a signature or the like.

    Short texts under a long letterhead are near duplicates too; but each adds words of its own.
    """
    count, shape = len(bags), (len(bags), len(bags.words))
    kept = bags.where(topical[bags.word])
    sets = summed(np.ones(len(kept.word), np.float32), kept.text, kept.word, shape).sign()
    sizes, first = np.diff(sets.indptr), np.arange(count)
    long = np.flatnonzero(sizes >= p.min_duplicate_length)
    first[long] = long[first_duplicates(sets[long], bags.hashes, p.duplicate_jaccard)]
    repeats = first != np.arange(count)

    grouped = np.bincount(first, minlength=count)[first] > 1
    members = summed(np.ones(grouped.sum()), first[grouped], np.flatnonzero(grouped), (count, count))
    usual = row_means(members) @ sets > 0.5
    later = bags.where(repeats[bags.text])
    names = np.pad(np.cumsum((bags.content & ~topical)[later.word]), (p.name_reach + 1, 0))
    plain = later.where(topical[later.word] & (names[p.name_reach + 1 :] == names[: -p.name_reach - 1]))
    words = summed(np.ones(len(plain.word)), plain.text, plain.word, shape).sign()
    own = np.diff(words.indptr) - (words * usual[first]).sum(axis=1)
    votes = np.bincount(first, repeats * np.where(own < p.own_words + p.own_share * sizes, 1, -1), count)
    return np.asarray(repeats & (votes[first] > 0))


def find_boilerplate(
    bags: Bags,
    topical: np.ndarray,
    plain: np.ndarray,
    word_vectors: np.ndarray,
    weights: np.ndarray,
    p: BoilerplateParameters,
) -> np.ndarray:
    """The ascending hashes of the shingles that many texts have, whatever they are about.

    A text's subject is the sum of its (words, dimensions) `word_vectors`, by their (words,) `weights`.
    `plain` is `plain_words`.
    """
    bags, min_df = bags.where(topical[bags.word]), max(p.min_df, int(p.min_share * len(bags)))
    starts, hashes = shingles(bags, p.shingle_length)
    ordered = np.sort(hashes)
    last = ordered[min_df - 1 :]
    frequent = np.unique(last[last == ordered[: len(last)]])
    if not len(frequent):
        return frequent
    starts, shingle = _occurrences(starts, hashes, frequent)
    holders = summed(np.ones(len(shingle)), shingle, bags.text[starts], (len(frequent), len(bags))).sign()
    df = holders.sum(axis=1)
    covered = _covered(starts[df[shingle] >= min_df], len(bags.word), p.shingle_length)

    rest = bags.where(np.convolve(np.pad(covered, p.margin), np.ones(2 * p.margin + 1), "valid") == 0)
    counts = summed(weights[rest.word], rest.text, rest.word, (len(bags), len(bags.words)))
    means = row_means(holders) @ centred(counts @ word_vectors)
    coherence = np.einsum("ij,ij->i", means, means) - p.chance_coherence / df

    passage = np.cumsum(~covered | (np.diff(bags.text, prepend=-1) > 0))
    lengths = np.bincount(shingle, np.bincount(passage, covered)[passage[starts]]) / np.bincount(shingle)
    long = lengths >= np.where(df > p.wide_share * len(bags), p.long_passage / 2, p.long_passage)
    widest = np.zeros(passage[-1] + 1)
    np.maximum.at(widest, passage[starts], df[shingle])
    around = np.bincount(shingle, widest[passage[starts]]) / np.bincount(shingle)
    edge = (around > p.wide_share * len(bags)) & (df < p.edge_share * around)
    # Texts of stock sentences have no subject but those, so that coherence cannot speak for them.
    of_stock = _free_words(bags, ~covered & plain[bags.word], p) < p.free_words
    stock = (holders @ of_stock > df / 2) & ~_frames(bags.where(plain[bags.word]), holders, p)
    return np.asarray(frequent[(df >= min_df) & ~edge & ~stock & (long | (coherence < p.min_coherence))])


def _free_words(bags: Bags, unshared: np.ndarray, p: BoilerplateParameters) -> np.ndarray:
    """(texts,): how many of the `unshared` tokens are in no run that recurs whole, as a greeting does."""
    opens = (np.diff(bags.text, prepend=-1) > 0) | np.roll(~unshared, 1)
    free, starts = bags.where(unshared), np.flatnonzero(opens[unshared])
    runs = np.add.reduceat(bags.hashes[free.word], starts)
    _, run, counts = np.unique(runs, return_inverse=True, return_counts=True)
    lengths = np.diff(starts, append=len(free.word))
    return np.bincount(free.text[starts], lengths * (counts[run] < p.min_df), len(bags))


def _frames(bags: Bags, holders: csr_array, p: BoilerplateParameters) -> np.ndarray:
    """(shingles,): which are in most texts, around something rarer. `holders` is (shingles, texts)."""
    df = holders.sum(axis=1)
    frames = df > p.frame_share * len(bags)
    if frames.any():
        sets = summed(np.ones(len(bags.word)), bags.text, bags.word, (len(bags), len(bags.words))).sign()
        framed = sets @ (sets.sum(axis=0) <= df[frames].min() / 2) >= p.framed_words
        frames &= holders @ framed >= p.framed_share * df
    return np.asarray(frames)


def boilerplate_tokens(
    bags: Bags, topical: np.ndarray, boilerplate: np.ndarray, p: BoilerplateParameters
) -> np.ndarray:
    """(tokens,): which lie in the `boilerplate`. A text that would have no topical word left stays whole."""
    if not len(boilerplate):
        return np.zeros(len(bags.word), bool)
    is_topical = topical[bags.word]
    part = bags.where(is_topical)
    starts, _ = _occurrences(*shingles(part, p.shingle_length), boilerplate)
    covered = _covered(starts, len(part.word), p.shingle_length)
    left = np.bincount(part.text[~covered], minlength=len(bags))
    # Names, numbers and function words go if the topical words on both sides do, or that on the only side.
    before, owner = np.cumsum(is_topical, dtype=np.int32), np.pad(part.text, 1, constant_values=-1)
    covered = np.pad(covered, 1)
    behind, ahead = (covered[side] | (owner[side] != bags.text) for side in (before, before + 1))
    return np.asarray(behind & (is_topical | ahead) & (left > 0)[bags.text])


def _occurrences(starts: np.ndarray, hashes: np.ndarray, wanted: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The starts of the shingles that are among the ascending `wanted`, and the place of each there."""
    possible, shift = np.zeros(1 << _FILTER_BITS, bool), np.uint64(64 - _FILTER_BITS)
    possible[wanted >> shift] = True
    maybe = np.flatnonzero(possible[(hashes >> shift).view(np.int64)])
    places = find_sorted(wanted, hashes[maybe])
    return starts[maybe[places >= 0]], places[places >= 0]


def _covered(starts: np.ndarray, tokens: int, length: int) -> np.ndarray:
    covered = np.zeros(tokens, bool)
    covered[starts[:, None] + np.arange(length)] = True
    return covered

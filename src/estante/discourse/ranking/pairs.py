"""Each mention's candidate antecedents, and the features of each such pair."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from estante.discourse import mentions as m
from estante.discourse.lexicon import PERSON
from estante.discourse.ranking.cues import WORDS, Facts, MentionTable
from estante.text.algebra import unit
from estante.text.vectors import aligned_vectors

#: How many of the latest mentions are candidates. Earlier ones are, if words or salience recall them.
RECENT = 24
#: The anaphors that are scored together: few enough for their pairs to stay in the processor's cache.
BLOCK = 128


@dataclass(frozen=True, slots=True)
class Block:
    """Some anaphors with K candidates each, the latest first."""

    #: (mentions,): the numbers of all that take part.
    mentions: np.ndarray
    #: (anaphors,) and (anaphors, K): places in `mentions`.
    anaphors: np.ndarray
    candidates: np.ndarray
    #: (anaphors, K): false where an anaphor has fewer candidates.
    valid: np.ndarray
    #: (mentions, dimensions): each one's vectors.
    vectors: np.ndarray
    #: (features, anaphors, K).
    features: np.ndarray


class Pairs:
    """The pairs of a table's mentions."""

    def __init__(self, table: MentionTable) -> None:
        count = len(Facts._fields)
        self._columns = np.array(table.facts, np.int32).reshape(-1, count + 2 * WORDS).T.copy()
        self.facts, self._words = Facts(*self._columns[:count]), self._columns[count:]
        self._vectors = aligned_vectors(table.lexicon.language).of(list(table.words))
        kinds = np.array([it.kind for document in table.documents for it in document.mentions])
        self.dropped = kinds == m.ELLIPSIS
        #: (mentions, K): numbers of mentions, or -1.
        self.candidates = self._candidates() if len(kinds) else np.zeros((0, 0), np.int32)

    def blocks(self) -> Iterator[Block]:
        count = len(self.candidates)
        return (self.block(np.arange(at, min(at + BLOCK, count))) for at in range(0, count, BLOCK))

    def block(self, rows: np.ndarray) -> Block:
        valid = self.candidates[rows] >= 0
        numbers = np.column_stack([rows, np.where(valid, self.candidates[rows], rows[:, None])])
        mentions, places = np.unique(numbers, return_inverse=True)
        anaphors, candidates = places[:, 0], places[:, 1:]
        columns, count = self._columns[:, mentions], len(Facts._fields)
        ours, theirs = columns[:, anaphors, None], columns.take(candidates, axis=1)
        one, other = Facts(*ours[:count]), Facts(*theirs[:count])
        noun, verb = (self._vectors[words[mentions]] for words in (self.facts.noun, self.facts.verb))
        own, modifiers = self._vectors[columns[count:]].reshape(2, WORDS, len(mentions), -1).sum(axis=1)
        phrase = unit(own + modifiers)
        compared = (noun, noun), (phrase, phrase), (verb, noun), (verb, verb), (unit(modifiers), unit(own))
        features = [
            *_distances(one, other),
            *_agreement(one, other, valid),
            *_syntax(one, other),
            *_strings(one, other),
            *_overlaps(ours[count:], theirs[count:]),
            *_chains(one, other),
            *(2 * np.take_along_axis(left[anaphors] @ right.T, candidates, 1) for left, right in compared),
        ]
        vectors = np.hstack([noun, verb])
        return Block(mentions, anaphors, candidates, valid, vectors, np.array(features, np.float32))

    def _candidates(self) -> np.ndarray:
        it = self.facts
        # No corpus shows these as antecedents, and each stands beside a better one.
        usable = ~(self.dropped | (it.kind == m.RELATIVE) | (it.kind == m.REFLEXIVE))
        same = np.zeros_like(it.number)
        recent = _latest(same, same, usable, it.number, RECENT)
        edge, nominal = np.maximum(recent[:, -1], 0), usable & (it.kind > m.REFLEXIVE)
        own, noun = self._words[0], np.where(it.noun > 0, it.noun, -1)
        last = self._words[np.maximum((self._words[:WORDS] > 0).sum(axis=0) - 1, 0), it.number]
        person = nominal & (it.named > 0) & (it.chain_animacy == PERSON)
        salient = nominal & (it.chain_rank > 0) & (it.next_in_chain - it.number > RECENT // 2)
        recalled = [
            _latest(it.key, it.key, usable, edge, 3),
            _latest(it.phrase, it.phrase, usable, edge, 1),
            _latest(last, last, nominal, edge, 2),
            _latest(own, noun, nominal, edge, 1),
            _latest(it.initials, it.key, nominal, edge, 1),
            _latest(it.chain, it.chain, usable, edge, 1),
            _latest(same, same, person, edge, 2),
            _latest(same, same, salient, edge, 5),
        ]
        far = -np.sort(-np.hstack(recalled), axis=1)
        far[:, 1:][far[:, 1:] == far[:, :-1]] = -1
        found = np.hstack([recent, -np.sort(-far, axis=1)[:, : RECENT // 2]])
        return np.where(found >= it.opening[:, None], found, -1).astype(np.int32)


def _latest(
    groups: np.ndarray, wanted: np.ndarray, usable: np.ndarray, before: np.ndarray, count: int
) -> np.ndarray:
    """(mentions, count): for each i the last usable j < before[i] with groups[j] = wanted[i], or -1."""
    keys = np.sort((groups[usable].astype(np.int64) << 32) + np.flatnonzero(usable))
    keys, wanted = np.concatenate([[-(2**62)], keys]), wanted.astype(np.int64)
    places = np.searchsorted(keys, (wanted << 32) + before)[:, None] - np.arange(1, count + 1)
    found = keys[np.maximum(places, 0)]
    return np.where(found >> 32 == wanted[:, None], found & 0xFFFFFFFF, -1)


def _scaled(count: np.ndarray) -> np.ndarray:
    return np.log1p(np.abs(count), dtype=np.float32) / 2


def _distances(one: Facts, other: Facts) -> Iterator[np.ndarray]:
    sentences, mentions = one.sentence - other.sentence, one.number - other.number
    paragraphs = one.paragraph - other.paragraph
    yield from (sentences <= limit for limit in (0, 1, 2, 4))
    yield from (mentions <= limit for limit in (1, 2, RECENT))
    yield from map(_scaled, (sentences, mentions, one.head - other.head))
    yield from (one.line == other.line, paragraphs == 0, paragraphs == 1, paragraphs == 2, paragraphs & 1)
    yield (one.quotation == other.quotation) & (one.quotation > 0)
    yield one.quotation != other.quotation


def _agreement(one: Facts, other: Facts, valid: np.ndarray) -> Iterator[np.ndarray]:
    gender, number = one.gender & other.gender > 0, one.plurality & other.plurality > 0
    animacy = one.animacy & other.chain_animacy > 0
    yield from (gender, number, animacy, one.gender & other.chain_gender > 0, one.person == other.person)
    yield from (one.gender == other.gender, one.plurality == other.plurality, one.animacy == other.animacy)
    agrees = gender & number & animacy & valid & (one.person == other.person) & (other.kind != m.INNER)
    rivals = np.cumsum(agrees, axis=1) - agrees
    subjects = agrees & (other.role == m.SUBJECT)
    yield from (
        agrees,
        agrees & (rivals == 0),
        _scaled(rivals),
        subjects & (np.cumsum(subjects, axis=1) == 1),
    )


def _syntax(one: Facts, other: Facts) -> Iterator[np.ndarray]:
    gap, is_subject = one.first - other.reach, other.role == m.SUBJECT
    yield from (gap <= 0, gap == 1, gap == 2, gap == 3, one.first <= other.head, one.role == other.role)
    yield from (one.governor == other.head, one.head == other.governor, one.governor == other.governor)
    yield from (one.ancestor == other.governor, one.ancestor == other.head, one.governor == other.ancestor)
    yield (one.controller == other.head) | (is_subject & (one.controller == other.governor))
    yield from (one.verb == other.verb, one.head == other.head)


def _strings(one: Facts, other: Facts) -> Iterator[np.ndarray]:
    yield from (one.key == other.key, one.phrase == other.phrase, one.prefix == other.prefix)
    yield (one.noun == other.noun) & (one.noun > 0)
    yield (one.initials == other.key) | (one.key == other.initials)
    for ours, theirs in ((one.complement, other.complement), (one.quantity, other.quantity)):
        both = (ours > 0) & (theirs > 0)
        yield from (both & (ours == theirs), both & (ours != theirs))


def _overlaps(ours: np.ndarray, theirs: np.ndarray) -> Iterator[np.ndarray]:
    """From (2 WORDS, anaphors, 1) and (2 WORDS, anaphors, K): the own words, then the modifiers."""
    equal = np.where(ours > 0, ours, -1)[:, None] == theirs[None]
    own, modifiers = slice(WORDS), slice(WORDS, None)
    for part in (own, modifiers):
        shared = equal[part, part].any(axis=1).sum(axis=0, dtype=np.int8)
        sizes = [(words[part] > 0).sum(axis=0, dtype=np.int8) for words in (ours, theirs)]
        yield from (shared > 0, shared > 1, shared < sizes[0], shared < sizes[1])
    yield from (equal[0, 0], equal[own, modifiers].any(axis=(0, 1)), equal[modifiers, own].any(axis=(0, 1)))


def _chains(one: Facts, other: Facts) -> Iterator[np.ndarray]:
    yield from (one.antecedent == other.number, one.anchor == other.number, one.chain == other.chain)
    yield from (other.next_in_chain >= one.number, other.next_with_key >= one.number)
    yield from (other.next_in_chain == one.number, one.possessor == other.chain)
    yield (one.possessor == other.possessor) & (one.possessor >= 0)

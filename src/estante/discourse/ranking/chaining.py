"""From each mention's probabilities over its candidates to chains."""

from collections.abc import Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from estante.discourse import mentions as m
from estante.discourse.lexicon import ANY_ANIMACY, FEMININE, MASCULINE, PERSON, PLURAL, SINGULAR
from estante.discourse.mentions import Mention


@dataclass(frozen=True, slots=True)
class Thresholds:
    #: How many of a mention's likeliest candidates are weighed, and the least probability that counts.
    candidates: int = 8
    negligible: float = 0.005
    #: A chain is joined if it is this many times as likely as having no antecedent.
    odds: float = 0.8
    #: The same for a noun or name that shares no word with the chain, where the network is too bold.
    reworded_odds: float = 1.6


THRESHOLDS = Thresholds()
#: The confidence that a quotation's "I" is the one who was just said to speak.
_QUOTED = 0.8
_BRIDGES = (m.MEMBER_OF, m.PART_OF, m.SUBCATEGORISED_BY)


class _Offer(NamedTuple):
    """A chain's likeliest mention, the probability of all its mentions, and whether one `_is_alike`."""

    other: Mention
    mass: float
    alike: bool


class Choice(NamedTuple):
    """A link, before the tree is built."""

    relation: str
    antecedent: Mention
    confidence: float


class Ranking(NamedTuple):
    """For each mention: the numbers of its likeliest candidates, their probabilities, and that of none."""

    candidates: np.ndarray
    probabilities: np.ndarray
    new: np.ndarray

    def of(self, opening: int, count: int) -> "Ranking":
        """That of one document, with its mentions numbered from 0."""
        rows = slice(opening, opening + count)
        return Ranking(self.candidates[rows] - opening, self.probabilities[rows], self.new[rows])


def softmax_with_none(scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """From (mentions, K) log odds, p = exp(s) / (1 + Σ exp(s)); and what is left for no antecedent."""
    odds = np.exp(np.minimum(scores, 60))
    new = 1 / (1 + odds.sum(axis=1))
    return odds * new[:, None], new


def rank(candidates: np.ndarray, scores: np.ndarray) -> Ranking:
    probabilities, new = softmax_with_none(scores)
    best = np.argsort(-probabilities, axis=1, kind="stable")[:, : THRESHOLDS.candidates]
    return Ranking(np.take_along_axis(candidates, best, 1), np.take_along_axis(probabilities, best, 1), new)


class Chains:
    """One document's chains, which grow in reading order."""

    def __init__(self, mentions: Sequence[Mention]) -> None:
        self.choices: dict[Mention, Choice] = {}
        self._mentions = mentions
        self._by_head = {it.head: it for it in mentions if it.kind in m.NOMINAL}
        self._subjects = {
            it.governor: it for it in mentions if it.role == m.SUBJECT and it.kind != m.POSSESSIVE
        }
        self._is_dialogue = len({it.key for it in mentions if it.opens_turn}) == 2
        #: In a transcript, the label of the turn that is being read, and that of the other party.
        self._speaker: Mention | None = None
        self._hearer: Mention | None = None
        #: The first mention of each one's chain; and each chain's latest noun or name, and its known gender.
        self._firsts: dict[Mention, Mention] = {}
        self._nouns: dict[Mention, Mention] = {}
        self._genders: dict[Mention, int] = {}
        self._antecedents: set[Mention] = set()
        #: The chains that are known to be people's, and those that have spoken a turn.
        self._people: set[Mention] = set()
        self._speakers: set[Mention] = set()

    def first(self, mention: Mention) -> Mention:
        return self._firsts.get(mention, mention)

    def referent(self, mention: Mention) -> Mention:
        """A noun or name itself; for a pronoun, its chain's latest noun or name, else its first mention."""
        first = self.first(mention)
        return self._nouns.get(first, first) if mention.kind <= m.REFLEXIVE else mention

    def is_person(self, mention: Mention) -> bool:
        return mention.animacy == PERSON or self.first(mention) in self._people

    def join(self, mention: Mention, other: Mention, confidence: float) -> None:
        first = self._firsts[mention] = self.first(other)
        self._antecedents.add(first)
        self.choices[mention] = Choice(m.COREFERENCE, self.referent(other), min(confidence, 1))
        # What is only said of an entity is a poor name for it.
        if mention.kind > m.REFLEXIVE and (mention.name or not (mention.predicative or mention.apposed)):
            self._nouns[first] = mention
        if PERSON in (mention.animacy, other.animacy):
            self._people.add(first)
        if gender := _sex(mention) or _sex(other):
            self._genders.setdefault(first, gender)

    def open_turn(self, label: Mention) -> None:
        if self._speaker and self._speaker.key != label.key:
            self._hearer = self._speaker
            self._speakers.add(self.first(self._speaker))
        self._speaker = label

    def resolve(self, mention: Mention, places: list[int], probabilities: list[float], new: float) -> None:
        """Join the chain whose mentions have the most probability among them, if that is enough."""
        offers = self._offers(mention, places, probabilities)
        beside = self._by_head.get(mention.governor) if mention.apposed else None
        if beside and beside.head < mention.head:
            own = offers.get(self.first(beside), _Offer(beside, 0, True))
            # Where a corpus makes one mention of the two, the name has "no antecedent".
            mass = own.mass + new * self._is_title(beside, mention)
            if mass > new:
                self._appose(mention, beside, mass, offers, new)
                return
        if offers:
            other, mass, alike = max(offers.values(), key=attrgetter("mass"))
            # A noun with its "que" is not yet a chain.
            idle = mention.kind == m.RELATIVE and other not in self._firsts
            # The rules know that a pilot belongs to a plane; the network only that the words are near.
            idle |= not alike and mention.relation in _BRIDGES and mention.antecedent is other
            if mass >= new * (THRESHOLDS.odds if alike else THRESHOLDS.reworded_odds) and not idle:
                self.join(mention, other, mass)

    def _offers(
        self, mention: Mention, places: list[int], probabilities: list[float]
    ) -> dict[Mention, _Offer]:
        """What each chain offers, by its first mention."""
        offers: dict[Mention, _Offer] = {}
        sex, barred, lost = _sex(mention), self._barred(mention), 0.0
        # A possessive that does not even show its owner's number, as "seu", also means "your".
        is_yours = mention.kind == m.POSSESSIVE and mention.number == SINGULAR | PLURAL
        for place, probability in zip(places, probabilities, strict=True):
            if probability < THRESHOLDS.negligible:
                break
            first = self.first(other := self._mentions[place])
            if barred and is_yours and first is barred[-1] and self._hearer:
                first = self.first(other := self._hearer)
            elif first in barred or (other.person and mention.kind == m.PRONOUN and not mention.person):
                lost += probability
                continue
            agrees = not sex or (self._genders.get(first) or _sex(other) or sex) == sex
            # Whoever says "I" is a person, though a company may have spoken just before.
            agrees &= mention.person != m.SPEAKER or bool(self.referent(other).animacy & PERSON)
            is_taken = mention.opens_turn and first in self._speakers
            if agrees and not (is_taken or _is_drawn_from(mention, other)):
                best, mass, alike = offers.get(first, (other, 0, False))
                offers[first] = _Offer(best, mass + probability, alike or _is_alike(mention, other))
        if lost:
            return {first: it._replace(mass=it.mass / max(1 - lost, it.mass)) for first, it in offers.items()}
        return offers

    def _barred(self, mention: Mention) -> list[Mention]:
        """What a third-person pronoun cannot join: a dialogue's parties, and an object its subject."""
        if mention.kind > m.POSSESSIVE or mention.kind == m.ELLIPSIS or mention.person:
            return []
        is_object = mention.kind == m.PRONOUN and (mention.role == m.OBJECT or mention.dative)
        subject = self._subjects.get(mention.governor) if is_object else None
        # An object such as "lhe" may be a polite "you", and a possessive "your".
        is_other = mention.kind == m.PRONOUN and not (is_object and mention.animacy == ANY_ANIMACY)
        parties = self._hearer if self._is_dialogue and is_other else None, self._speaker
        return [self.first(it) for it in (subject, *(() if mention.quoted else parties)) if it]

    def _is_title(self, description: Mention, name: Mention) -> bool:
        """Whether they are "a ministra Ana Lima", which corpora mark now as one mention and now as two."""
        adjoins = name.first - 1 in (description.last, description.reach) and description.kind == m.DEFINITE
        return adjoins and name.antecedent is description and name.animacy & description.animacy == PERSON

    def _appose(
        self, mention: Mention, beside: Mention, mass: float, offers: dict[Mention, _Offer], new: float
    ) -> None:
        """Join the phrase beside it. A name that is already known also says who that phrase is."""
        known = max(
            (it for first, it in offers.items() if first is not self.first(beside)),
            key=attrgetter("mass"),
            default=None,
        )
        if known and known.mass > new:
            is_new = beside not in self._firsts and beside not in self._antecedents
            if is_new and known.other.head < beside.head:
                mass += known.mass
                self.join(beside, known.other, mass)
            elif known.mass > mass:
                beside, mass = known.other, known.mass
        self.join(mention, beside, mass)


def _is_alike(mention: Mention, other: Mention) -> bool:
    """Whether anything but the network speaks for the link: its kind, a shared word, or the rules."""
    if mention.kind <= m.REFLEXIVE or mention.predicative or mention.key == other.key:
        return True
    by_rule = mention.relation == m.COREFERENCE and not other.minor and mention.entity is other.entity
    return by_rule or not set(mention.name).isdisjoint(other.name)


def _is_drawn_from(mention: Mention, other: Mention) -> bool:
    """Whether they are one noun's singular and plural, which name two things but are often chained."""
    return mention.key == other.key and not mention.name and not mention.number & other.number


def _sex(mention: Mention) -> int:
    """The gender of a pronoun or of a name that shows it, else 0."""
    shown = mention.sexed or mention.kind in (m.PRONOUN, m.POSSESSIVE)
    return mention.gender if shown and mention.gender in (MASCULINE, FEMININE) else 0


def find_chains(mentions: Sequence[Mention], ranking: Ranking) -> Chains:
    """The chains of one document."""
    chains, spoken = Chains(mentions), _by_speaker(mentions)
    for mention, places, probabilities, new in zip(mentions, *(it.tolist() for it in ranking), strict=True):
        if mention.opens_turn:
            chains.open_turn(mention)
        if mention in spoken:
            if link := spoken[mention]:
                chains.join(mention, *link)
        elif mention.apposed or 1 - new >= THRESHOLDS.odds * new:
            chains.resolve(mention, places, probabilities, new)
    return chains


def _by_speaker(mentions: Sequence[Mention]) -> dict[Mention, tuple[Mention, float] | None]:
    """In a transcript "I" is the speaker, and "you" the one who spoke before, or else the one who answers."""
    labels = [mention for mention in mentions if mention.opens_turn]
    others = max(len({label.key for label in labels}) - 1, 1)
    links: dict[Mention, tuple[Mention, float] | None] = {}
    latest: dict[str, Mention] = {}
    speaker = hearer = quoted = None
    for mention in mentions if labels else ():
        if mention.opens_turn:
            if earlier := latest.get(mention.key):
                links[mention] = earlier, 1.0
            elif hearer and not hearer.opens_turn:
                links[mention] = hearer, 1 / others
            if speaker and speaker.key != mention.key:
                hearer = speaker
            speaker = latest[mention.key] = mention
            quoted = None
        elif mention.quoted:
            if quoted and mention.person == m.SPEAKER and mention.sentence - quoted.sentence <= 1:
                links[mention] = quoted, _QUOTED
        elif speaker:
            quoted = mention if mention.speaks else quoted
            if mention.person == m.SPEAKER:
                links[mention] = speaker, 1.0
            elif mention.person == m.HEARER:
                links[mention] = (hearer, 1 / others) if hearer else None
                hearer = hearer or mention
    return links

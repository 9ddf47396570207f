"""From each word's probabilities to names, with the mentions of one name in a document agreeing."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import chain, compress

import numpy as np

from estante.entities import crf
from estante.entities.boundaries import ends_sentence
from estante.entities.categories import INDIVIDUAL, PERSON
from estante.entities.guidelines import REDEFINED
from estante.entities.scheme import GENDERS, NUMBERS, TagSet
from estante.entities.tokens import PARAGRAPH, TaggerTokens
from estante.formats.entities import EntityLabel


@dataclass(frozen=True, slots=True)
class DecodingParameters:
    #: A word is in a name from this probability.
    threshold: float = 0.55
    #: The least P(edges) · P(category) of a name by the main tags, as a guess adds to F1 only above F1 / 2.
    #: Plain names have none, as a list of names is better off with a doubtful span than without the name.
    confidence: float = 0.4
    #: How far a mention's labels move to the mean of the document's mentions of that name.
    agreement: float = 0.7
    #: A longer run of words and marks is no name.
    longest: int = 40


PARAMETERS = DecodingParameters()
#: A tagger of format 1 or 2 keeps those that it was made with.
_EARLIER = DecodingParameters(threshold=0.45, confidence=0)

#: A name's first word, the word after its last, its label, its gender and its number.
Span = tuple[int, int, EntityLabel, str | None, str | None]

_ALPHANUMERIC = re.compile(r"[^\W_]")
#: What else a name can hold: the marks of Latin-1 and the currency signs, but no emoji or control character.
_NAMEABLE = re.compile(r"[\w!-~\xa1-\xff\u20a0-\u20bf]")


class Decoder:
    """Reads the (words, `scheme.outputs`) probabilities of several passages, laid end to end."""

    def __init__(
        self,
        passages: Sequence[TaggerTokens],
        probabilities: np.ndarray,
        scheme: TagSet,
        abbreviations: Collection[str] | None,
    ) -> None:
        """`abbreviations` is None for a tagger of format 1 or 2, which looks for no sentences."""
        self._parameters = _EARLIER if abbreviations is None else PARAMETERS
        self._forms = list(chain.from_iterable(each.forms for each in passages))
        self._gaps = np.concatenate([each.gaps for each in passages])
        self._passages = np.repeat(np.arange(len(passages)), [len(each.forms) for each in passages])
        self._probabilities, self._scheme, self._abbreviations = probabilities, scheme, abbreviations

    def names(self) -> list[Span]:
        """By the main tags, in the order of the text."""
        scheme, least = self._scheme, self._parameters.confidence
        return self._spans(scheme.chains["transitions"], scheme.categories, scheme.types, least)

    def plain_names(self) -> list[Span]:
        """By the plain tags, and between them the main tags' names of the categories that are the same."""
        types = [(x, kind if x != PERSON else INDIVIDUAL) for x, kind in self._scheme.types]
        spans = self._spans(self._scheme.chains["plain_transitions"], self._scheme.plain, types, 0)
        taken = bytearray(len(self._forms))
        for start, end, *_ in spans:
            taken[start:end] = b"\1" * (end - start)
        others = [x for x in self.names() if x[2].category not in REDEFINED and not any(taken[x[0] : x[1]])]
        return sorted(spans + others, key=lambda span: span[0])

    def _spans(
        self, columns: slice, categories: Sequence[str], types: Sequence[tuple[str, str]], least: float
    ) -> list[Span]:
        """Boundaries are settled first, over all categories, so that doubt between two splits no name."""
        probabilities, scheme = self._probabilities, self._scheme
        tags = probabilities[:, columns][:, 1:].reshape(len(probabilities), -1, 4)
        roles = tags.sum(axis=1)
        starts, ends, edges = self._boundaries(roles)
        if not len(starts):
            return []
        places = list(zip(starts.tolist(), ends.tolist(), self._passages[starts].tolist(), strict=True))
        keys = [(passage, " ".join(self._forms[start:end]).lower()) for start, end, passage in places]
        numbered = {key: number for number, key in enumerate(keys)}
        names = np.array([numbered[key] for key in keys])
        type_head, *morphology = scheme.heads
        votes = _smoothed(_means(tags, starts, ends).sum(axis=2), names)
        best = votes.argmax(axis=1)
        confidences = edges * votes.max(axis=1) / votes.sum(axis=1)
        kinds = _smoothed(_means(probabilities[:, type_head], starts, ends), names)
        labels = _labels([categories[number] for number in best], kinds, types)
        genders, numbers = (
            _smoothed(probabilities[starts, head], names).argmax(axis=1) * scheme.morphology
            for head in morphology
        )
        spans = (
            (start, end, label, GENDERS[gender], NUMBERS[number])
            for (start, end, _), label, gender, number in zip(places, labels, genders, numbers, strict=True)
        )
        return list(compress(spans, confidences >= least))

    def _boundaries(self, roles: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each name's start, its end, and the probability of the less sure of the two.

        A name has a letter or a digit, and ends with its sentence and its paragraph.
        """
        named = roles.sum(axis=1)
        likely = named > self._parameters.threshold
        inside = likely.copy()
        inside[inside] = list(map(self._is_nameable, np.flatnonzero(inside).tolist()))
        # Two words are joined if they are more likely one name than two, given that both are named.
        both = np.minimum(named, np.roll(named, 1))
        continuing = (2 * roles[:, [crf.INSIDE, crf.END]].sum(axis=1) > both) & (self._gaps < PARAGRAPH)
        joined = inside & np.append(False, inside[:-1]) & continuing
        starts = np.flatnonzero(inside & ~joined)
        ends = np.flatnonzero(inside & ~np.append(joined[1:], False)) + 1
        spelt = ["".join(self._forms[start:end]) for start, end in zip(starts, ends, strict=True)]
        kept = np.array([bool(_ALPHANUMERIC.search(name)) for name in spelt], bool)
        kept &= ends - starts <= self._parameters.longest
        starts, ends = starts[kept], ends[kept]
        # An edge that a boundary forces is sure, however the network would have gone on.
        barred = likely & ~inside
        forced = (
            np.append(self._gaps == PARAGRAPH, True) | np.append(barred, False) | np.append(False, barred)
        )
        opening, closing = (
            np.where(forced[edges], named[words], roles[words, role] + roles[words, crf.SINGLE])
            for edges, words, role in ((starts, starts, crf.BEGIN), (ends, ends - 1, crf.END))
        )
        return starts, ends, np.minimum(opening, closing)

    def _is_nameable(self, place: int) -> bool:
        forms, abbreviations = self._forms, self._abbreviations
        if not _NAMEABLE.match(forms[place]):
            return False
        last = place + 1 == len(forms) or self._gaps[place + 1] == PARAGRAPH
        return abbreviations is None or not ends_sentence(forms, place, abbreviations, last=last)


def _means(values: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """The mean of the rows of each span."""
    lengths = ends - starts
    firsts = np.cumsum(lengths) - lengths
    rows = np.arange(lengths.sum()) + np.repeat(starts - firsts, lengths)
    return np.asarray((np.add.reduceat(values[rows], firsts).T / lengths).T)


def _smoothed(rows: np.ndarray, names: np.ndarray) -> np.ndarray:
    """(mentions, labels): (1 − a) · row + a · the mean row of the same name, where a is the agreement."""
    totals, agreement = np.zeros_like(rows), PARAMETERS.agreement
    np.add.at(totals, names, rows)
    return np.asarray((1 - agreement) * rows + agreement * totals[names] / np.bincount(names)[names, None])


def _labels(
    categories: Sequence[str], kinds: np.ndarray, types: Sequence[tuple[str, str]]
) -> list[EntityLabel]:
    """Each name's category with the likeliest of that category's types, if it has any."""
    if not types:
        return [EntityLabel(name) for name in categories]
    fitting = np.array([owner for owner, _ in types]) == np.array(categories)[:, None]
    best = (types[number] for number in np.where(fitting, kinds, -1).argmax(axis=1))
    return [
        EntityLabel(name, kind if owner == name else None)
        for name, (owner, kind) in zip(categories, best, strict=True)
    ]

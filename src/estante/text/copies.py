"""Whether two similar texts are copies, or only share a letterhead or a formula.

Similarity cannot tell: a signed form letter and a note under a long letterhead have the same. What tells is
each text's *own* words, those that the other lacks even misspelt. A copy's are names, or few, or scattered.
Under a letterhead they are a passage, and any third text that shares the rest has its own in the same place.
"""

import re
from collections.abc import Iterable
from functools import cached_property, partial
from itertools import chain, groupby, pairwise

import numpy as np

from estante.text.fingerprints import folded_words

#: The Jaccard similarity of word pairs below which texts are never copies.
MIN_SIMILARITY = 0.45
#: With fewer words than the first, a copy has the very same. Below the second, names and numbers count too.
_TINY, _SHORT = 12, 45
#: Up to this length, a text in which this share of the words are other names fills in a formula.
_MEDIUM, _NAMED_SHARE = 100, 0.15
#: Such a text also has this share of the similarity that the two lengths allow.
_MEDIUM_SIMILARITY = 0.75
#: Shorter words are mostly function words, in any language.
_CONTENT_LETTERS = 4
#: A word this like one that only the other text has is the same, misread or inflected.
_RESPELT = 0.7
#: The own words that a copy may have, for each word in common: as edits, and in a form's blank.
_EDITED_SHARE, _BLANK_SHARE = 0.1, 0.005
#: How much of a text's length may be passages that were rewritten, and passages that were added.
_REPLACED_SHARE, _ADDED_SHARE = 0.2, 0.4
#: A third text shows a form if it has this much of what the two share, and lacks this much of the rest.
_FORM_SHARE = 0.75

_MAIL_HEADER = re.compile(r"^[> ]*\w+: .{0,200}@|^>", re.MULTILINE)
_SENTENCE_END = re.compile(r"\n|(?<=\w\w)[.!?]\s")
_LOWER_CASE = re.compile(r"(?<![\w@.])[a-zß-ÿ][^\W\d_]*+(?![\w@]|\.\w)")


class Wording:
    """A text's words, in the forms that comparing needs."""

    def __init__(self, text: str) -> None:
        self.text, self.words = text, folded_words(text)
        self.distinct = set(self.words)

    @cached_property
    def pairs(self) -> set[tuple[bytes, bytes]]:
        return set(pairwise([b"", *self.words]))

    @cached_property
    def ordinary(self) -> set[bytes]:
        """The content words that are no names, numbers or addresses. Capitals throughout mark no name."""
        lower = _LOWER_CASE.findall(self.text)
        if 4 * len(lower) < len(self.words):
            lower = _LOWER_CASE.findall(self.text.lower())
        return {word for word in folded_words(" ".join(lower)) if len(word) >= _CONTENT_LETTERS}

    @cached_property
    def unsigned(self) -> set[bytes]:
        """The words between the greeting and the signature, which are mostly names and numbers."""
        parts = _SENTENCE_END.split(self.text)
        prose = [place for place, part in enumerate(parts) if _is_prose(part)] or [0, len(parts)]
        return set(folded_words(" ".join(parts[prose[0] : prose[-1] + 1])))


def similarity(first: Wording, second: Wording) -> float:
    """``|A ∩ B| / |A ∪ B|``, for the texts' sets of consecutive word pairs."""
    common = len(first.pairs & second.pairs)
    return common / (len(first.pairs) + len(second.pairs) - common)


def least_similarity(lengths: np.ndarray, others: np.ndarray) -> np.ndarray:
    """(pairs,): the similarity from which texts of these numbers of words are worth comparing."""
    shorter, longer = np.minimum(lengths, others), np.maximum(lengths, others)
    floors = [1, _MEDIUM_SIMILARITY * shorter / longer]
    return np.asarray(np.select([shorter < _TINY, shorter < _MEDIUM], floors).clip(MIN_SIMILARITY))


def are_copies(first: Wording, second: Wording, others: Iterable[Wording]) -> bool:
    """`others` are a few more texts that resemble these two. They are read only if need be."""
    if first.words == second.words:
        return True
    length = min(len(first.words), len(second.words))
    if length < _TINY or similarity(first, second) < MIN_SIMILARITY:
        return False
    short, common = length < _SHORT, first.distinct & second.distinct
    new = _own(second, first, short)
    if short and len(new) > _EDITED_SHARE * len(common) and not _MAIL_HEADER.search(second.text):
        return False  # no rule below allows so many, and most look-alikes end here
    own = _own(first, second, short), new
    fewer, more = sorted(map(len, own))
    if not fewer and _MAIL_HEADER.search((second if own[1] else first).text):
        return True
    if _SHORT <= length < _MEDIUM:
        named = min(len(_own(first, second, names=True)), len(_own(second, first, names=True)))
        if named > _NAMED_SHARE * len(common):
            return False
    blank = 0 if short else 1 + _BLANK_SHARE * len(common)
    if more <= blank:
        return True
    differing = own[0] | own[1]
    for other in others:
        if (
            len(common & other.distinct) >= _FORM_SHARE * len(common)
            and len(differing - other.distinct) >= _FORM_SHARE * len(differing)
            and _own(other, first, short) - second.distinct
        ):
            return more <= blank + _EDITED_SHARE * len(common - other.distinct)
    if short:
        return more <= _EDITED_SHARE * (len(common) - _TINY)
    replaced, added = sorted([_in_passages(first, second, own[0]), _in_passages(second, first, own[1])])
    return replaced <= _REPLACED_SHARE * (length - _SHORT) and added <= _ADDED_SHARE * length


def _is_prose(sentence: str) -> bool:
    length = len(sentence.split())
    return length > _TINY or 2 * len(_LOWER_CASE.findall(sentence)) > length


def _own(text: Wording, other: Wording, names: bool) -> set[bytes]:
    """The words that count against a copy, with or without `names` and numbers."""
    from rapidfuzz.distance.Indel import normalized_similarity
    from rapidfuzz.process import extractOne

    novel = text.distinct - other.distinct
    if names:
        novel = {word for word in novel if len(word) > 2 or word.isdigit()}
    elif novel:
        novel &= text.ordinary
    if not novel or not (novel := novel & text.unsigned):
        return novel
    theirs = list(chain.from_iterable(_stretches(other, text)))
    joined, theirs = b"".join(theirs), list(set(theirs))  # a scan breaks words, and runs them together

    like = partial(extractOne, choices=theirs, scorer=normalized_similarity, score_cutoff=_RESPELT)
    return {word for word in novel if word.isdigit() or not (word in joined or like(word))}


def _in_passages(text: Wording, other: Wording, own: set[bytes]) -> int:
    """The length of the stretches that the other text lacks, and that have two or more `own` words."""
    return sum(len(words) for words in _stretches(text, other) if len(own.intersection(words)) > 1)


def _stretches(text: Wording, other: Wording) -> list[list[bytes]]:
    """The runs of words that do not follow in the other text as they do here."""
    runs = groupby(pairwise([b"", *text.words]), other.pairs.__contains__)
    return [[word for _, word in pairs] for shared, pairs in runs if not shared]

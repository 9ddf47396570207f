"""The phrases of some texts that could be names, found without a parser.

A phrase starts and ends with a content word, has nothing but links such as "de" between its content words,
and crosses no punctuation. Its inflections are one phrase.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain

import numpy as np
from scipy.sparse import csr_array

from estante.categorize.discovery.parameters import NamingParameters
from estante.language.characters import UNSEEN
from estante.language.profile import profile
from estante.text.analyser import analyser_for, form_of, stem_of
from estante.text.bags import Bags
from estante.text.numbering import Numbering
from estante.text.sparse import summed
from estante.text.words import fold

#: A word with its hyphens and apostrophes, a line break or a sign.
_TOKEN = re.compile(r"\w+(?:[-'’]\w+)*|[\S\n]")
#: The file of each language that has the words for finding and weighing phrases.
WORD_LISTS = "phrase-names"
_BREAK, _LONGEST = "\n", 30
#: The occurrences from which a phrase's spelling and wholeness are judged.
_EXAMINED = 30
_folded = lru_cache(2**14)(fold)
_SIGN, _FUNCTION, _LINK, _PARTICLE, _CONTENT = range(5)


@dataclass(frozen=True, slots=True)
class Phrases:
    """The phrases that are in two texts or more; every word, if none is."""

    #: (texts, phrases): 1 where a text has it.
    holders: csr_array
    #: (phrases,): how often it stands as a noun phrase does, after an article and before a pause.
    nominality: np.ndarray
    #: For each occurrence, by phrase: its text and its first token. `bounds` is where each phrase's begin.
    texts: np.ndarray
    starts: np.ndarray
    bounds: np.ndarray
    #: (phrases,): its length in tokens.
    lengths: np.ndarray
    #: (phrases,): whether it is a word that people head categories with.
    subjects: np.ndarray
    #: (2, occurrences): the content word that continues it on each side, by its stem's number, or -1.
    continuations: np.ndarray
    #: The distinct tokens as written; for each token its number among them, and whether it opens a sentence.
    spellings: Sequence[str]
    tokens: np.ndarray
    opening: np.ndarray

    def occurrences(self, phrase: int, among: np.ndarray) -> np.ndarray:
        """Its first occurrences in the texts of a (texts,) mask."""
        found = np.arange(self.bounds[phrase], self.bounds[phrase + 1])
        return np.asarray(found[among[self.texts[found]]][:_EXAMINED])

    def continued(self, occurrences: np.ndarray) -> float:
        """The share of these that lie within one longer phrase."""
        sides = (Counter(side[side >= 0].tolist()) for side in self.continuations[:, occurrences])
        return max(max(side.values(), default=0) for side in sides) / len(occurrences)

    def written(self, phrase: int, occurrences: np.ndarray, lower_share: float) -> str:
        """Its commonest form among these, with the case and accents that it has within sentences."""
        commonest = Counter(map(_folded, self._forms(phrase, occurrences))).most_common(1)[0][0]
        anywhere = np.arange(self.bounds[phrase], self.bounds[phrase + 1])[:_EXAMINED]
        both = np.concatenate([occurrences, anywhere])
        forms = zip(self._forms(phrase, both), self.opening[self.starts[both]].tolist(), strict=True)
        same = [(form, opens) for form, opens in forms if _folded(form) == commonest]
        seen = Counter([form for form, opens in same if not opens] or [form for form, _ in same])
        usual = [form for form, count in seen.items() if count >= lower_share * seen.total()]
        return min(usual or seen, key=lambda x: (x.isascii(), not x.islower(), x.isupper(), -seen[x]))

    def _forms(self, phrase: int, occurrences: np.ndarray) -> list[str]:
        rows = self.tokens[self.starts[occurrences, None] + np.arange(self.lengths[phrase])].tolist()
        return [" ".join(map(self.spellings.__getitem__, row)) for row in rows]


def find_phrases(texts: Sequence[str], own: Bags, language: str, p: NamingParameters) -> Phrases:
    """The phrases of the texts' openings. `own` has each text's words that are not boilerplate."""
    reach, numbering = max(p.characters // len(texts), p.min_opening), Numbering[str]()
    cut = [[_BREAK, _BREAK, *_TOKEN.findall(_opening(text, reach))] for text in texts]
    cut.append([_BREAK] * (p.max_length + 2))
    tokens = numbering.of(chain.from_iterable(cut)).astype(np.intp)
    text, spellings = np.repeat(np.arange(len(cut)), list(map(len, cut))), list(numbering)
    kind, stem, word, opener = (column[tokens] for column in _describe(spellings, own, language))
    opening = np.roll(np.array([x in '.!?:\n"“-–—' for x in spellings])[tokens], 1)
    capital = np.array([x.istitle() for x in spellings])[tokens]
    # "São" in "em São Paulo" is no verb.
    opens_name = capital & ~opening & np.roll(capital, -1) & ~np.roll(capital, 1) & (opener == 0)
    kind[(kind == _FUNCTION) & opens_name] = _CONTENT
    kept = np.isin(
        text * len(own.words) + word, own.text.astype(np.int64) * len(own.words) + own.word, kind="sort"
    )
    kind[(kind == _CONTENT) & ~(kept & (word >= 0))] = _SIGN

    starts, lengths, codes = _spans(kind, stem, p.max_length)
    _, phrase = np.unique(codes, return_inverse=True)
    holders = summed(
        np.ones(len(phrase)), text[starts], phrase, (len(texts), int(phrase.max(initial=-1)) + 1)
    ).sign()
    shared = holders.sum(axis=0) > 1
    shared |= not shared.any()
    order = np.flatnonzero(shared[phrase])
    order = order[np.argsort(phrase[order], kind="stable")]
    starts, lengths, phrase = starts[order], lengths[order], (np.cumsum(shared) - 1)[phrase[order]]
    bounds, after = np.searchsorted(phrase, np.arange(shared.sum() + 1)), starts + lengths
    framed = np.bincount(phrase, opener[starts - 1] * np.where(kind[after] == _CONTENT, p.unpaused, 1))
    sides = [np.where(kind[at] == _LINK, at + step, at) for at, step in ((starts - 1, -1), (after, 1))]
    continuations = np.array([np.where(kind[at] >= _PARTICLE, stem[at], -1) for at in sides])
    lists, firsts, lengths = profile(language).sections(WORD_LISTS), starts[bounds[:-1]], lengths[bounds[:-1]]
    subjects, endings = set(lists["subjects"]), tuple(lists["verb-endings"])
    is_subject = np.array([x.lower() in subjects for x in spellings])
    is_verb = np.array([x.endswith(endings) and x.islower() for x in spellings])
    framed *= np.where(is_verb[tokens[firsts + lengths - 1]], p.verb_penalty, 1)
    return Phrases(
        holders[:, shared],
        (framed + p.prior_nominality) / (np.diff(bounds) + 1),
        text[starts],
        starts,
        bounds,
        lengths,
        (np.bincount(phrase, is_subject[tokens[starts]]) >= p.subject_share * np.diff(bounds))
        & (lengths == 1),
        continuations,
        spellings,
        tokens,
        opening,
    )


def _opening(text: str, reach: int) -> str:
    whole = text if len(text) <= reach else text[:reach].rpartition(" ")[0]
    return whole if whole.isascii() else unicodedata.normalize("NFC", UNSEEN.sub("", whole))


def _describe(spellings: Sequence[str], own: Bags, language: str) -> np.ndarray:
    """(4, spellings): each one's kind, its stem's number, its word in `own`, and if it is an opener."""
    analyser, lists, stems = analyser_for(language), profile(language).sections(WORD_LISTS), Numbering[str]()
    openers, links, particles, never = (set(lists[x]) for x in ("openers", "links", "particles", "never"))
    places, rows = {word: place for place, word in enumerate(own.words)}, []
    for spelling in spellings:
        parts, lower = analyser.tokens(spelling), spelling.lower()
        if (
            not parts
            or spelling[0].isdigit()
            or "_" in spelling
            or len(spelling) > _LONGEST
            or lower in never
        ):
            kind = _SIGN
        elif len(spelling) > 1 and analyser.content(parts):
            kind = _CONTENT
        else:
            kind = _LINK if lower in links else _PARTICLE if lower in particles else _FUNCTION
        key = "-".join(map(stem_of, parts)) if kind != _LINK else " "
        rows.append((kind, stems[key], places.get(form_of(parts[0]), -1) if parts else -1, lower in openers))
    return np.array(rows).T


def _spans(kind: np.ndarray, stem: np.ndarray, longest: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each occurrence's first token, its length, and a hash of its stems."""
    starts, found = np.flatnonzero(kind == _CONTENT), []
    codes = np.zeros(len(starts), np.uint64)
    for length in range(1, longest + 1):
        last = starts + length - 1
        going = (kind[last] == _CONTENT) | ((kind[last] >= _LINK) & (kind[last - 1] == _CONTENT))
        starts, last = starts[going], last[going]
        codes = codes[going] * np.uint64(0x9E3779B97F4A7C15) + (stem[last] + 1).astype(np.uint64)
        whole = kind[last] >= _PARTICLE
        found.append((starts[whole], np.full(whole.sum(), length), codes[whole]))
    starts, lengths, codes = map(np.concatenate, zip(*found, strict=True))
    return starts, lengths, codes

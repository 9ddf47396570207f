"""From words to the numbers that the network reads."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from estante.entities.lexicon import DIMENSIONS, LINKS, UNKNOWN, TaggerLexicon
from estante.entities.tokens import LINE, PARAGRAPH, TaggerTokens
from estante.text.vectors import hashed
from estante.text.words import fold

#: Rows of the table of learned embeddings, which the word, its affixes and its shape are hashed into.
BUCKETS = 2**14
#: The dimensions kept of the vector of a word's commonest spelling.
COMMON = 64
#: The word lists that a tagger can hold, one bit each.
CLASSES = 24

_SHAPES = re.compile(
    r"(a+)|(A)|(Aa+)|(AA{1,3})|(A+)|(a+A[Aa]*)|([Aa]+)|(0)|(00)|(0000)|(0+)|([0.,]*0)|(0[0Aa]+)|([0Aa]+)|(.)|(.+)"
)
_LOWER, _TITLE, _SHORT_CAPITALS, _CAPITALS = 0, 2, 3, 4
_SPECIAL = re.compile(
    r"(1[0-9]{3}|20[0-9]{2})|([0-2]?[0-9]|3[01])|([0-9]+[ºªoa])|([IVXL]+)"
    r"""|(\.)|(,)|(-)|(["'])|([(\[])|([)\]])|(/)|(:)|([;!?|])|(.*)"""
)
_RUNS = re.compile(r"(.)\1\1+")
_RARITIES = np.array([7, 10, 12, 14, 16, 18, UNKNOWN])
_PREFERENCES = np.array([-4, -2, 0, 1, 3, 5])
#: How many values each one-of-many feature takes: six of the word, then six of its place in the document.
_SIZES = (_SHAPES.groups, _SPECIAL.groups + len(LINKS), 8, 8, 8, 7, 4, 4, 2, 2, 2, 2)
_OFFSETS = np.cumsum([CLASSES, *_SIZES])
FLAGS = int(_OFFSETS[-1])
VECTORS = DIMENSIONS + COMMON


@dataclass(frozen=True, slots=True)
class TokenFeatures:
    """A row for each token. Indexing with an array of positions gives those tokens in that shape."""

    #: The lexicon's rows for the word as written and for its commonest spelling.
    rows: np.ndarray
    #: Rows of the learned embeddings.
    buckets: np.ndarray
    #: Zeros and ones.
    flags: np.ndarray

    def __getitem__(self, positions: np.ndarray) -> "TokenFeatures":
        return TokenFeatures(self.rows[positions], self.buckets[positions], self.flags[positions])

    @property
    def capitalised(self) -> np.ndarray:
        return np.asarray(self.flags[..., _OFFSETS[0] + _TITLE : _OFFSETS[0] + _CAPITALS + 1].any(axis=-1))

    def vectors(self, lexicon: TaggerLexicon) -> np.ndarray:
        written, common = lexicon.vectors[self.rows[..., 0]], lexicon.vectors[self.rows[..., 1], :COMMON]
        return np.concatenate([written, common], axis=-1)


def describe(
    documents: Sequence[TaggerTokens],
    lexicon: TaggerLexicon,
    classes: Mapping[str, int],
    foreign: np.ndarray | int = 0,
) -> TokenFeatures:
    """The features of the documents' tokens, end to end.

    `classes` gives each folded word a bit for every word list that has it. `foreign` marks the training
    tokens whose annotation follows other guidelines than the tagger should.
    """
    forms = list(chain.from_iterable(document.forms for document in documents))
    numbers = {form: number for number, form in enumerate(dict.fromkeys(forms))}
    tokens = np.fromiter(map(numbers.__getitem__, forms), np.intp, len(forms))
    distinct = list(numbers)
    folded = [fold(form) for form in distinct]
    shapes = [form.translate(_SHAPE_OF) for form in distinct]
    kinds = np.array([_which(_SHAPES, shape) for shape in shapes])
    rows, rarities = _spellings(distinct, kinds, lexicon)
    # The kinds of small word are numbered between the marks and "anything else".
    special, other = np.array([_which(_SPECIAL, form) for form in distinct]), _SPECIAL.groups - 1
    special += (special == other) * [lexicon.links.get(form.lower(), len(LINKS)) for form in distinct]
    flags = np.zeros((len(distinct), FLAGS), np.uint8)
    listed = np.array([classes.get(word, 0) for word in folded])
    flags[:, :CLASSES] = listed[:, None] >> np.arange(CLASSES) & 1
    np.put_along_axis(flags, np.column_stack([kinds, special, *rarities]) + _OFFSETS[:6], 1, axis=1)

    stops = np.array([form in '.!?:"-' for form in distinct])[tokens]
    identities = np.unique(hashed(folded), return_inverse=True)[1][tokens]
    places = [*_places(documents, identities, kinds[tokens], stops), np.broadcast_to(foreign, len(tokens))]
    flags = flags[tokens]
    np.put_along_axis(flags, np.column_stack(places) + _OFFSETS[6:-1], 1, axis=1)
    return TokenFeatures(rows[tokens], _buckets(folded, shapes)[tokens], flags)


class _Shapes(dict[int, str]):
    """A translation table from any character to ``A``, ``a``, ``0`` or itself."""

    def __missing__(self, code: int) -> str:
        mark = chr(code)
        self[code] = "A" if mark.isupper() else "a" if mark.isalpha() else "0" if mark.isdigit() else mark
        return self[code]


_SHAPE_OF = _Shapes()


def _which(alternatives: re.Pattern[str], text: str) -> int:
    match = alternatives.fullmatch(text)
    return match.lastindex - 1 if match and match.lastindex else alternatives.groups - 1


def _spellings(
    forms: list[str], kinds: np.ndarray, lexicon: TaggerLexicon
) -> tuple[np.ndarray, list[np.ndarray]]:
    """Each word's two rows, and how common it is in lower case, capitalised and in capitals."""
    found = [lexicon.find(list(map(case, forms))) for case in (str.lower, str.capitalize, str.upper, str)]
    rows, rarities = (np.stack(part) for part in zip(*found, strict=True))
    each = np.arange(len(forms))
    common = rows[rarities.argmin(axis=0), each]
    # Capitals say little about a word, so it is read as capitalised unless it is better known as an acronym.
    capitals = (kinds == _SHORT_CAPITALS) | (kinds == _CAPITALS)
    case = np.where(capitals, np.where(rarities[1] <= rarities[2], 1, 2), 3)
    written = np.where(rarities[case, each] < UNKNOWN, rows[case, each], common)
    levels = [np.digitize(rarity, _RARITIES) for rarity in rarities[:3]]
    preference = np.digitize(rarities[0] - rarities[1:3].min(axis=0), _PREFERENCES)
    return np.column_stack([written, common]), [*levels, preference]


def _buckets(folded: list[str], shapes: list[str]) -> np.ndarray:
    parts = (
        folded,
        [f"<{word[:4]}" for word in folded],
        [f"{word[-3:]}>" for word in folded],
        [f"{word[-1:]}|" for word in folded],
        ["#" + _RUNS.sub(r"\1\1", shape) for shape in shapes],
    )
    return np.column_stack([hashed(part) % BUCKETS for part in parts]).astype(np.int32)


def _places(
    documents: Sequence[TaggerTokens], identities: np.ndarray, kinds: np.ndarray, stops: np.ndarray
) -> list[np.ndarray]:
    """The gaps around each token, and how its own document writes the word elsewhere."""
    before = np.concatenate([document.gaps for document in documents])
    owners = np.repeat(np.arange(len(documents)), [len(document.forms) for document in documents])
    words = np.unique(owners * (identities.max() + 1) + identities, return_inverse=True)[1]
    opening = (before >= LINE) | np.append(True, stops[:-1])
    title, same_line = kinds == _TITLE, before[1:] < LINE
    beside_title = np.append(False, title[:-1] & same_line) | np.append(title[1:] & same_line, False)
    seen = (kinds == _LOWER, title & ~opening, title & beside_title)
    elsewhere = [np.bincount(words, weights=where)[words] > where for where in seen]
    return [before, np.concatenate([before[1:], [PARAGRAPH]]), *elsewhere]

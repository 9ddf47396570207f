"""A shard's tokens as arrays, without the articles and hyphens that do not tell one term from another."""

import re
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from estante.collection.arrays import to_numpy
from estante.collection.table import LayerTable
from estante.language.profile import profile
from estante.text.words import WORD, normalise
from estante.thesaurus.categorical import Categorical

#: A Roman numeral, or an ordinal or abbreviation with a raised letter.
_NUMERAL = re.compile(r".*[ºª].*|(?:xl|l?x{0,3})(?:ix|iv|v?i{0,3})")
#: A longer lemma is no term.
_LONGEST = 40


@dataclass(frozen=True, slots=True)
class ParsedWords:
    """One row for each word or mark. `head` and `sentence` count through the whole shard."""

    language: str
    doc: np.ndarray
    sentence: np.ndarray
    start: np.ndarray
    end: np.ndarray
    head: np.ndarray
    #: In lower case.
    form: Categorical
    lemma: Categorical
    pos: Categorical
    dep: Categorical
    capital: np.ndarray
    participle: np.ndarray
    finite: np.ndarray
    #: An article stood before it.
    determined: np.ndarray
    #: Spelt with letters, and no function word.
    content: np.ndarray
    noun: np.ndarray

    def __len__(self) -> int:
        return len(self.doc)


@lru_cache(maxsize=2**16)
def _is_spelt(lemma: str) -> bool:
    """Whether it is a word or a compound of words, and no number or lone letter. "e-mail" is, "a-1" not."""
    before, *parts = WORD.split(lemma)
    if before or not lemma[:1].isalpha() or parts.pop() or len(lemma) > _LONGEST or _NUMERAL.fullmatch(lemma):
        return False
    prefixed = lemma[1:2] == "-" and len(lemma) > 3 and lemma[2:].isalpha()
    return prefixed or (len(parts[0]) > 1 and set(parts[1::2]) <= set("-'’"))


def read_words(tokens: LayerTable, language: str) -> ParsedWords:
    """The words of a token table."""
    numeric = ("doc", "sentence", "start", "end", "head")
    doc, sentence, start, end, head = (to_numpy(tokens[name]) for name in numeric)
    form, pos, dep, feats = (Categorical.of(tokens[name]) for name in ("form", "pos", "dep", "feats"))
    lemma = Categorical.of(tokens["lemma"], normalise)
    joining = form.among({"-"}) & (start == np.roll(end, 1)) & (end == np.roll(start, -1))
    article = pos.among({"DET"}) & feats.where(lambda text: "PronType=Art" in text)
    kept = ~(joining | article)
    rows = np.flatnonzero(kept)
    head = (head + np.searchsorted(doc, doc))[rows]
    stop = profile(language).stop_words
    spelt = lemma.where(_is_spelt)
    noun = spelt & pos.among({"NOUN", "PROPN"})
    # A noun may be spelt like a function word: "ser", "era", "will".
    content = spelt & ~lemma.among(stop) & pos.among({"PROPN", "VERB", "ADJ"}) | noun & pos.among({"NOUN"})
    # So may the first word of a name: "São Paulo".
    named = spelt & pos.among({"PROPN"}) & form.where(str.istitle)
    content |= named & np.roll(named, -1)
    return ParsedWords(
        language,
        doc[rows],
        np.cumsum((sentence != np.roll(sentence, 1)) | (doc != np.roll(doc, 1)))[rows],
        start[rows],
        end[rows],
        np.where(kept[head], np.cumsum(kept)[head] - 1, np.arange(len(rows))),
        Categorical.of(tokens["form"], normalise)[rows],
        lemma[rows],
        pos[rows],
        dep[rows],
        form.where(lambda text: text[:1].isupper())[rows],
        feats.where(lambda text: "VerbForm=Part" in text)[rows],
        feats.where(lambda text: "VerbForm=Fin" in text)[rows],
        np.roll(article, 1)[rows],
        content[rows],
        (noun & content)[rows],
    )

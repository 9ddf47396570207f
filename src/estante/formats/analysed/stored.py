"""The words of an analysed document, as `Document.analysis` keeps them."""

import json
from collections.abc import Sequence
from typing import NamedTuple

from estante.errors import EstanteError

FORMAT = 1


class TokenRow(NamedTuple):
    """A row of the token table. `head` counts the words of the document."""

    sentence: int
    start: int
    end: int
    form: str
    lemma: str
    pos: str
    feats: str
    dep: str
    head: int


def dump_words(words: Sequence[TokenRow]) -> str:
    return json.dumps({"format": FORMAT, "words": words}, ensure_ascii=False, separators=(",", ":"))


def load_words(analysis: str) -> list[TokenRow]:
    stored = json.loads(analysis)
    if stored["format"] != FORMAT:
        raise EstanteError("formats.newer-analysis")
    return [TokenRow(*word) for word in stored["words"]]

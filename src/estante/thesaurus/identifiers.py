"""Lasting identifiers for terms.

The parser gives some terms several keys ("defesa prévia", "defesa prévio"). The commonest is the term's own,
so new documents may change it; its identifier stays the key that it had first.
"""

from collections.abc import Iterable, Sequence
from hashlib import blake2b

from estante.collection.database import Database

FORMAT = 1

_SETTING = "thesaurus_identifiers"


def assign_identifiers(database: Database, terms: Iterable[Sequence[str]]) -> list[str]:
    """The identifiers of terms, each given as all its keys with its own first.

    The database keeps only digests, so that a removed document leaves no word of it there.
    """
    given = set(database.setting(_SETTING, {"digests": []})["digests"])
    chosen = [next((key for key in keys if _digest(key) in given), keys[0]) for keys in terms]
    database.set(_SETTING, {"format": FORMAT, "digests": sorted(map(_digest, chosen))})
    return chosen


def _digest(key: str) -> str:
    return blake2b(key.encode(), digest_size=6).hexdigest()

"""Working on documents that are not all in one language: each goes to its own language's rules and model."""

import time
from collections import defaultdict
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING

from estante.collection.layers import Batch
from estante.errors import EstanteError
from estante.language.models import Language
from estante.progress import warn

if TYPE_CHECKING:
    from estante.collection.table import LayerTable

#: A model that could not be had is not asked for again so soon: one command asks many times.
RETRY_SECONDS = 300
_failed_at: dict[str, float] = {}


def given_up(language: Language) -> bool:
    """Whether this process has just failed to fetch the language's model."""
    failed = _failed_at.get(language.code)
    return failed is not None and time.monotonic() < failed + RETRY_SECONDS


def model_version(language: Language) -> str:
    """`Language.model_name`, without another try at a download that has just failed."""
    if given_up(language) and not language.is_fetched:
        raise EstanteError("language.no-parser", language=language.profile.name)
    return language.model_name()


def shard_variants(
    language: Language, version_of: Callable[[Language], str]
) -> tuple[dict[int, str], set[str]]:
    """`Layer.variants` for the shards that hold other languages, and those languages whose model is lacking.

    `version_of` names a language's model, fetching it if need be. The documents of a language without one
    are named in a warning, and get their rows when it comes.
    """
    if (mixture := language.mixture) is None:
        return {}, set()
    versions: dict[str, str] = {}
    for other in language.each()[1:]:
        try:
            versions[other.code] = version_of(other)
        except EstanteError as error:
            if not given_up(other):
                _failed_at[other.code] = time.monotonic()
                which = {"n": mixture.counts[other.code], "ids": mixture.examples[other.code]}
                warn("language.left-unparsed", language=other.profile.name, reason=error, **which)
    variants = {
        shard: f"+{mixture.version}:" + ",".join(versions.get(code, f"no-{code}") for code in codes)
        for shard, codes in mixture.shards.items()
    }
    return variants, set(language.others) - set(versions)


def by_language(
    computes: Mapping[str, "Callable[[Batch], LayerTable]"], language: Language, batch: Batch
) -> "LayerTable":
    """A layer's rows, each document's by the function for its language. Without one it has no rows."""
    if language.mixture is None:
        return computes[language.code](batch)
    from estante.collection.table import concat, only

    places = defaultdict[str, list[int]](list)
    for place, code in enumerate(language.codes(batch.texts)):
        places[code].append(place)
    tables = []
    for code, compute in computes.items():
        if own := places[code]:
            keys, texts = [batch.keys[at] for at in own], [batch.texts[at] for at in own]
            rows = {name: only(table, keys) for name, table in batch.tables.items()}
            tables.append(compute(Batch(keys, texts, [batch.analyses[at] for at in own], rows)))
    if not tables:
        nothing = {name: table.slice(0, 0) for name, table in batch.tables.items()}
        return computes[language.code](Batch([], [], [], nothing))
    return concat(tables)

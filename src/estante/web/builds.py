"""How much a request may build by itself. The rest is a job's, so that no request waits long."""

from estante import Collection, build_status
from estante.api.builds import awaits_download
from estante.api.page import SHARD_CHARACTERS

#: A shard closes with the document that fills it, and so runs over.
_ONE_SHARD = 2 * SHARD_CHARACTERS
#: The characters that a request may work through, for each product.
ALLOWANCES = {
    "index": _ONE_SHARD,
    "entities": _ONE_SHARD,
    "discourse": _ONE_SHARD,
    "duplicates": _ONE_SHARD,
    "map": _ONE_SHARD,
    "names": 0,
    "semantic": 0,
    "thesaurus": 0,
}


class NotBuiltError(Exception):
    """A request needs a product that a job must build first."""

    def __init__(self, kind: str, subject: str = "") -> None:
        self.kind, self.subject = kind, subject


def is_quick(collection: Collection, kind: str, subject: str = "") -> bool:
    """Whether a product is fresh, or so nearly that a request can wait for it."""
    lag = build_status(collection, kind, subject).characters
    return not lag or (lag <= ALLOWANCES[kind] and not awaits_download(collection, kind))

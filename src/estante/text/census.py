"""Which of a collection's documents are not in its main language: found once for each text, and kept."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import nullcontext, suppress
from itertools import islice

from estante.collection import Collection
from estante.errors import BusyError

#: The documents of each language that a message names.
EXAMPLES = 5
_SETTING = "languages"


class Census:
    """Brings itself up to date with the documents. `recognise` gives a text's language.

    One setting holds the counts of each shard that has other languages, and one for each such shard its
    keys, so that a command reads little however many there are.
    """

    def __init__(
        self, collection: Collection, main: str, version: str, recognise: Callable[[str], str]
    ) -> None:
        self._collection, self._database = collection, collection.database
        stored = self._database.setting(_SETTING, {})
        if stored.get("version") != (version := f"{version} {main}"):
            stored = {"version": version, "revision": 0, "shards": {}}
        #: The documents of each other language in each shard that has any.
        self.shards: dict[int, dict[str, int]] = {int(shard): own for shard, own in stored["shards"].items()}
        earlier = self.counts()
        changed = collection.documents.shards(stored["revision"])
        self._found = {shard.number: self._others(shard.number, main, recognise) for shard in changed}
        for shard, keys in self._found.items():
            self.shards[shard] = {code: len(own) for code, own in keys.items()}
        self.shards = {shard: own for shard, own in self.shards.items() if own}
        if changed:
            with suppress(BusyError):  # a long addition elsewhere must not stop a search
                self._save(version, max(shard.revision for shard in changed))
        #: The languages that have just gained documents.
        self.grown = list(self.counts() - earlier)

    def counts(self) -> Counter[str]:
        """The documents of each other language."""
        counts: Counter[str] = Counter()
        for own in self.shards.values():
            counts.update(own)
        return counts

    def keys(self, code: str) -> Iterator[int]:
        """The keys of the documents of one other language."""
        for shard in sorted(shard for shard, own in self.shards.items() if code in own):
            keys = self._found.get(shard) or self._database.setting(f"{_SETTING}/{shard}", {})
            yield from keys.get(code, ())

    def examples(self, code: str) -> list[str]:
        """The ids of its first documents."""
        keys = list(islice(self.keys(code), EXAMPLES))
        return list(self._collection.documents.ids_of(keys).values())

    def _save(self, version: str, revision: int) -> None:
        """A read-only collection has no transactions, and keeps these settings until it closes."""
        database = self._database
        with nullcontext() if database.read_only else database.transaction():
            for shard in self._found.keys() & self.shards:
                database.set(f"{_SETTING}/{shard}", self._found[shard])
            database.set(_SETTING, {"version": version, "revision": revision, "shards": self.shards})

    def _others(self, shard: int, main: str, recognise: Callable[[str], str]) -> dict[str, list[int]]:
        keys = defaultdict[str, list[int]](list)
        for key, text, _ in self._collection.documents.texts(shard):
            if (code := recognise(text)) != main:
                keys[code].append(key)
        return keys

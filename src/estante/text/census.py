"""Which of a collection's documents are not in its main language: found once for each text, and kept."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator

from estante.collection import Collection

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
        if changed := collection.documents.shards(stored["revision"]):
            found = {shard.number: self._others(shard.number, main, recognise) for shard in changed}
            with self._database.transaction():
                for shard, keys in found.items():
                    if self.shards.pop(shard, None) or keys:
                        self._database.set(f"{_SETTING}/{shard}", keys)
                    if keys:
                        self.shards[shard] = {code: len(own) for code, own in keys.items()}
                revision = max(shard.revision for shard in changed)
                self._database.set(
                    _SETTING, {"version": version, "revision": revision, "shards": self.shards}
                )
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
            yield from self._database.setting(f"{_SETTING}/{shard}", {}).get(code, ())

    def examples(self, code: str) -> list[str]:
        """The ids of its first documents."""
        keys = [key for key, _ in zip(self.keys(code), range(EXAMPLES), strict=False)]
        return list(self._collection.documents.ids_of(keys).values())

    def _others(self, shard: int, main: str, recognise: Callable[[str], str]) -> dict[str, list[int]]:
        keys = defaultdict[str, list[int]](list)
        for key, text, _ in self._collection.documents.texts(shard):
            if (code := recognise(text)) != main:
                keys[code].append(key)
        return keys

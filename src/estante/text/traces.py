"""What people's work quotes of documents that are about to be removed."""

from estante.collection import Collection
from estante.text.words import normalise


def only_in(collection: Collection, ids: set[str], writings: set[str]) -> set[str]:
    """The writings that occur in these documents and in no other."""
    documents, spelt = collection.documents, {writing: _plain(writing) for writing in writings}
    texts = (_plain(documents[id_].text) for id_ in ids if writings)
    found = {writing for text in texts for writing in writings if spelt[writing] in text}
    for shard in documents.shards():
        if not found:
            break
        others = "\n".join(_plain(x.text) for x in documents.in_shard(shard.number) if x.id not in ids)
        found = {writing for writing in found if spelt[writing] not in others}
    return found


def _plain(text: str) -> str:
    return " ".join(normalise(text).split())

"""What removing documents does to the study and the edits: a term that only they had is a trace of them."""

from collections.abc import Callable, Iterable

from estante.collection import Collection
from estante.progress import warn
from estante.text.words import normalise
from estante.thesaurus.edits.store import EditLog
from estante.thesaurus.judging.store import Judgements


def withdrawal(collection: Collection, ids: Iterable[str]) -> Callable[[], None]:
    """Read the texts now, and return the work for the removal's transaction. Verdicts and notes stay."""
    store = Judgements(collection.database)
    log = EditLog(collection.database)
    labels = only_in(collection, set(ids), store.labels() | log.quotations())

    def withdraw() -> None:
        if kept := store.withdraw_labels(labels):
            warn("thesaurus.judged-terms-stay", terms=kept)
        if kept := log.erase(labels):
            warn("editing.edited-terms-stay", terms=kept)

    return withdraw


def only_in(collection: Collection, ids: set[str], labels: set[str]) -> set[str]:
    """The labels and passages that are written in these documents and in no other."""
    documents, spelt = collection.documents, {label: _plain(label) for label in labels}
    texts = (_plain(documents[id_].text) for id_ in ids if labels)
    found = {label for text in texts for label in labels if spelt[label] in text}
    for shard in documents.shards():
        if not found:
            break
        others = "\n".join(_plain(x.text) for x in documents.in_shard(shard.number) if x.id not in ids)
        found = {label for label in found if spelt[label] not in others}
    return found


def _plain(text: str) -> str:
    return " ".join(normalise(text).split())

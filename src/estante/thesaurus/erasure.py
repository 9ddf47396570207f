"""What removing documents does to the study and the edits: a term that only they had is a trace of them."""

from collections.abc import Callable, Iterable

from estante.collection import Collection
from estante.progress import warn
from estante.text.traces import only_in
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

"""What becomes of an upload: each file is added, asked about, or listed as left out with the reason."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import date
from itertools import chain, count

from estante import Added, Collection, EstanteError, IdClashError, Skipped, build, last_addition, last_sorting
from estante.api.adding import add_batch
from estante.api.intake import count_labelled, earlier_prefix, file_prefix, note_prefixes, screen_file
from estante.api.messages import Message, track
from estante.api.table_groups import group_tables
from estante.api.upload_reading import Reading
from estante.web.jobs import StoppedError
from estante.web.uploads import Arrival, ClashQuestion, Upload, Uploads
from estante.web.wording import explained

#: About how many different tables one question shows.
GROUPS_A_QUESTION = 50


@dataclass(frozen=True, slots=True)
class Decision:
    """What to do about ids that belong to unrelated texts. By default, ask."""

    prefix: str = ""
    by_file: bool = False
    replace: bool = False


@dataclass(frozen=True, slots=True)
class Outcome:
    """What a job that added files has to tell, beyond the collection's own record."""

    unchanged: int
    #: The number of the addition that it made, if anything was new.
    number: int | None = None
    #: How many of that addition's documents were given a category, if the collection was sorted.
    labelled: int | None = None


class Intake:
    """One job's work on an upload."""

    def __init__(self, uploads: Uploads, collection: Collection) -> None:
        self._uploads, self._collection = uploads, collection

    def receive(self, arrival: Arrival) -> Outcome:
        """Put a question about the tables, and add the other files."""
        upload = arrival.upload
        with self._accounting_for(upload):
            self._collection.additions.leave_out(arrival.skipped)
            upload.tables, unreadable = group_tables([file for file in upload.files if file.is_table])
            self._collection.additions.leave_out(unreadable)
            asked = {
                x: n // GROUPS_A_QUESTION for n, table in enumerate(upload.tables) for x, _ in table.sheets
            }
            for question in sorted(set(asked.values())):
                self._uploads.ask(upload.of(file for file in upload.files if asked.get(file) == question))
            others = self._uploads.hold(upload.of(file for file in upload.files if not file.is_table))
            self._uploads.forget(upload.id, (x for x in upload.files if x.is_table and x not in asked))
        return self.add(others, Decision())

    def add(self, upload: Upload, decision: Decision) -> Outcome:
        """Add an upload whose columns are settled, and bring the index up to date."""
        collection, unchanged, changed = self._collection, 0, False
        while upload.files:
            with self._accounting_for(upload):
                added, upload = self._attempt(upload, decision)
            if added:
                unchanged, changed = (
                    unchanged + added.unchanged,
                    changed or bool(added.added or added.replaced),
                )
            # Replacing was agreed for the texts that were shown, never for this upload's own.
            decision = Decision(decision.prefix, decision.by_file)
        self._uploads.forget(upload.id)
        if not changed or (addition := last_addition(collection)) is None:
            return Outcome(unchanged)
        with suppress(EstanteError):  # the documents are in; a search will say what stands in its way
            build(collection, "index")
        return Outcome(
            unchanged, addition.number, count_labelled(collection) if last_sorting(collection) else None
        )

    def give_up(self, upload: Upload, reason: Message) -> None:
        """List an upload's files as left out."""
        try:
            self._collection.additions.leave_out([Skipped(file.name, reason) for file in upload.files])
            self._uploads.forget(upload.id, upload.files)
        finally:
            self._uploads.release(upload)

    def list_lost(self) -> None:
        """List as left out what a stopped server, a closed tab or a removal cut short."""
        for upload_id, note in self._uploads.lost().items():
            reason = Message("web.intake.erased" if note.asking else "web.intake.cut-off")
            stored = self._stored_since(note.after)
            missing = [file for file in _left_out(note.files, reason) if file.path not in stored]
            self._collection.additions.leave_out(missing)
            self._uploads.forget(upload_id)

    def _attempt(self, upload: Upload, decision: Decision) -> tuple[Added | None, Upload]:
        """One addition. It also gives the files that need another."""
        workers = self._collection.layers.runner.workers
        reading, rest = Reading(upload.files, upload.tables, decision.by_file, workers), Upload([])
        before = addition.number if (addition := last_addition(self._collection)) else 0
        self._uploads.hold(upload, before)

        def finish() -> None:
            with track("web.intake.storing"):  # the last moment at which Stop adds nothing
                fronts = map(file_prefix, reading.taken) if decision.by_file else [""]
                note_prefixes(self._collection, filter(None, (decision.prefix + each for each in fronts)))

        try:
            added = add_batch(
                self._collection,
                reading,
                sources=reading.taken,
                prefix=decision.prefix,
                replace=decision.replace,
                skipped=reading.skipped,
                finish=finish,
            )
        except IdClashError as error:
            upload.clash = self._question(error, decision, reading)
            self._uploads.ask(upload)
            return None, rest
        except Exception:
            stored = self._stored_since(before)
            self._uploads.discard(file for file in upload.files if file.name in stored)
            upload.files = [file for file in upload.files if file.name not in stored]
            raise
        if reading.repeated:
            again, (file, id_) = upload.of(reading.repeated), next(iter(reading.repeated.items()))
            again.repeated = file.name, id_
            self._uploads.ask(again)
        if reading.deferred:
            rest = self._uploads.hold(upload.of(reading.deferred))
            rest.follows = reading.taken
        self._uploads.forget(upload.id, set(upload.files) - {*reading.repeated, *reading.deferred})
        return added, rest

    @contextmanager
    def _accounting_for(self, upload: Upload) -> Iterator[None]:
        try:
            yield
        except StoppedError as error:
            self.give_up(upload, Message("web.intake.stopped"))
            raise StoppedError("web.intake.add-stopped") from error
        except Exception as error:
            self.give_up(upload, Message("web.intake.failed", problem=explained(error)))
            raise

    def _stored_since(self, number: int | None) -> set[str]:
        """The files of a later addition: a kill or a failure may come as its documents are being labelled."""
        last = last_addition(self._collection)
        return set(last.sources if last and number is not None and last.number > number else ())

    def _question(self, error: IdClashError, tried: Decision, reading: Reading) -> ClashQuestion:
        example, prefix = error.examples[0], error.prefix
        by_file = tried.by_file or any(file.is_table for file in reading.deferred)
        earlier = None if by_file else earlier_prefix(self._collection, example)
        if earlier:
            prefix = earlier
        elif by_file and not tried.by_file:
            prefix = ""
        elif len(reading.taken) > 1 or "/" in reading.taken[0]:
            # No one file's name tells these apart, and a browser does not say what folder held theirs.
            today, plain = date.today().isoformat(), example.id.removeprefix(tried.prefix)
            dated = chain([f"{today}/"], (f"{today}-{number}/" for number in count(2)))
            prefix = next(each for each in dated if each + plain not in self._collection.documents)
        texts, under = (example.id, example.old, example.new), (tried.prefix, tried.by_file)
        return ClashQuestion(error.count, error.answers, *texts, prefix, by_file, under, bool(earlier))


def _left_out(files: Iterable[tuple[str, int]], reason: Message) -> Iterator[Skipped]:
    for given, size in files:
        if (name := screen_file(given, size)) is not None:
            yield name if isinstance(name, Skipped) else Skipped(name, reason)

"""A collection's sorting: what it holds, and how it is stored and brought up to date."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from estante.categorize.findings import findings
from estante.categorize.learning.suspects import Suspect, stored_suspects
from estante.categorize.model import ShardPredictions
from estante.categorize.options import SortOptions
from estante.categorize.regrouping import regrouped
from estante.categorize.saving import load_sorter, save_sorter
from estante.categorize.sheet import write_labels
from estante.categorize.sorter import Sorter
from estante.collection import Collection, Shard
from estante.collection.label import Label
from estante.collection.products import BuildStatus, Product
from estante.errors import EstanteError
from estante.formats.text import StrPath
from estante.messages import Message

MODEL_FILE = "categorizer.model"


@dataclass(frozen=True)
class Sorting:
    """A collection's last sorting, with the answers and the edits of the scheme made since.

    Use it while the collection is open.
    """

    collection: Collection
    #: The sorter and its categories' ids, if it is at hand and need not be read from the collection.
    _fitted: tuple[Sorter, Sequence[int]] | None = field(default=None, repr=False, compare=False)

    @property
    def names(self) -> list[str]:
        """The paths of the categories that documents go to."""
        return self.collection.labels.names()

    @property
    def multi_label(self) -> bool:
        return bool(self._summary.get("multi_label"))

    @property
    def changed(self) -> int | None:
        """How many documents it moved from the category that they had; None for a first sorting."""
        return self._summary.get("changed")

    @property
    def outdated(self) -> bool:
        """Whether categories or their words have changed in a way that only a new sorting can follow."""
        summary, tree = self._summary, self.collection.labels.scheme.tree()
        if "scheme" not in summary:  # format 1 kept only the names
            return set(summary.get("categories", ())) != set(tree.leaves)
        return bool(summary["scheme"] != tree.digest)

    @property
    def sorter(self) -> Sorter:
        """The model that did the sorting, with today's names for its categories."""
        (sorter, ids), paths = self._stored, self.collection.labels.scheme.tree().paths
        return replace(sorter, model=regrouped(sorter.model, [paths.get(id_, "") for id_ in ids]))

    @cached_property
    def _stored(self) -> tuple[Sorter, Sequence[int]]:
        path = self.collection.derived(MODEL_FILE)
        if self._fitted is None and not path.is_file():
            raise EstanteError("categorize.model-erased")
        return self._fitted or (load_sorter(path), self._summary["categories"])

    @property
    def _summary(self) -> dict[str, Any]:
        return self.collection.labels.sorting or {}

    @property
    def options(self) -> SortOptions:
        """How it was made. Of a saved model's sorting, only what the model keeps is known."""
        if options := self._summary.get("options"):
            return SortOptions(**options)
        if self.collection.derived(MODEL_FILE).is_file():
            return SortOptions(self.sorter.method, self.sorter.allow_none, self.multi_label)
        return SortOptions(multi_label=self.multi_label)

    def examples(self) -> dict[str, str]:
        """The collection's examples that nobody has corrected since and whose category is still there."""
        answers, paths = self.collection.labels.answers, self.collection.labels.scheme.tree().paths
        corrected, given = answers.corrections(), answers.examples()
        held = {id_: paths[x[0]] for id_, x in given.items() if x and x[0] in paths and id_ not in corrected}
        keys = self.collection.documents.keys_of(held)
        return {id_: held[id_] for id_ in sorted(keys, key=keys.__getitem__)}

    def suspects(self) -> list[Suspect]:
        """The examples that look mislabelled, the most doubtful first. One that is answered goes."""
        return stored_suspects(self.collection)

    def __iter__(self) -> Iterator[Label]:
        """Every document's label, in the collection's order."""
        return iter(self.collection.labels)

    def counts(self) -> dict[str, int]:
        """The documents in each category, and under "" the sorted ones that have none."""
        return dict.fromkeys(self.names, 0) | self.collection.labels.statistics.counts()

    def blanks(self) -> dict[str, int]:
        """How many documents have no category, for each of the reasons that a `Label` gives."""
        return self.collection.labels.statistics.blanks()

    @property
    def findings(self) -> list[Message]:
        """What to know before trusting the labels: each is a sentence, with its `code` and `values`.

        They tell of documents that fit nothing or are in another language, and of categories that are empty
        or cannot be told apart.
        """
        return findings(self.collection, self.counts())

    def flagged(self) -> dict[str, list[str]]:
        """The ids of the documents with each of the flags that a `Label` may have."""
        labels = self.collection.labels
        return {flag: labels.flagged(flag) for flag in labels.statistics.flag_counts()}

    def keywords(self) -> dict[str, list[str]]:
        """The words learned for each category, the most telling first."""
        model = self.sorter.model
        return {name: list(words) for name, words in zip(model.names, model.keywords, strict=True)}

    def save(self, path: StrPath) -> None:
        """Keep the model, to classify new documents with."""
        save_sorter(self.sorter, path)

    def write(self, path: StrPath | None, *, own_sheet: bool = False) -> None:
        """Write the labels as .xlsx, .csv, .tsv or .jsonl; with None, print them as CSV.

        A workbook is the tables that the documents came from, with the categories added; with `own_sheet`,
        so is a CSV or TSV file.
        """
        write_labels(self.collection, path, self.multi_label, own_sheet)

    def write_report(self, path: StrPath) -> None:
        """Write one self-contained HTML page: findings, distribution, words and the least sure documents."""
        from estante.categorize.report import sorting_report

        sorting_report(self.collection, self.counts(), self.sorter.model).write_page(path)


def last_sorting(collection: Collection) -> Sorting | None:
    """The collection's sorting, if it has had one."""
    return None if collection.labels.sorting is None else Sorting(collection)


def required_sorting(collection: Collection) -> Sorting:
    """The last sorting, or an error that asks for one."""
    if (sorting := last_sorting(collection)) is None:
        raise EstanteError("categorize.not-sorted")
    return sorting


class SortingProduct(Product):
    """The labels and their model. Building labels the documents added since, by the same model."""

    def __init__(self, collection: Collection) -> None:
        super().__init__("sorting", collection.locks)
        self._collection, self._path = collection, collection.derived(MODEL_FILE)

    def status(self) -> BuildStatus:
        summary, documents = self._collection.labels.sorting, self._collection.documents
        if summary is None or not self._path.is_file():
            return BuildStatus(False, documents.shards())
        unchanged = summary.get("revision") == documents.revision
        return BuildStatus(True, [] if unchanged else self._lacking(None))

    def _update(self, status: BuildStatus) -> None:
        self.extend(*required_sorting(self._collection)._stored)

    def extend(self, sorter: Sorter, ids: Sequence[int]) -> None:
        """Label the documents that have none, under the caller's lock. `ids` are the model's categories."""
        labels, revision = self._collection.labels, self._collection.documents.revision
        if shards := self._lacking(None):
            for batch in _labelled(sorter, sorter.predict_shards(self._collection, shards)):
                labels.runs.insert(batch, dict(zip(sorter.model.names, ids, strict=True)))
        labels.runs.amend(revision=revision)

    def replace_model(self, sorter: Sorter, ids: Sequence[int]) -> None:
        """Keep a model in place of one that was erased, under the caller's lock. No label changes."""
        self._collection.labels.runs.amend(categories=list(ids), stamp=None, basis=None)
        self._collection.labels.runs.abandon()
        save_sorter(sorter, self._path)

    def record(
        self,
        sorter: Sorter,
        ids: Sequence[int],
        predicted: ShardPredictions | None = None,
        last_key: int | None = None,
        **summary: Any,
    ) -> Sorting:
        """Store the labels and the model, under the caller's lock. `ids` are the model's categories.

        Without `predicted`, the sorter works on the shards that it has not labelled before. Predictions hold
        for the texts up to `last_key`; later ones came while the model was being fitted.
        """
        collection = self._collection
        stamp = sorter.stamp(collection, ids)

        def batches() -> Iterator[list[tuple[int, Label]]]:
            shards = predicted or sorter.predict_shards(collection, self._lacking(stamp))
            for batch in _labelled(sorter, shards):
                yield [(key, label) for key, label in batch if last_key is None or key <= last_key]
            if (collection.labels.sorting or {}).get("stamp") != stamp:
                self._path.unlink(missing_ok=True)  # a kill must not leave the old model with the new labels

        summary |= {"categories": list(ids), "multi_label": sorter.multi_label, "stamp": stamp}
        by_name, guests = dict(zip(sorter.model.names, ids, strict=True)), ids if summary["borrowed"] else ()
        collection.labels.runs.store(batches(), summary, stamp, by_name, guests)
        save_sorter(sorter, self._path)
        self.extend(sorter, ids)
        return Sorting(collection, (sorter, ids))

    def _lacking(self, stamp: str | None) -> list[Shard]:
        numbers = self._collection.labels.runs.lacking(stamp)
        return [shard for shard in self._collection.documents.shards() if shard.number in numbers]


def _labelled(sorter: Sorter, shards: ShardPredictions) -> Iterator[list[tuple[int, Label]]]:
    for keys, predictions in shards:
        yield list(zip(keys, sorter.labels([""] * len(keys), predictions), strict=True))

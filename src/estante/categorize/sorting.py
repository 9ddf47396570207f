"""A collection's sorting: what it holds, and how it is stored and brought up to date."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from estante.categorize.model import ShardPredictions
from estante.categorize.options import SortOptions
from estante.categorize.saving import load_sorter, save_sorter
from estante.categorize.sheet import write_labels
from estante.categorize.sorter import Sorter
from estante.collection import Collection, Shard
from estante.collection.labels import Label
from estante.collection.products import BuildStatus, Product
from estante.errors import EstanteError
from estante.formats.text import StrPath

MODEL_FILE = "categorizer.model"


@dataclass(frozen=True)
class Sorting:
    """A collection's last sorting, with the corrections made since. Use it while the collection is open."""

    collection: Collection
    #: The categories' names, as typed.
    names: Sequence[str]
    multi_label: bool
    #: The sorter, if it is at hand and need not be read from the collection.
    _sorter: Sorter | None = field(default=None, repr=False, compare=False)

    @cached_property
    def sorter(self) -> Sorter:
        """The model that did the sorting."""
        path = self.collection.derived(MODEL_FILE)
        if self._sorter is None and not path.is_file():
            raise EstanteError("categorize.model-erased")
        return self._sorter or load_sorter(path)

    @property
    def options(self) -> SortOptions:
        """How it was made. Of a saved model's sorting, only what the model keeps is known."""
        if options := (self.collection.labels.sorting or {}).get("options"):
            return SortOptions(**options)
        if self.collection.derived(MODEL_FILE).is_file():
            return SortOptions(self.sorter.method, self.sorter.allow_none, self.multi_label)
        return SortOptions(multi_label=self.multi_label)

    def examples(self) -> dict[str, str]:
        """The examples that it was given and that nobody has corrected since: they have no runner-up."""
        return {x.id: x.category for x in self if x.category and x.runner_up is None and not x.corrected}

    def __iter__(self) -> Iterator[Label]:
        """Every document's label, in the collection's order."""
        return iter(self.collection.labels)

    def counts(self) -> dict[str, int]:
        """The documents in each category, and under "" those that have none."""
        counts = self.collection.labels.counts()
        return dict.fromkeys(self.names, 0) | {name: count for name, count in counts.items() if count}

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
        """Write one self-contained HTML page: the distribution, the words and the least sure documents."""
        from estante.categorize.report import sorting_report

        sorting_report(self.collection, self.counts(), self.sorter.model).write_page(path)


def last_sorting(collection: Collection) -> Sorting | None:
    """The collection's sorting, if it has had one."""
    summary = collection.labels.sorting
    return None if summary is None else Sorting(collection, summary["names"], summary["multi_label"])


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
        return BuildStatus(True, [] if unchanged else self._lacking(summary.get("stamp", "")))

    def _update(self, status: BuildStatus) -> None:
        last = required_sorting(self._collection)
        given = last.examples()
        keys = self._collection.documents.keys_of(given)
        examples = {key: last.names.index(given[id_]) for id_, key in keys.items()}
        self.record(last.sorter, examples, last.options)

    def record(
        self,
        sorter: Sorter,
        examples: Mapping[int, int],
        options: SortOptions | None = None,
        predicted: ShardPredictions | None = None,
    ) -> Sorting:
        """Store the labels and the model, under the caller's lock. An example keeps its category.

        Corrections are not among `examples`: they lie over the labels, so that they can be undone.
        Without `predicted`, the sorter works on the shards that it has not labelled before.
        """
        collection, names = self._collection, list(sorter.model.names)
        stamp, revision = sorter.stamp(collection, examples), collection.documents.revision

        def batches() -> Iterator[list[tuple[int, Label]]]:
            for keys, predictions in predicted or sorter.predict_shards(collection, self._lacking(stamp)):
                labels = zip(keys, sorter.labels([""] * len(keys), predictions), strict=True)
                yield [(key, x.as_given(names[examples[key]]) if key in examples else x) for key, x in labels]
            if (collection.labels.sorting or {}).get("stamp") != stamp:
                self._path.unlink(missing_ok=True)  # a kill must not leave the old model with the new labels

        summary = {
            "names": names,
            "multi_label": sorter.multi_label,
            "options": options and options.portable(),
        }
        collection.labels.store(batches(), summary | {"stamp": stamp, "revision": revision}, stamp)
        save_sorter(sorter, self._path)
        return Sorting(collection, names, sorter.multi_label, sorter)

    def _lacking(self, stamp: str) -> list[Shard]:
        numbers = self._collection.labels.lacking(stamp)
        return [shard for shard in self._collection.documents.shards() if shard.number in numbers]

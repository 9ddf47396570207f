"""Running a sorter over a collection, and what came of it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from os import PathLike

from estante.categorize.model import Predictions
from estante.categorize.options import SortOptions
from estante.categorize.report import write_report
from estante.categorize.saving import load_sorter, save_sorter
from estante.categorize.sheet import write_labels
from estante.categorize.sorter import Sorter
from estante.collection import Collection
from estante.collection.labels import Label
from estante.errors import EstanteError

MODEL_FILE = "categorizer.model"


@dataclass(frozen=True)
class Sorting:
    """A collection's last sorting, with the corrections made since. Use it while the collection is open."""

    collection: Collection
    #: The categories' names, as typed.
    names: Sequence[str]
    multi_label: bool

    @cached_property
    def sorter(self) -> Sorter:
        """The model that did the sorting."""
        path = self.collection.derived(MODEL_FILE)
        if not path.is_file():
            raise EstanteError("The sorting's model was erased with the removed documents. Sort again.")
        return load_sorter(path)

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
        return {
            label.id: label.category
            for label in self
            if label.category and label.runner_up is None and not label.corrected
        }

    def __iter__(self) -> Iterator[Label]:
        """Every document's label, in the collection's order."""
        return iter(self.collection.labels)

    def counts(self) -> dict[str, int]:
        """The documents in each category, and under "" those that have none."""
        return dict.fromkeys(self.names, 0) | {
            name: n for name, n in self.collection.labels.counts().items() if n
        }

    def keywords(self) -> dict[str, list[str]]:
        """The words learned for each category, the most telling first."""
        model = self.sorter.model
        return {name: list(words) for name, words in zip(model.names, model.keywords, strict=True)}

    def save(self, path: str | PathLike[str]) -> None:
        """Keep the model, to classify new documents with."""
        save_sorter(self.sorter, path)

    def write(self, path: str | PathLike[str] | None) -> None:
        """Write the labels as .xlsx, .csv, .tsv or .jsonl; with None, print them as CSV."""
        write_labels(self.collection, path, self.multi_label)

    def write_report(self, path: str | PathLike[str]) -> None:
        """Write one self-contained HTML page: the distribution, the words and the least sure documents."""
        write_report(self.collection, self.counts(), self.sorter.model, path)


def last_sorting(collection: Collection) -> Sorting | None:
    """The collection's sorting, if it has had one."""
    summary = collection.labels.sorting
    return None if summary is None else Sorting(collection, summary["names"], summary["multi_label"])


def record(
    collection: Collection,
    sorter: Sorter,
    judged: Iterable[tuple[Sequence[int], Predictions]] | None,
    examples: Mapping[int, int],
    options: SortOptions | None = None,
) -> Sorting:
    """Store the labels and the model. An example keeps the category that it was given.

    Corrections are not among `examples`: they lie over the labels, so that they can be undone.
    Without `judged`, the sorter judges the shards that it has not labelled before.
    """
    names, stamp = list(sorter.model.names), sorter.stamp(collection, examples)
    if judged is None:
        lacking = collection.labels.lacking(stamp)
        shards = [shard for shard in collection.documents.shards() if shard.number in lacking]
        judged = sorter.judge_collection(collection, shards)

    def batches() -> Iterator[list[tuple[int, Label]]]:
        for keys, verdicts in judged:
            labels = zip(keys, sorter.labels([""] * len(keys), verdicts), strict=True)
            yield [
                (key, label.as_given(names[examples[key]]) if key in examples else label)
                for key, label in labels
            ]

    summary = {"names": names, "multi_label": sorter.multi_label, "options": options and options.portable()}
    collection.labels.store(batches(), summary, stamp)
    save_sorter(sorter, collection.derived(MODEL_FILE))
    return Sorting(collection, names, sorter.multi_label)

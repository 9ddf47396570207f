"""Running a sorter over a collection, and what came of it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any

from estante.categorize.model import Verdicts
from estante.categorize.options import SortOptions
from estante.categorize.saving import load_sorter, save_sorter
from estante.categorize.sorter import Sorter
from estante.collection import Collection
from estante.collection.labels import Label
from estante.errors import EstanteError

MODEL_FILE = "categorizer.model"
EXCERPT_CHARACTERS = 300
_COLUMNS = ("id", "category", "confidence", "runner_up", "runner_up_confidence", "words")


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
        from estante.formats.table_writers import write_table

        documents = self.collection.documents
        excerpts = path is not None and Path(path).suffix.lower() == ".xlsx"
        own = [*_COLUMNS, *["categories"] * self.multi_label, *["excerpt"] * excerpts]
        keys = documents.metadata_keys()

        def rows() -> Iterator[list[Any]]:
            for shard in documents.shards():
                stored = documents.in_shard(shard.number)
                labels = self.collection.labels.of([document.id for document in stored])
                for document in stored:
                    label = labels[document.id]
                    row: list[Any] = [
                        label.id,
                        label.category,
                        label.confidence,
                        label.runner_up,
                        label.runner_up_confidence,
                        ", ".join(label.words),
                    ]
                    if self.multi_label:
                        row.append("; ".join(filter(None, [label.category, *label.also])))
                    if excerpts:
                        row.append(excerpt(document.text))
                    yield row + [document.metadata.get(key) for key in keys]

        write_table(path, own + [_apart(key, own) for key in keys], rows())

    def write_report(self, path: str | PathLike[str]) -> None:
        """Write one self-contained HTML page: the distribution, the words and the least sure documents."""
        from estante.categorize.report import write_report

        write_report(self, path)


def last_sorting(collection: Collection) -> Sorting | None:
    """The collection's sorting, if it has had one."""
    summary = collection.labels.sorting
    return None if summary is None else Sorting(collection, summary["names"], summary["multi_label"])


def record(
    collection: Collection,
    sorter: Sorter,
    judged: Iterable[tuple[Sequence[int], Verdicts]],
    examples: Mapping[int, int],
    options: SortOptions | None = None,
) -> Sorting:
    """Store the labels and the model. An example keeps the category that it was given.

    Corrections are not among `examples`: they lie over the labels, so that they can be undone.
    """
    names = list(sorter.model.names)

    def batches() -> Iterator[list[tuple[int, Label]]]:
        for keys, verdicts in judged:
            labels = zip(keys, sorter.labels([""] * len(keys), verdicts), strict=True)
            yield [
                (key, label.as_given(names[examples[key]]) if key in examples else label)
                for key, label in labels
            ]

    summary = {"names": names, "multi_label": sorter.multi_label, "options": options and options.portable()}
    collection.labels.store(batches(), summary)
    save_sorter(sorter, collection.derived(MODEL_FILE))
    return Sorting(collection, names, sorter.multi_label)


def excerpt(text: str) -> str:
    """A text's opening, on one line."""
    line = " ".join(text[: 4 * EXCERPT_CHARACTERS].split())
    return line if len(line) <= EXCERPT_CHARACTERS else line[:EXCERPT_CHARACTERS].rsplit(" ", 1)[0] + "…"


def _apart(key: str, own: Sequence[str]) -> str:
    """A name for a column of the source that no reader will take for one of Estante's."""
    from estante.formats.labels import is_label_column

    return f"source {key}" if key.lower() in own or is_label_column(key) else key

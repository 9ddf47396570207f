"""Categories, answers and labels on their way through an export."""

import csv
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from itertools import chain, islice
from operator import attrgetter, itemgetter
from pathlib import Path
from typing import Any, cast

from estante.collection import Collection
from estante.collection.answers import AnswerRows, OutsideExample, text_digest
from estante.collection.categories import CategoryTree
from estante.collection.exports import ExportPart, Manifest
from estante.collection.label import Label
from estante.errors import EstanteError
from estante.formats.delimited import unguard
from estante.formats.text import open_text
from estante.progress import warn

_OPTIONS = ("method", "allow_none", "multi_label", "keywords", "text_mode", "classifier")
_COLUMNS = ("id", "category", "confidence", "runner_up", "runner_up_confidence", "words")
_BATCH = 5_000


def _dump(collection: Collection) -> Manifest:
    labels = collection.labels
    summary = labels.sorting
    sorting = summary and {
        "multi_label": summary.get("multi_label"),
        "options": _portable(summary.get("options")),
        "overruled": [attrgetter(*_COLUMNS, "also")(label) for label in labels.overruled()],
        "flags": {id_: flag for flag in labels.statistics.flag_counts() for id_ in labels.flagged(flag)},
    }
    answers = {
        "answers": labels.answers.rows(),
        "outside_examples": [x[:-1] for x in labels.answers.outside()],
    }
    return {"categories": labels.scheme.rows(), **answers, "sorting": sorting}


def _portable(options: Mapping[str, Any] | None) -> dict[str, Any] | None:
    """A sorting's options, but for those that may name a file of one computer."""
    return None if options is None else {name: options[name] for name in _OPTIONS if name in options}


def _restore(collection: Collection, manifest: Manifest, ids: Mapping[str, str]) -> None:
    """The collection's own scheme, answers and sorting stay."""
    labels, scheme = collection.labels, collection.labels.scheme
    theirs, answers = _contents(manifest)
    adopted = bool(theirs.listed) and not scheme.listed()
    if adopted:
        own = scheme.tree()
        listed = list(theirs.listed.values())
        scheme.write(listed, [_own_id(each.id or 0, theirs, own, manifest) for each in listed])
    here = category_ids(collection, manifest, theirs)
    landed = {
        table: [[ids[x], [here[y] for y in answer], time] for x, answer, time in rows if ids.get(x)]
        for table, rows in answers.items()
    }
    labels.answers.attach(landed)
    outside = (
        OutsideExample(text, tuple(here[x] for x in answer), *place)
        for text, answer, *place in _outside(manifest)
    )
    labels.answers.add_outside(outside, overrule=False)
    labels.answers.adopt_outside(after=0)
    if adopted and labels.sorting is None and manifest["labels"]:
        _restore_labels(collection, manifest, ids.get, {name: here[x] for x, name in theirs.names.items()})


def category_ids(
    collection: Collection, manifest: Manifest, theirs: CategoryTree | None = None
) -> dict[int, int]:
    """The id here of each of an export's categories. Those that it lacks stay outside the scheme."""
    scheme, theirs = collection.labels.scheme, theirs or _contents(manifest)[0]
    own, here = scheme.tree(), {}
    for id_, category in theirs.categories.items():
        known = _own_id(id_, theirs, own, manifest)
        here[id_] = known if known and own.find(known) else scheme.keep(category, known)
    return here | {old: here[new] for old, new in theirs.merged.items()}


def _own_id(id_: int, theirs: CategoryTree, own: CategoryTree, manifest: Manifest) -> int | None:
    """The collection's category of the same identity or else path; or the id under which to store it."""
    lasting = id_ if manifest["format"] > 1 else None
    if lasting and own.find(lasting):
        return own.heir(lasting)
    namesake = own.find(theirs.names[id_])
    return namesake.id if namesake and theirs.find(namesake.id or 0) is None else lasting


def _restore_labels(
    collection: Collection, manifest: Manifest, id_here: Callable[[str], str | None], ids: Mapping[str, int]
) -> None:
    """The labels come without their model, which is learned again when a new document needs it."""
    labels, keys = collection.labels, dict(collection.documents.ids())
    used, seen = set[str | None](), {"multi_label": False, "allow_none": False}

    def keyed() -> Iterator[tuple[int, Label]]:
        overruled = (
            (Label(id_, first, high, second, low, tuple(words), tuple(also)), False)
            for id_, first, high, second, low, words, also in summary.get("overruled", ())
        )
        for label, listed in chain(overruled, _labels(manifest)):
            seen["multi_label"] |= listed
            seen["allow_none"] |= label.category is None and label.runner_up is not None
            if (key := keys.get(id_ := id_here(label.id) or "")) is None:
                continue
            if label.confidence is None and re.search(r"\w", collection.documents[id_].text):
                continue  # it had no label
            if label.runner_up or label.confidence != 1 or id_ not in answered:  # else an answer hides it
                used.add(label.category)
                yield key, replace(label, flag=flags[label.id]) if label.id in flags else label

    answered, summary = labels.answers.latest(), manifest.get("sorting") or {}
    flags, rows = summary.get("flags", {}), keyed()
    labels.runs.store(iter(lambda: list(islice(rows, _BATCH)), []), {}, ids=ids)
    tree = labels.scheme.tree()
    labels.scheme.host(ids.get(name) or labels.scheme.id_for(name) for name in used if name)
    options = summary.get("options", seen if manifest["format"] == 1 else None)
    labels.runs.amend(
        categories=list(tree.leaves),
        scheme=tree.digest,
        multi_label=bool(summary.get("multi_label", seen["multi_label"])),
        options=_portable(options),
    )


def _labels(manifest: Manifest) -> Iterator[tuple[Label, bool]]:
    """Each label of the export, and whether it lists the further categories.

    Labels can be made again, so a file that was deleted, or saved by a spreadsheet, does not stop an import.
    """
    try:
        yield from _read_labels(manifest["labels"]) if manifest["labels"] else ()
    except (EstanteError, OSError, ValueError, IndexError, csv.Error):
        warn("categories.labels-unread", path=manifest["labels"])
        cast(dict[str, Any], manifest)["labels"] = None


def _read_labels(path: Path) -> Iterator[tuple[Label, bool]]:
    with open_text(path) as stream:
        rows = csv.reader(stream)
        header = next(rows, [])
        cells, further = itemgetter(*map(header.index, _COLUMNS)), "categories" in header
        for row in rows:
            id_, first, high, second, low, words = cells(row)
            first, also = unguard(first), unguard(row[header.index("categories")]) if further else ""
            also = also if first and (also == first or also.startswith(f"{first}; ")) else ""
            ranked = first or None, _number(high), unguard(second) or None, _number(low)
            lists = _split(unguard(words), ", "), _split(also.removeprefix(first).removeprefix("; "), "; ")
            yield Label(unguard(id_), *ranked, *lists), bool(also)


def _number(cell: str) -> float | None:
    return float(cell) if cell else None


def _split(cell: str, separator: str) -> tuple[str, ...]:
    return tuple(cell.split(separator)) if cell else ()


def _contents(manifest: Manifest) -> tuple[CategoryTree, AnswerRows]:
    """An export's categories and answers. Format 1 shows an example only as a label with no runner-up."""
    if manifest["format"] > 1:
        return CategoryTree(manifest["categories"]), manifest["answers"]
    corrected = {row["id"]: row["category"] for row in manifest["corrections"]}
    labels = [label for label, _ in _labels(manifest) if label.category and label.id not in corrected]
    examples = {x.id: x.category for x in labels if x.confidence == 1 and x.runner_up is None}
    typed = {each["name"]: each["words"] for each in manifest["settings"].get("categories", [])}
    typed = typed or dict.fromkeys((label.category for label in labels), ())
    rows: list[dict[str, Any]] = []
    blank = dict.fromkeys(["parent", "code", "merged_into", "guest"]) | {"definition": "", "exclusions": ""}
    for id_, name in enumerate(
        filter(None, dict.fromkeys([*typed, *corrected.values(), *examples.values()])), 1
    ):
        position = id_ if name in typed else None
        rows.append(blank | {"id": id_, "name": name, "words": typed.get(name, ()), "position": position})
    tree = CategoryTree(rows)

    def answers(given: Mapping[str, str | None]) -> list[list[Any]]:
        found = {id_: tree.find(name or "") for id_, name in given.items()}
        return [[id_, [category.id] if category else [], None] for id_, category in found.items()]

    return tree, {"corrections": answers(corrected), "examples": answers(examples)}


def _outside(manifest: Manifest) -> list[list[Any]]:
    return list(manifest.get("outside_examples", ()))


def _lacking(collection: Collection, manifest: Manifest) -> int:
    """The export's answers that the collection was never given, or has taken back."""
    (theirs, answers), own = _contents(manifest), collection.labels.scheme.tree()
    held = collection.labels.answers.rows()
    given = {(id_, *map(own.heir, answer)) for rows in held.values() for id_, answer, _ in rows}
    latest = {id_: answer for table in ("examples", "corrections") for id_, answer, _ in answers[table]}
    here = {id_: _own_id(id_, theirs, own, manifest) for id_ in theirs.categories}
    texts = {text_digest(example.text) for example in collection.labels.answers.outside()}
    outside = sum(text_digest(text) not in texts for text, *_ in _outside(manifest))
    return outside + sum(
        (id_, *(here[theirs.heir(x)] for x in answer)) not in given for id_, answer in latest.items()
    )


PART = ExportPart(_dump, _restore, _lacking)

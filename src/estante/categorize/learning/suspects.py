"""The examples that look mislabelled: the other examples all but rule out their category."""

import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from estante.collection import Collection
from estante.formats.output import text_output
from estante.text.excerpts import excerpt

FILE = "suspects.json"
#: An example is doubted if its category is less than this share as likely as the average other category,
#: and as the likeliest one.
MEAN_RATIO, BEST_RATIO = 0.2, 0.1


@dataclass(frozen=True, slots=True)
class Suspect:
    """An example that looks mislabelled. It is kept as given, and still teaches."""

    #: Its document; None for an example from outside the collection, which has a `source` and a `line`.
    id: str | None
    excerpt: str
    given: str
    #: The category that the other examples point to, and how likely they make it.
    suggested: str
    confidence: float
    source: str | None = None
    #: Its row, as a spreadsheet numbers it.
    line: int | None = None
    #: Names an outside example to `correct_example`.
    number: int | None = None


class Doubted(NamedTuple):
    """A suspect, with its categories as places in the model or as ids."""

    #: Its document's key, or minus an outside example's number.
    key: int
    given: int
    suggested: int
    confidence: float


def doubted(
    answers: Sequence[tuple[int, Sequence[int]]], left_out: np.ndarray, categories: int
) -> list[Doubted]:
    """The most doubtful first, from each one's key and answer and its (answers, classes) probabilities."""
    found = []
    for (key, answer), probabilities in zip(answers, left_out[:, :categories], strict=True):
        own, best = float(probabilities[list(answer)].sum()), int(probabilities.argmax())
        if answer and own < min(MEAN_RATIO * (1 - own) / (categories - 1), BEST_RATIO * probabilities[best]):
            found.append(
                (
                    own / probabilities[best],
                    Doubted(key, answer[0], best, round(float(probabilities[best]), 3)),
                )
            )
    return [each for _, each in sorted(found)]


def keep_suspects(collection: Collection, found: Sequence[Doubted], ids: Sequence[int]) -> None:
    """Store them with the sorting that holds, whose model has the categories of these `ids`."""
    rows = [each._replace(given=ids[each.given], suggested=ids[each.suggested]) for each in found]
    if not rows:
        collection.derived(FILE).unlink(missing_ok=True)
        return
    with text_output(collection.derived(FILE)) as stream:
        json.dump({"stamp": (collection.labels.sorting or {}).get("stamp"), "rows": rows}, stream)


def stored_suspects(collection: Collection) -> list[Suspect]:
    """Those of the last sorting, but for the ones that a person has since corrected or confirmed."""
    labels, rows, suspects = collection.labels, list[list[Any]](), []
    with suppress(OSError, ValueError):
        stored = json.loads(collection.derived(FILE, to_write=False).read_bytes())
        rows = stored["rows"] if stored["stamp"] == (labels.sorting or {}).get("stamp") else []
    if not rows:
        return []
    paths, corrected = labels.scheme.tree().paths, labels.answers.corrections()
    outside = {-each.number: each for each in labels.answers.outside() if not each.checked}
    documents = {each.key: each for each in collection.documents.by_keys(row[0] for row in rows)}
    for key, given, suggested, confidence in rows:
        if given not in paths or paths.get(suggested, paths[given]) == paths[given]:
            continue
        verdict = paths[given], paths[suggested], confidence
        if example := outside.get(key):
            suspects.append(
                Suspect(None, excerpt(example.text), *verdict, example.source, example.line, -key)
            )
        elif (document := documents.get(key)) and document.id not in corrected:
            suspects.append(Suspect(document.id, excerpt(document.text), *verdict))
    return suspects

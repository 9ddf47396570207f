"""The review queue, whose order holds still between one sorting and the next."""

import json
from contextlib import suppress

from estante.collection import Collection
from estante.collection.label import Label
from estante.errors import EstanteError
from estante.formats.output import text_output

FILE = "queue.json"


def queued(collection: Collection, category: int | str | None, count: int) -> list[Label]:
    """The head of the queue: stranded answers, then the `teaching_order`, then the least sure of the rest."""
    labels, order = collection.labels, _kept_order(collection, category)
    answered, ordered = labels.answers.latest(), set(order)
    waiting = [id_ for id_ in order if id_ not in answered][:count]
    rest, found = labels.least_sure(count + len(order) * (len(waiting) < count), category), labels.of(waiting)
    stranded = [label for label in rest if label.id in answered]
    rest = [label for label in rest if label.id not in answered and label.id not in ordered]
    return [*stranded, *(found[id_] for id_ in waiting if id_ in found), *rest][:count]


def _kept_order(collection: Collection, category: int | str | None) -> list[str]:
    """Worked out once for each sorting, so that it holds still while someone answers."""
    if (summary := collection.labels.sorting) is None:
        return []
    stamp = [summary["run"], summary.get("stamp"), collection.documents.revision, summary.get("revision")]
    stamp.append(collection.labels.scheme.tree().digest)
    orders, name = dict[str, list[str]](), repr(category)
    with suppress(OSError, ValueError, KeyError):
        stored = json.loads(collection.derived(FILE).read_bytes())
        orders = stored["orders"] if stored["stamp"] == stamp else {}
    if name not in orders:
        from estante.categorize.learning.selection import teaching_order

        orders[name] = teaching_order(collection, category)
        with suppress(EstanteError), text_output(collection.derived(FILE)) as stream:
            json.dump({"stamp": stamp, "orders": orders}, stream)
    return orders[name]

"""The answers that the sorting has yet to learn from."""

from estante.collection import Collection


def unlearned_answers(collection: Collection) -> int:
    """How many corrections were made or taken back since the last sorting began."""
    return collection.labels.answers.since((collection.labels.sorting or {}).get("answers", (0, 0)))


def learns_unasked(collection: Collection) -> bool:
    """Not by a slow method, nor in place of a saved model, whose sorting has no options."""
    options = (collection.labels.sorting or {}).get("options")
    return bool(options) and options.get("method", "default") == "default" and not collection.read_only

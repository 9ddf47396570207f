"""Giving documents their category as they arrive. Nothing heavy is imported unless there is work."""

from estante.collection import Collection
from estante.errors import EstanteError
from estante.progress import warn


def label_new_documents(collection: Collection) -> int:
    """Give the documents that came since the last sorting their categories, and return how many got one.

    It never fails: if that would take a download or a long parse, or cannot be done, a warning says so.
    """
    labels = collection.labels
    if (summary := labels.sorting) is None or summary.get("revision") == collection.documents.revision:
        return 0
    # An answered document needs a label too, for when it is undone, but is no reason to learn a model.
    if not (waiting := labels.unsorted()) and not (summary.get("stamp") and labels.runs.lacking()):
        return 0
    from estante.api.categorize import catch_up

    try:
        catch_up(collection, quickly=True)
    except (EstanteError, OSError) as error:
        if waiting:
            warn("categories.left-unsorted", n=waiting, cause=error)
    return waiting - labels.unsorted()

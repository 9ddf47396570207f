"""Which documents a category leaves to be searched."""

from estante.collection import Collection
from estante.errors import EstanteError, UnknownNameError

#: Stands for the documents that are in no category.
NO_CATEGORY = "(none)"
_NAMED = 50


def in_category(collection: Collection, name: str) -> set[int]:
    """The keys of the documents in or under a category, as answered. Case and accents may differ.

    `name` is its path, or else a code or the end of a path that only it has.
    """
    labels, tree = collection.labels, collection.labels.scheme.tree()
    known = tree.listed | tree.in_force
    if not known:
        raise EstanteError("collection.no-categories", path=collection.path)
    if name == NO_CATEGORY and not tree.fitting(name):
        tops = [id_ for id_, category in known.items() if id_ not in tree.listed or not category.parents]
        return {key for _, key in collection.documents.ids()}.difference(*map(labels.keys_in, tops))
    if len(found := tree.fitting(name)) != 1:
        raise UnknownNameError("unknown.category", name, [tree.names[id_] for id_ in found or known][:_NAMED])
    return labels.keys_in(found[0])

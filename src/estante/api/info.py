"""What a collection holds."""

from estante.collection import Collection
from estante.collection.info import CollectionInfo as CollectionInfo
from estante.collection.info import LayerInfo as LayerInfo
from estante.collection.info import describe
from estante.thesaurus.judging.store import Judgements


def describe_collection(collection: Collection) -> CollectionInfo:
    """Count what a collection holds, building nothing."""
    return describe(collection, Judgements(collection.database).count())

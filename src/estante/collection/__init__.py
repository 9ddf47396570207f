"""The on-disk store of documents and of all that is derived from them."""

from estante.collection.documents import Changes, Shard, StoredDocument
from estante.collection.layers import Batch, Layer
from estante.collection.runner import Runner
from estante.collection.store import Collection

__all__ = ["Batch", "Changes", "Collection", "Layer", "Runner", "Shard", "StoredDocument"]

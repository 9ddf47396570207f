"""What the page needs to show a document's chains and tree."""

from estante.api.discourse import stored_discourse
from estante.collection import Collection
from estante.collection.products import Product
from estante.discourse.view import view_markup as view_markup
from estante.discourse.view import view_script as view_script
from estante.discourse.view import view_style as view_style
from estante.discourse.writers import svg

DIAGRAM_SENTENCES = svg.SENTENCES


def document_links(collection: Collection, document_id: str, rules: str) -> Product:
    """The stored links and tree of one document's shard, by these `rules`."""
    shard = collection.documents.shard(collection.documents[document_id].shard)
    return collection.layers.product(stored_discourse(collection, rules), [shard])

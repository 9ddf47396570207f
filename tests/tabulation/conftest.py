import pytest

import estante
from estante import Document, Label

SCHEME = ["Saúde > Hospitais", "Saúde > Vacinas", "Obras"]


@pytest.fixture
def shelve(tmp_path):
    """Make a sorted collection, at `tmp_path / "shelf"`, from each document's categories and metadata."""
    opened = []

    def make(rows, scheme=SCHEME):
        opened.append(collection := estante.open_collection(tmp_path / "shelf", create=True, language="pt"))
        collection.documents.add(Document(f"d{n}", f"Pedido número {n}", x) for n, (_, x) in enumerate(rows))
        levels = (path.split(" > ") for path in scheme)
        estante.save_categories(collection, [estante.Category(x[-1], parents=tuple(x[:-1])) for x in levels])
        given = [names.split(";") for names, _ in rows]
        labels = [(n, Label("", x[0] or None, 0.9, also=tuple(x[1:]))) for n, x in enumerate(given, 1)]
        several, digest = any(x[1:] for x in given), collection.labels.scheme.tree().digest
        summary = {"multi_label": several, "options": {"method": "default"}, "scheme": digest}
        collection.labels.runs.store([labels], summary)
        return collection

    yield make
    for collection in opened:
        collection.close()

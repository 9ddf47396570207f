"""Files of `id,category`: gold labels, examples, and Estante's own labels files."""

from estante.errors import InputError
from estante.formats.grid import recognised
from estante.formats.tables import read_rows
from estante.formats.text import StrPath, typed_key

ID_NAMES = ("id", "identificador", "identifier", "doc id", "document id", "id do documento", "código")
FILE_NAMES = ("arquivo", "ficheiro", "file", "filename", "nome do arquivo", "nome do ficheiro")
CATEGORY_NAMES = ("category", "categoria", "label", "rótulo", "etiqueta", "class", "classe", "tema", "topic")

_COLUMNS = {
    "id": (*ID_NAMES, *FILE_NAMES, "documento", "document", "doc"),
    "category": (*CATEGORY_NAMES, "gold"),
}


def is_label_column(name: str) -> bool:
    """Whether `read_labels` could take a column of this name for the id or the category."""
    return bool(recognised([name], _COLUMNS.values()))


def read_labels(path: StrPath) -> dict[str, str]:
    """The category of each id, in the file's order; "" where the cell is empty."""
    first: dict[str, tuple[str, int]] = {}
    for row in read_rows(path, _COLUMNS):
        id_, category = row["id"], row["category"]
        if category and not id_:
            raise InputError(row.source, "formats.label-without-id", row.line, category=category)
        earlier, line = first.setdefault(id_, (category, row.line))
        if earlier != category and typed_key(earlier) != typed_key(category):
            clash = {"id": id_, "category": category, "earlier": earlier, "first": line}
            raise InputError(row.source, "formats.two-labels", row.line, **clash)
    return {id_: category for id_, (category, _) in first.items() if id_}

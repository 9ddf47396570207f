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
    labels: dict[str, str] = {}
    lines: dict[str, int] = {}
    for row in read_rows(path, _COLUMNS):
        id_, category = row["id"], row["category"]
        if not id_:
            if category:
                raise InputError(row.source, f"the category {category!r} has no id. Fill it in.", row.line)
        elif id_ not in labels:
            labels[id_], lines[id_] = category, row.line
        elif typed_key(labels[id_]) != typed_key(category):
            raise InputError(
                row.source,
                f"the id {id_!r} is labelled {category!r} here and {labels[id_]!r} on line {lines[id_]}. "
                "Keep one of the two rows.",
                row.line,
            )
    return labels

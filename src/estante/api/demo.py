"""The bundled collection: short Portuguese texts, model-written and model-labelled."""

import json
from os import PathLike
from pathlib import Path

from estante.collection import Collection
from estante.errors import EstanteError
from estante.formats.document import Document
from estante.formats.output import text_output
from estante.formats.table_writers import write_table
from estante.messages import Message

_DATA = Path(__file__).with_name("demo_data")
_NOTE = "README.md"


def write_demo(folder: str | PathLike[str]) -> Path:
    """Write `noticias/`, `categorias.txt` and `gold.csv` into a new folder. Files already there are kept."""
    target, note = Path(folder), (_DATA / _NOTE).read_text("utf-8")
    is_demo = (target / _NOTE).is_file() and (target / _NOTE).read_bytes() == note.encode()
    if any(target.glob("[!.]*")) and not is_demo:
        raise EstanteError("categorize.demo-folder", folder=target)
    documents = _rows()
    files = {_NOTE: note, "categorias.txt": (_DATA / "categorias.txt").read_text("utf-8")}
    for name, text in (files | {f"noticias/{each['id']}": each["text"] + "\n" for each in documents}).items():
        if not (target / name).exists():
            with text_output(target / name) as stream:
                stream.write(text)
    if not (target / "gold.csv").exists():
        write_table(target / "gold.csv", ["id", "category"], ([x["id"], x["category"]] for x in documents))
    return target


def fill_with_demo(collection: Collection) -> None:
    """Add the texts to a collection, and sort them."""
    from estante.api.adding import add_batch
    from estante.api.categorize import sort_documents

    documents = (Document(each["id"], each["text"]) for each in _rows())
    add_batch(collection, documents, sources=[str(Message("shelf.demo-source"))])
    sort_documents(collection, _DATA / "categorias.txt")


def _rows() -> list[dict[str, str]]:
    return [json.loads(line) for line in (_DATA / "documents.jsonl").read_text("utf-8").splitlines()]

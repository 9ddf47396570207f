"""A thesaurus in the formats that other programs read. Adding one takes a function and an entry."""

from dataclasses import dataclass
from os import PathLike
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Protocol

from estante.errors import UnknownNameError

if TYPE_CHECKING:
    from estante.thesaurus.reader import Thesaurus

BASE_URI = "urn:estante:term:"


@dataclass(frozen=True, slots=True)
class ExportRequest:
    """Where to write, and how much."""

    #: None is the standard output.
    path: str | PathLike[str] | None
    #: The most links of each term; None is the format's own default.
    top: int | None = None
    #: What a SKOS concept's identifier starts with.
    base_uri: str = BASE_URI


class Exporter(Protocol):
    def __call__(self, thesaurus: "Thesaurus", request: ExportRequest, /) -> None: ...


EXPORTERS = {
    "csv": "plain:write_csv",
    "skos": "skos:write_skos",
    "solr": "plain:write_solr",
    "xml": "plain:write_xml",
    "word2vec": "plain:write_word2vec",
}


def load_exporter(name: str) -> Exporter:
    if name not in EXPORTERS:
        raise UnknownNameError("unknown.thesaurus-format", name, EXPORTERS)
    exporter: Exporter = resolve_name(f"{__name__}.{EXPORTERS[name]}")
    return exporter

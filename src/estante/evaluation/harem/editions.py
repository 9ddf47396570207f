"""The labels of each edition of HAREM, and telling which edition a collection follows."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from functools import cache
from importlib.resources import files

from estante.errors import UnknownNameError
from estante.formats.entities import AnnotatedFile

#: A label from its category down, as far as it goes.
Path = tuple[str, ...]
#: Names, each with the names beneath it.
Tree = Mapping[str, "Tree"]

EDITIONS = (2005, 2006, 2008)


@cache
def inventory(edition: int) -> Tree:
    """An edition's categories, types and subtypes."""
    if edition not in EDITIONS:
        raise UnknownNameError("unknown.edition", str(edition), map(str, EDITIONS))
    tables = tomllib.loads((files(__package__) / "inventories.toml").read_text("utf-8"))
    table = (tables["2005"] if edition == 2006 else {}) | tables[str(edition)]
    return {
        category: {
            kind: {subtype: {} for subtype in re.findall(r"\w+", subtypes)}
            for kind, subtypes in re.findall(r"(\w+)\s*(\{.*?\})?", types)
        }
        for category, types in table.items()
    }


def paths(tree: Tree) -> Iterator[Path]:
    """Every label that a tree holds, at every depth."""
    for name, beneath in tree.items():
        yield (name,)
        yield from ((name, *path) for path in paths(beneath))


def labels_used(annotated: AnnotatedFile) -> set[Path]:
    """Every label of a file, with the broader labels above it."""
    labels = {
        label for text in annotated.documents for entity in text.every_entity() for label in entity.labels
    }
    return {label.path[:depth] for label in labels for depth in (1, 2, 3)}


def recognise_edition(gold: AnnotatedFile) -> int:
    """XML is 2008. SGML is 2006 unless its types fit 2005 better. Other formats go by their types."""
    used = labels_used(gold)
    first, mini, second = (used.intersection(paths(inventory(edition))) for edition in EDITIONS)
    older = first | mini
    if gold.format == "harem" or (gold.format != "sgml" and (second - older or not older - second)):
        return 2008
    return 2005 if len(first) > len(mini) else 2006

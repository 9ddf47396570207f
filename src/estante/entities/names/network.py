"""The names that share documents, as a graph in GEXF 1.2, which Gephi reads."""

from collections.abc import Iterator, Sequence, Set
from typing import BinaryIO

from estante.entities.names.reader import ListedName
from estante.formats.text import xml_safe

_NAMESPACE = "http://www.gexf.net/1.2draft"
_ATTRIBUTES = {"category": "string", "mentions": "integer", "documents": "integer"}


def shared_documents(documents: Sequence[Set[int]], fewest: int) -> Iterator[tuple[int, int, int]]:
    """Each pair i < j with at least `fewest` documents in common, and how many: the upper half of A Aᵀ."""
    import numpy as np
    from scipy import sparse

    keys = np.array([key for own in documents for key in own], np.int64)
    rows = np.repeat(np.arange(len(documents)), [len(own) for own in documents])
    shape = (len(documents), int(keys.max(initial=0)) + 1)
    incidence = sparse.csr_array((np.ones(len(keys), np.int32), (rows, keys)), shape=shape)
    pairs = sparse.triu(incidence @ incidence.T, 1, format="csr").sorted_indices().tocoo()
    kept = pairs.data >= fewest
    return zip(pairs.row[kept].tolist(), pairs.col[kept].tolist(), pairs.data[kept].tolist(), strict=True)


def write_gexf(stream: BinaryIO, names: Sequence[ListedName], edges: Iterator[tuple[int, int, int]]) -> int:
    """A node for each name and an undirected, weighted edge for each pair. Returns how many edges."""
    from lxml import etree

    def add(parent: etree._Element, tag: str, **attributes: object) -> etree._Element:
        values = {name.rstrip("_"): xml_safe(str(value)) for name, value in attributes.items()}
        return etree.SubElement(parent, f"{{{_NAMESPACE}}}{tag}", values)

    root = etree.Element(f"{{{_NAMESPACE}}}gexf", version="1.2", nsmap={None: _NAMESPACE})  # type: ignore[dict-item]
    graph = add(root, "graph", mode="static", defaultedgetype="undirected")
    declared = add(graph, "attributes", class_="node")
    for title, kind in _ATTRIBUTES.items():
        add(declared, "attribute", id=title, title=title, type=kind)
    nodes, links = add(graph, "nodes"), add(graph, "edges")
    for number, name in enumerate(names):
        values = add(add(nodes, "node", id=number, label=name.name), "attvalues")
        for title in _ATTRIBUTES:
            add(values, "attvalue", for_=title, value=getattr(name, title))
    for number, (source, target, weight) in enumerate(edges):
        add(links, "edge", id=number, source=source, target=target, weight=weight)
    etree.ElementTree(root).write(stream, encoding="UTF-8", xml_declaration=True, pretty_print=True)
    return len(links)

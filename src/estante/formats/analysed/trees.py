"""PALAVRAS's constituent trees: indented with ``=`` (VISL, "árvores deitadas") or as TigerXML."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Any, NamedTuple

from lxml import etree

from estante.errors import InputError
from estante.formats.analysed import palavras
from estante.formats.analysed.assembly import Event, UdSentence, in_cycle
from estante.formats.analysed.links import TAGS
from estante.formats.analysed.palavras import PalavrasWord

#: The functions of a constituent's head, from the surest.
_HEADS = ("H", "P", "MV", "VM", "CJT", "STA")
_NODE = re.compile(r"(=*)([^\s:=]+):([a-z?][\w?-]*)(?:\((.*)\))?(?:\s+(\S+))?$")
_LEMMA = re.compile(r"""(["'])(\S+)\1(.*)""")
_DECLARED_ENCODING = re.compile(r"""(<\?xml\s[^>]*?)\sencoding\s*=\s*["'][^"']*["']""")
_SIGN = re.compile(r"(=*)([^\w\s]+)$")


class _Node(NamedTuple):
    #: An index among the sentence's nodes; the node's own at the top.
    parent: int
    function: str
    word: PalavrasWord | None = None


def read_indented(lines: Iterable[str], source: str) -> Iterator[Event]:
    """Of a sentence's analyses, the first. What precedes the tree is its source and its plain text."""
    nodes: list[_Node] = []
    open_nodes: list[tuple[int, int]] = []
    in_tree = skipping = False
    for number, line in enumerate(map(str.strip, chain(lines, [""])), 1):
        if not line or re.match(r"</?[A-Za-z]+[ >]|SOURCE:", line):
            if nodes:
                yield _sentence(nodes)
            nodes, open_nodes, in_tree, skipping = [], [], False, False
            if opening := palavras.new_document(line):
                yield opening
        elif line == "A1":
            in_tree = True
        elif skipping or (nodes and re.fullmatch(r"A\d+|&&", line)):
            skipping = True
        elif in_tree or line.startswith("=") or _NODE.match(line):
            in_tree = True
            depth, function, word = _indented(line, source, number)
            while open_nodes and open_nodes[-1][0] >= depth:
                open_nodes.pop()
            nodes.append(_Node(open_nodes[-1][1] if open_nodes else len(nodes), function, word))
            if word is None:
                open_nodes.append((depth, len(nodes) - 1))
            palavras.check_length(len(nodes) // 2, source, number)


def _indented(line: str, source: str, number: int) -> tuple[int, str, PalavrasWord | None]:
    if sign := _SIGN.match(line):
        return len(sign[1]), "", PalavrasWord(sign[2], sign[2], "PU", "")
    node = _NODE.match(line)
    lemma = node and _LEMMA.match(node[4] or "")
    if not node or bool(lemma) != bool(node[5]):
        raise InputError(source, "formats.palavras.tree-line", number)
    return len(node[1]), node[2], _word(node[5], lemma[2], node[3], lemma[3]) if lemma else None


def read_tiger(lines: Iterable[str], source: str) -> Iterator[Event]:
    parser: Any = etree.XMLPullParser(["end"], tag="{*}s", encoding="utf-8", resolve_entities=False)
    try:
        for line in lines:
            # The lines are decoded already, but libxml2 as built for Windows would obey the declaration.
            parser.feed(_DECLARED_ENCODING.sub(r"\1", line).encode())
            for _, element in parser.read_events():
                if nodes := _tiger_nodes(element, source):
                    yield _sentence(nodes)
                element.clear()
        parser.close()
    except etree.XMLSyntaxError as error:
        raise InputError(source, "formats.invalid-xml", error.lineno or None, cause=error.msg) from error


def _tiger_nodes(sentence: Any, source: str) -> list[_Node]:
    elements = [*sentence.iterfind(".//{*}terminals/{*}t"), *sentence.iterfind(".//{*}nonterminals/{*}nt")]
    palavras.check_length(len(elements) // 2, source, sentence.sourceline)
    places = {element.get("id"): index for index, element in enumerate(elements)}
    nodes = [_Node(index, "", _terminal(element, source)) for index, element in enumerate(elements)]
    for index, element in enumerate(elements):
        for edge in element.iterfind("{*}edge"):
            if (child := places.get(edge.get("idref"))) is None or nodes[index].word:
                raise InputError(source, "formats.tiger.edge", edge.sourceline)
            nodes[child] = nodes[child]._replace(parent=index, function=edge.get("label", ""))
    if cycle := in_cycle([node.parent for node in nodes]):
        raise InputError(source, "formats.tiger.cycle", elements[cycle[0]].sourceline)
    return nodes


def _terminal(element: Any, source: str) -> PalavrasWord | None:
    if etree.QName(element).localname != "t":
        return None
    form, pos, lemma = (element.get(name, "").strip() for name in ("word", "pos", "lemma"))
    if not form or not pos:
        raise InputError(source, "formats.tiger.terminal", element.sourceline)
    extra = " ".join(f"<{tag}>" for tag in element.get("extra", "").split())
    return _word(form, lemma.strip("-") or form, pos, f"{element.get('morph', '')} {extra}")


def _word(form: str, lemma: str, word_class: str, tags: str) -> PalavrasWord:
    return PalavrasWord(form, lemma, f"{TAGS['tree_classes'].get(word_class, word_class.upper())} {tags}", "")


def _sentence(nodes: Sequence[_Node]) -> UdSentence:
    """Each word takes the function of the largest phrase that it heads, and hangs on the next one's head."""
    words = {index: node.word for index, node in enumerate(nodes) if node.word}
    if not words:
        return UdSentence([], [])
    head_children = _head_children(nodes, words)
    lexical, tops = {}, []
    for place, node in enumerate(words):
        lexical[node] = place
        while head_children.get(nodes[node].parent) == node:
            node = nodes[node].parent
            lexical[node] = place
        tops.append(nodes[node])
    found = list(words.values())
    readings = []
    for word, top in zip(found, tops, strict=True):
        head = lexical[top.parent]
        # A part of a phrase that was left directly under a clause is better placed by its arrow.
        stray = top.function in (">N", "N<", "P<") and "VFIN" in found[head].tags
        function = "VAUX" if top.function == "AUX" else top.function
        readings.append(word._replace(function=function, head=None if stray else head))
    return palavras.sentence(readings)


def _head_children(nodes: Sequence[_Node], words: dict[int, PalavrasWord]) -> dict[int, int]:
    """The head child of each phrase that holds a word."""
    children: dict[int, list[int]] = {}
    for node in words:
        while (parent := nodes[node].parent) != node:
            children.setdefault(parent, []).append(node)
            if len(children[parent]) > 1:
                break
            node = parent

    def rank(child: int) -> int:
        function = nodes[child].function.upper()
        return _HEADS.index(function) if function in _HEADS else len(_HEADS) + (not function)

    return {parent: min(own, key=rank) for parent, own in children.items()}

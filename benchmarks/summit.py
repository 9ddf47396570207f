"""The Summ-it corpus's associative anaphors, laid on the characters of its raw texts."""

import re
from collections import defaultdict
from difflib import SequenceMatcher
from pathlib import Path

from lxml import etree

from benchmarks.coreference import Marked, Span
from benchmarks.measure import DATA
from estante.language.models import Language
from estante.language.tokens import parse_texts


def read_summ_it() -> list[Marked]:
    """The 50 texts, in order. The `full` rules were tuned on those at even places."""
    return [_read(path) for path in sorted((DATA / "anaphora" / "summ-it").glob("*/*.txt"))]


def _read(path: Path) -> Marked:
    def elements(part: str, tag: str) -> list:
        parser = etree.XMLParser(recover=True, encoding="iso-8859-1")
        return list(etree.parse(f"{path}.{part}.xml", parser).iter(tag))

    text, words, markables = (
        path.read_text("cp1252"),
        elements("words", "word"),
        elements("markables", "markable"),
    )
    places = _characters(text, {word.get("id"): word.text or "" for word in words})
    spans, chains = {}, defaultdict(list)
    for markable in markables:
        if inside := [places[it] for it in re.findall(r"word_\d+", markable.get("span")) if it in places]:
            spans[markable.get("id")] = span = min(inside)[0], max(inside)[1]
            chains[markable.get("member") or markable.get("id")].append(span)
    bridges = [
        (spans[markable.get("id")], spans[markable.get("pointer")])
        for markable in markables
        if markable.get("status") == "associative"
        and {markable.get("id"), markable.get("pointer")} <= spans.keys()
    ]
    return Marked(path.parent.name, text, [sorted(it) for it in chains.values() if len(it) > 1], bridges)


def _characters(text: str, words: dict[str, str]) -> dict[str, Span]:
    """Where each of the corpus's words is. Like the parser's, they have "de o" for "do"; a name is one."""
    tokens = parse_texts(Language("pt"), [text]).to_pylist()
    ours = [(piece, (it["start"], it["end"])) for it in tokens for piece in _pieces(it["form"])]
    theirs = [(piece, name) for name, word in words.items() for piece in _pieces(word)]
    matcher = SequenceMatcher(None, [it for it, _ in theirs], [it for it, _ in ours], autojunk=False)
    places: dict[str, Span] = {}
    for _, start, end, our_start, our_end in matcher.get_opcodes():
        for step in range(end - start if our_end > our_start else 0):
            name, span = theirs[start + step][1], ours[min(our_start + step, our_end - 1)][1]
            places[name] = places.get(name, span)[0], span[1]
    return places


def _pieces(word: str) -> list[str]:
    return re.findall(r"[^\W_]+|[^\s_]", word.lower())

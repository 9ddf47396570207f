"""The Summ-it and Summ-it++ corpora, and how their words line up with those of the raw text."""

import re
from collections import defaultdict
from dataclasses import dataclass
from difflib import SequenceMatcher
from pathlib import Path

from lxml import etree

#: A mention as its first and last word in the corpus's own numbering.
Extent = tuple[int, int]


@dataclass(frozen=True)
class Annotated:
    """A text's words, and what people marked on them."""

    words: list[str]
    chains: list[set[Extent]]
    #: Summ-it++: each word's part of speech.
    tags: list[str]
    #: Summ-it: each associative anaphor's anchor, with the other mentions of the anchor's chain.
    bridges: dict[Extent, set[Extent]]


def raw_texts(folder: Path) -> dict[str, str]:
    """The 50 texts by name, in order. Those at even places are for tuning, the others for reporting."""
    paths = sorted((folder / "summ-it").glob("*/*.txt"))
    return {path.parent.name: path.read_text("cp1252") for path in paths}


def read_plus_plus(folder: Path) -> dict[str, Annotated]:
    found = {}
    text = (folder / "summ-it-plus-plus" / "Summ-it++v2.txt").read_text("latin-1")
    for document in text.split("#begin document")[1:]:
        header, *lines = document.splitlines()
        rows = [line.split("\t") for line in lines if "\t" in line]
        chains, opened = defaultdict(set), defaultdict(list)
        for place, row in enumerate(rows):
            for chain in re.findall(r"\((\d+)", row[-1]):
                opened[chain].append(place)
            for chain in re.findall(r"(\d+)\)", row[-1]):
                if opened[chain]:
                    chains[chain].add((opened[chain].pop(), place))
        words, tags = ([row[column] for row in rows] for column in (1, 3))
        found[Path(header.strip()).stem] = Annotated(words, _disjoint(chains.values()), tags, {})
    return found


def read_summ_it(folder: Path, name: str) -> Annotated:
    def elements(part, tag):
        path = folder / "summ-it" / name / f"{name}.txt.{part}.xml"
        return list(etree.parse(path, etree.XMLParser(recover=True, encoding="iso-8859-1")).iter(tag))

    words, markables = elements("words", "word"), elements("markables", "markable")
    places = {word.get("id"): place for place, word in enumerate(words)}
    extents, chains, chain_of = {}, defaultdict(set), {}
    for markable in markables:
        if inside := [
            places[word] for word in re.findall(r"word_\d+", markable.get("span")) if word in places
        ]:
            extents[markable.get("id")] = extent = min(inside), max(inside)
            chain_of[markable.get("id")] = chain = chains[markable.get("member") or markable.get("id")]
            chain.add(extent)
    bridges = {
        extents[markable.get("id")]: chain_of[markable.get("pointer")]
        for markable in markables
        if markable.get("status") == "associative" and markable.get("pointer") in extents
    }
    return Annotated([word.text or "" for word in words], _disjoint(chains.values()), [], bridges)


def align(forms: list[str], words: list[str]) -> dict[int, int]:
    """The corpus word that each of Estante's tokens is, or is a part of ("América_do_Norte")."""
    ours, theirs = _letters(forms), _letters(words)
    matcher = SequenceMatcher(
        None, [piece for piece, _ in ours], [piece for piece, _ in theirs], autojunk=False
    )
    places = {}
    for _, start, end, their_start, their_end in matcher.get_opcodes():
        if their_end > their_start:
            for step in range(end - start):
                places.setdefault(ours[start + step][1], theirs[min(their_start + step, their_end - 1)][1])
    return places


def _letters(words: list[str]) -> list[tuple[str, int]]:
    return [
        (piece, place)
        for place, word in enumerate(words)
        for piece in re.findall(r"[^\W_]+|[^\s_]", word.lower())
    ]


def _disjoint(chains) -> list[set[Extent]]:
    """A phrase that two chains claim stays in the first, as scorch has it."""
    seen, kept = set(), []
    for chain in chains:
        if rest := chain - seen:
            kept.append(rest)
            seen |= rest
    return kept

"""From PALAVRAS's syntactic functions to a Universal Dependencies tree (after Rademaker and others, 2017).

A function's arrow points at its head: ``>N`` to a noun on the right, ``<ACC`` to a verb on the left. That
finds the head where the file gives none.
"""

import re
import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from estante.formats.analysed.assembly import in_cycle

TAGS = tomllib.loads(Path(__file__).with_name("palavras.toml").read_text("utf-8"))
_CLAUSAL = {"nsubj": "csubj", "obj": "ccomp", "obl": "advcl", "nmod": "acl", "appos": "acl"}
_MODIFIERS = {"DET": "det", "ADJ": "amod", "NUM": "nummod", "ADV": "advmod", "PROPN": "appos"}
_NOMINAL = ("NOUN", "PROPN", "PRON")
_CLAUSE = re.compile(r"^#?(?:FS|ICL|AS)-")


class TaggedWord(NamedTuple):
    lemma: str
    pos: str
    tags: frozenset[str]
    function: str
    head: int | None

    @property
    def arrow(self) -> str:
        """The function without its kind of clause: ``FS-<ACC`` gives ``<ACC``."""
        return _CLAUSE.sub("", self.function)

    @property
    def role(self) -> str:
        """The function without its direction either."""
        return re.sub("[<>]", "", self.arrow).upper()


def universal_links(entries: Sequence[TaggedWord]) -> list[tuple[str, str, int]]:
    """Each word's part of speech, label and head."""
    tree = _Tree(entries)
    tree.coordinate()
    for index in range(len(entries)):
        tree.promote_if_content(index)
    return [(tree.pos(index), tree.label(index), head) for index, head in enumerate(tree.heads)]


class _Tree:
    def __init__(self, entries: Sequence[TaggedWord]) -> None:
        self.entries = entries
        heads = [_pointed_at(entries, i) if x.head is None else x.head for i, x in enumerate(entries)]
        for index in in_cycle(heads):
            heads[index] = index
        loose = [index for index, head in enumerate(heads) if head == index]
        root = min(loose, key=lambda index: (entries[index].pos != "VERB", entries[index].pos == "PUNCT"))
        self.heads = [root if head == index else head for index, head in enumerate(heads)]
        self.roles = [entry.role for entry in entries]
        #: Once they have changed places: the labels of function words, the prepositions of content words.
        self.settled: dict[int, str] = {}
        self.prepositions: dict[int, str] = {}

    def coordinate(self) -> None:
        """Link the words on each side of a conjunction that have one function."""
        entries = self.entries
        for index in (index for index, entry in enumerate(entries) if entry.pos == "CCONJ"):
            before = {x.arrow: i for i, x in enumerate(entries[:index]) if x.arrow and x.pos != "PUNCT"}
            after = (i for i in range(index + 1, len(entries)) if not entries[i].arrow.startswith(">"))
            second = next((i for i in after if self.roles[i] == "CJT" or entries[i].arrow in before), None)
            if second is None:
                continue
            first = before.get(entries[second].arrow, second)
            if self.roles[second] != "CJT" and not self._above(second, first):
                self.heads[second], self.roles[second] = first, "CJT"
            if not self._above(index, second):
                self.heads[index] = second

    def promote_if_content(self, index: int) -> None:
        """Raise a preposition's object, a main verb or a predicate above the function word that heads it."""
        head, entry, role = self.heads[index], self.entries[index], self.roles[index]
        above = self.entries[head]
        if head == index or index in self.settled:
            return
        if role == "P" and above.pos == "ADP":
            self.settled[head] = "mark" if entry.pos == "VERB" else "case"
            self.prepositions[index] = above.lemma
        elif role == "AUX" and above.pos == entry.pos == "VERB":
            self.settled[head] = "aux:pass" if above.lemma == "ser" and "PCP" in entry.tags else "aux"
        elif role == "SC" and above.lemma in ("ser", "estar"):
            self.settled[head] = "cop"
        else:
            return
        grandparent = index if self.heads[head] == head else self.heads[head]
        self.heads = [index if other == head else other for other in self.heads]
        self.heads[head], self.heads[index], self.roles[index] = index, grandparent, self.roles[head]

    def pos(self, index: int) -> str:
        entry, label = self.entries[index], self.label(index)
        if entry.pos == "VERB" and label.startswith(("aux", "cop")):
            return "AUX"
        return "PRON" if entry.pos == "DET" and label not in ("det", "dep") else entry.pos

    def label(self, index: int) -> str:
        entry, head, role = self.entries[index], self.heads[index], self.roles[index]
        if head == index:
            return "root"
        if entry.pos == "PUNCT" or index in self.settled:
            return self.settled.get(index, "punct")
        label = TAGS["labels"].get(role, "dep")
        own = {self.settled.get(i) for i in self.settled if self.heads[i] == index}
        passive = any(kind == "aux:pass" and self.heads[i] == head for i, kind in self.settled.items())
        if label == "aux" and self.entries[index].lemma == "ser" and "PCP" in self.entries[head].tags:
            return "aux:pass"
        if entry.pos == "VERB" or "cop" in own:
            finite = "VFIN" in entry.tags or bool(own & {"cop", "aux", "aux:pass"})
            return "acl:relcl" if label in ("nmod", "appos") and finite else _CLAUSAL.get(label, label)
        if index in self.prepositions:
            agent = passive and label == "obl" and self.prepositions[index] == "por"
            return "obl:agent" if agent else "nmod" if label == "appos" else label
        if role == "N" or (label == "obl" and entry.pos == "ADV"):
            return _MODIFIERS.get(entry.pos, label)
        return "nsubj:pass" if label == "nsubj" and passive else label

    def _above(self, upper: int, word: int) -> bool:
        while word != upper and self.heads[word] != word:
            word = self.heads[word]
        return word == upper


def _pointed_at(entries: Sequence[TaggedWord], index: int) -> int:
    """The nearest word of the kind that the arrow asks for; the word itself if there is none."""
    arrow = entries[index].arrow
    left, right = range(index - 1, -1, -1), range(index + 1, len(entries))
    if arrow.startswith(">"):
        found = (i for i in right if not entries[i].arrow.startswith(">") and entries[i].pos != "PUNCT")
    elif arrow.startswith(("N<", "APP")):
        found = (i for i in left if entries[i].pos in _NOMINAL)
    elif arrow == "P<":
        found = (i for i in left if entries[i].pos == "ADP")
    elif arrow in ("A<", "KOMP<"):
        found = (i for i in left if entries[i].pos in ("ADJ", "ADV", "VERB"))
    elif arrow.endswith(">") or arrow == "SUB":
        found = (i for i in right if entries[i].pos == "VERB")
    else:
        found = (i for i in left if "<" in arrow and entries[i].pos == "VERB")
    return next(found, index)

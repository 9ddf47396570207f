"""What a thesaurus is made of, and how one is asked for."""

import re
from dataclasses import dataclass

#: What a related term is to a term. ``part`` ties a part and its whole, either way round.
RELATIONS = ("related", "synonym", "broader", "narrower", "part", "opposite")
INVERSE = {"broader": "narrower", "narrower": "broader"}
_QUALIFIER = re.compile(r" \([^()]*\)$")


@dataclass(frozen=True, slots=True)
class ThesaurusSettings:
    """The choices of a build, beside its method."""

    #: Leave out the contexts seen once with a term. None is as published: yes for t2, t4 and t5.
    cut: bool | None = None
    #: For t1: pointwise mutual information, in place of that of the 2×2 table.
    pointwise: bool = False
    #: For t1: choose between overlapping phrases by the whole collection's counts, not each document's.
    global_counts: bool = False
    #: For the default method: a sentence encoder whose vectors join in. It needs the extra [neural].
    encoder: str | None = None


@dataclass(frozen=True, slots=True)
class Term:
    """A noun or phrase of the collection."""

    #: Its lemmas in lower case, without articles.
    key: str
    #: As people write it.
    label: str
    #: Its occurrences, in all its forms.
    frequency: int
    #: Higher for what is frequent here and rare in general text.
    typicality: float
    #: What it stands for, if it is an acronym that the collection spells out.
    expansion: str = ""
    #: The name of the group of terms on one subject that it was gathered into, if any.
    field: str = ""


@dataclass(frozen=True, slots=True)
class TermLink:
    """One of a term's neighbours."""

    key: str
    label: str
    #: From 1. Scores compare only within one method.
    rank: int
    score: float
    #: What it is to the term: related, synonym, broader, narrower, part or opposite.
    relation: str = "related"
    #: Why it has that type: acronym, prefix, same words, shared head, mutual neighbours, pattern, inclusion.
    reason: str = ""
    #: The judges called it similar.
    approved: bool = False
    #: The evidence for its type is of a kind that is wrong too often to go unchecked.
    guess: bool = False

    @property
    def sure(self) -> bool:
        """Whether a program may act on the link's type: it is no guess, or the judges approved the pair."""
        return self.approved or not self.guess


@dataclass(frozen=True, slots=True)
class TermEntry:
    """A term and its neighbours, the best first."""

    term: Term
    links: tuple[TermLink, ...]


@dataclass(frozen=True, slots=True)
class SharedContext:
    """A word that a term occurs with, and its role: ``object`` and ``tratar``, say."""

    role: str
    word: str


@dataclass(frozen=True, slots=True)
class UsageExample:
    """A sentence of the collection, with its offset in the document."""

    document: str
    start: int
    text: str


@dataclass(frozen=True, slots=True)
class Evidence:
    """Why two terms are linked: the contexts that they share, and a sentence if there is one."""

    contexts: tuple[SharedContext, ...]
    example: UsageExample | None


@dataclass(frozen=True, slots=True)
class Concept:
    """An entry of a glossary, or a concept of an ontology. `alternatives` are its other labels."""

    label: str
    definition: str = ""
    alternatives: tuple[str, ...] = ()
    #: The labels of the concepts above it.
    broader: tuple[str, ...] = ()
    uri: str = ""

    @property
    def names(self) -> tuple[str, ...]:
        """Its labels, then the same without a qualifier: "competência (direito)" is written "competência"."""
        labels = (self.label, *self.alternatives)
        return tuple(dict.fromkeys([*labels, *(_QUALIFIER.sub("", label) for label in labels)]))

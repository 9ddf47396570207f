"""What a thesaurus is made of, and how one is asked for."""

import re
from dataclasses import dataclass

from estante.messages import Message

#: What a related term is to a term. ``part`` ties a part and its whole, either way round.
RELATIONS = ("related", "synonym", "broader", "narrower", "part", "opposite")
INVERSE = {"broader": "narrower", "narrower": "broader"}
#: The reason of a link that someone added, retyped or removed.
EDITED = "edited"
#: Longer text names no term.
LONGEST_LABEL = 300
#: SKOS states an untyped link up to this rank, unless it is asked otherwise.
STATED_RANKS = 5
#: Stands between the expansions of an acronym that has several.
EXPANSIONS_APART = "; "
#: Stands between the terms that a field is named after.
NAMING_TERMS_APART = ", "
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
class Tally:
    """How many people gave each verdict on a pair. It takes more than half of them to decide."""

    similar: int
    not_similar: int
    not_sure: int

    @property
    def approves(self) -> bool:
        return self.similar > self.not_similar + self.not_sure

    @property
    def rejects(self) -> bool:
        return self.not_similar > self.similar + self.not_sure

    def wording(self) -> str:
        """As a phrase in the locale in force."""
        return Message(
            "judging.tally", similar=self.similar, not_similar=self.not_similar, not_sure=self.not_sure
        )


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
    #: Most of its judges called it similar, or someone made the link by an edit.
    approved: bool = False
    #: The evidence for its type is of a kind that is wrong too often to go unchecked, and nobody accepted it.
    guess: bool = False
    #: The rank that the method gave it; 0 if only people made the link.
    built_rank: int = 0
    #: What its judges and reviewers said, if there are any.
    tally: Tally | None = None

    @property
    def sure(self) -> bool:
        """Whether a program may act on the link's type."""
        return not self.guess

    @property
    def stated(self) -> str:
        """The type that exports give it: a guess is merely related."""
        return "related" if self.guess else self.relation

    @property
    def is_prominent(self) -> bool:
        """Whether it is typed, approved or among the method's first, and so in SKOS."""
        return self.relation != "related" or self.approved or self.built_rank <= STATED_RANKS


@dataclass(frozen=True, slots=True)
class TermEntry:
    """A term and its neighbours, the best first."""

    term: Term
    links: tuple[TermLink, ...]
    #: Its other labels, which are no terms themselves: typed in, merged into it, or an acronym's other form.
    alternatives: tuple[str, ...] = ()
    #: What people wrote or accepted.
    definition: str = ""
    note: str = ""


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
    #: When it is looked up: the other entries that are written the same way, but for a qualifier.
    homographs: "tuple[Concept, ...]" = ()

    @property
    def names(self) -> tuple[str, ...]:
        """Its labels, then the same without a qualifier: "competência (direito)" is written "competência"."""
        labels = (self.label, *self.alternatives)
        return tuple(dict.fromkeys([*labels, *map(unqualified, labels)]))


def unqualified(label: str) -> str:
    """A label as a text would have it: "competência" for "competência (direito)"."""
    return _QUALIFIER.sub("", label)

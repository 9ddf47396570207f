"""A built thesaurus after people's work: their edits of terms and links, and the judges' decisions."""

import difflib
import struct
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache, cached_property
from math import inf

from estante.collection import Collection
from estante.errors import EstanteError
from estante.text.words import fold, split
from estante.thesaurus.edits.model import DEFINITION, DELETED, LINK, MERGED, NO_LINK, NOTE, TermEdit
from estante.thesaurus.edits.store import EditLog
from estante.thesaurus.edits.terms import EditedTerms
from estante.thesaurus.file import ThesaurusFile
from estante.thesaurus.glossary.store import Glossary
from estante.thesaurus.judging.decisions import Decision, decide
from estante.thesaurus.judging.model import AS_BUILT, Vote
from estante.thesaurus.judging.store import Judgements
from estante.thesaurus.model import (
    EDITED,
    EXPANSIONS_APART,
    INVERSE,
    LONGEST_LABEL,
    STATED_RANKS,
    Term,
    TermEntry,
    TermLink,
)


class UnknownTermError(EstanteError):
    """Text that names no term. `nearest` holds the labels spelt most like it."""

    def __init__(self, text: str, nearest: list[str]) -> None:
        self.text, self.nearest = text[:LONGEST_LABEL], nearest
        code = "thesaurus.misspelt-term" if nearest else "thesaurus.unknown-term"
        super().__init__(code, term=self.text, nearest=nearest)


class Curation:
    """Terms and links by the numbers of `EditedTerms`. An edit of a link outweighs the judges' decision.

    `acronyms` are the glossary's, each with its expansion.
    """

    def __init__(
        self,
        file: ThesaurusFile,
        edits: Sequence[TermEdit] = (),
        votes: Sequence[Vote] = (),
        acronyms: Iterable[Sequence[str]] = (),
    ) -> None:
        self.file, self.terms, self._votes = file, EditedTerms(file, edits), votes
        self._acronyms: list[tuple[int, int]] = []
        for acronym, expansion in acronyms:
            if (long := self.terms.find(expansion)) is not None:
                self.terms.acronyms[long].append(acronym)
                if (short := self.terms.find(acronym)) is not None and self.terms.label(short) == acronym:
                    self._acronyms.append((short, long))

    @classmethod
    def of(cls, file: ThesaurusFile, collection: Collection) -> "Curation":
        """With all of a collection's work."""
        revisions = EditLog(collection.database).revisions()
        edits = [edit for revision in revisions if not revision.undone for edit in revision.edits]
        return cls(file, edits, Judgements(collection.database).votes(), Glossary(collection).acronyms())

    def apply(self, edit: TermEdit) -> None:
        """Take in one more edit."""
        edited = self._edited
        self.terms.apply(edit)
        if edit.aspect == LINK:
            self._tie(edited, *self.terms.links[-1])
        elif edit.aspect in (MERGED, DELETED):
            for name in ("_edited", "_decisions", "_spelt_out"):
                self.__dict__.pop(name, None)

    def number(self, text: str) -> int:
        """The term that `text` spells. An unknown one raises `UnknownTermError`."""
        if (number := self.terms.find(text)) is None:
            raise UnknownTermError(text, self.nearest_spellings(text))
        return number

    def listed(self) -> dict[int, Term]:
        """Every term, by key."""
        terms = self.terms
        found = {x: terms.term(x) for x in terms.all_built() if terms.heir(x) == x}
        return dict(sorted(found.items(), key=lambda item: item[1].key))

    def nearest_spellings(self, text: str, count: int = 5) -> list[str]:
        """The labels spelt most like `text`, then those that contain it."""
        wanted = " ".join(split(fold(text[:LONGEST_LABEL])))
        terms = sorted(self.listed().values(), key=lambda term: term.frequency)
        labels = {fold(term.label): term.label for term in terms}
        close = difflib.get_close_matches(wanted, labels, count, cutoff=0.7)
        holding = [label for label in reversed(labels) if wanted and wanted in label]
        found = [*close, *holding] or difflib.get_close_matches(wanted, labels, count, cutoff=0.4)
        return [labels[label] for label in dict.fromkeys(found)][:count]

    def entry(self, number: int, top: int | None = None, *, prominent: bool = False) -> TermEntry:
        """An acronym shows an expansion only while nobody has parted the two."""
        terms, links = self.terms, self.links(number, prominent=prominent)
        term, alternatives = terms.term(number), terms.alternatives(number)

        def stands(expansion: str) -> bool:
            if (other := terms.find(expansion)) is None:
                return expansion in alternatives or EXPANSIONS_APART in term.expansion
            retyped = other in links and links[other].relation != "synonym" and links[other].approved
            return not (retyped or self._is_dropped(number, other))

        if term.expansion:
            kept = filter(stands, term.expansion.split(EXPANSIONS_APART))
            term = replace(term, expansion=EXPANSIONS_APART.join(kept))
        texts = terms.text(number, DEFINITION), terms.text(number, NOTE)
        return TermEntry(term, tuple(links.values())[:top], alternatives, *texts)

    def links(self, number: int, *, prominent: bool = False) -> dict[int, TermLink]:
        """What people approved comes first, even if the method missed it; what they rejected is gone."""
        decisions = self._decisions.get(number, {})
        if not (decisions or number in self._edited or number in self._spelt_out or self.terms.touched_any):
            return self.file.links(number, self.terms.everything, STATED_RANKS if prominent else inf)
        links = self._judged(number)

        def order(other: int) -> tuple[bool, float, float]:
            link = links[other]
            place = decisions[other].place if link.approved and other in decisions else None
            return not link.approved, place or inf, link.built_rank or inf

        kept = sorted((other for other in links if not self._is_dropped(number, other)), key=order)
        return {
            x: _ranked(links[x], rank)
            for rank, x in enumerate(kept, 1)
            if links[x].is_prominent or not prominent
        }

    def dropped(self, number: int) -> dict[int, TermLink]:
        """The links that the judges rejected or someone removed."""
        return {x: link for x, link in self._judged(number).items() if self._is_dropped(number, x)}

    def stated(self, number: int) -> dict[int, TermLink]:
        """The links that SKOS states of a term. One that only the other end lists has the rank 0."""
        links, near = self.links(number), set[int]()
        sql = "SELECT number FROM arrays WHERE instr(substr(neighbours, 1, ?), ?)"
        for member in self.terms.members(number):
            for (other,) in self.file.query(sql, 4 * STATED_RANKS, struct.pack("<i", member)):
                # The bytes may also have matched across two numbers.
                first = self.file.array(other, "neighbours", "i")[:STATED_RANKS]
                if member in first and (heir := self.terms.heir(other)) is not None:
                    near.add(heir)
        incoming = {x: self._missed(x) for x in sorted(near - {number}) if not self._is_dropped(number, x)}
        own = {x: link for x, link in links.items() if link.is_prominent or x in incoming}
        return own | {x: link for x, link in incoming.items() if x not in own}

    def edited_link(self, number: int, other: int) -> str:
        """The type that someone gave a link, `NO_LINK` if they removed it, else ""."""
        return self._edited.get(number, {}).get(other, "")

    def ancestors(self, number: int, *, without: int | None = None) -> set[int]:
        """The terms above one by stated links, leaving out its direct link to `without`."""
        found: set[int] = set()
        level = {number}
        while level:
            links = ((x, *item) for x in level for item in self.links(x).items())
            above = {up for x, up, link in links if link.stated == "broader" and (x, up) != (number, without)}
            found |= (level := above - found)
        return found

    def _judged(self, number: int) -> dict[int, TermLink]:
        """A term's links with all that people said of them, and dropped ones still among them."""
        links = self._built_links(number)
        for other in self._spelt_out.get(number, ()):
            link = links.get(other) or self._missed(other)
            links[other] = replace(link, relation="synonym", reason="glossary", guess=False)
        for other, decision in self._decisions.get(number, {}).items():
            if other in links or decision.tally.approves or decision.tally.rejects:
                links[other] = _decided(links.get(other) or self._missed(other), decision)
        for other, relation in self._edited.get(number, {}).items():
            link = replace(links.get(other) or self._missed(other), reason=EDITED, guess=False)
            links[other] = link if relation == NO_LINK else replace(link, relation=relation, approved=True)
        return links

    def _built_links(self, number: int) -> dict[int, TermLink]:
        """Those of a term and of all merged into it, to the terms that stand for their other ends."""
        terms = self.terms
        lists = [self.file.links(x, terms.everything) for x in terms.members(number) if x >= 0]
        if not terms.touched_any:
            return lists[0]
        links: dict[int, TermLink] = {}
        for other, link in sorted((x for each in lists for x in each.items()), key=lambda x: x[1].rank):
            if (heir := terms.heir(other)) is None or heir == number:
                continue
            if heir != other or heir in terms.values:
                link = replace(link, key=terms.built(heir).key, label=terms.label(heir))
            first = links.setdefault(heir, link)
            if first.stated == "related" != link.stated:
                links[heir] = replace(first, relation=link.relation, reason=link.reason, guess=False)
        return links

    def _missed(self, other: int) -> TermLink:
        return TermLink(self.terms.built(other).key, self.terms.label(other), 0, 0.0)

    def _is_dropped(self, number: int, other: int) -> bool:
        if edited := self.edited_link(number, other):
            return edited == NO_LINK
        decision = self._decisions.get(number, {}).get(other)
        return decision is not None and decision.tally.rejects

    @cached_property
    def _decisions(self) -> dict[int, dict[int, Decision]]:
        find, decisions = cache(self.terms.find), defaultdict[int, dict[int, Decision]](dict)
        # Labels outlast a rebuild that changes keys.
        for (one, other), decision in decide(self._votes, lambda _, label: find(label)).items():
            decisions[one][other] = decision
        return decisions

    @cached_property
    def _edited(self) -> dict[int, dict[int, str]]:
        return self._tied(self.terms.links)

    @cached_property
    def _spelt_out(self) -> dict[int, dict[int, str]]:
        return self._tied((short, long, "synonym") for short, long in self._acronyms)

    def _tied(self, links: Iterable[tuple[int, int, str]]) -> dict[int, dict[int, str]]:
        ties: dict[int, dict[int, str]] = {}
        for link in links:
            self._tie(ties, *link)
        return ties

    def _tie(self, ties: dict[int, dict[int, str]], number: int, related: int, relation: str) -> None:
        one, other = self.terms.heir(number), self.terms.heir(related)
        if one is not None and other is not None and one != other:
            ties.setdefault(one, {})[other] = relation
            ties.setdefault(other, {})[one] = INVERSE.get(relation, relation)


def _decided(link: TermLink, decision: Decision) -> TermLink:
    """An approval accepts the type that was seen, and no other."""
    link = replace(link, tally=decision.tally, approved=decision.tally.approves)
    if not (link.approved and decision.relation):
        return link
    if decision.relation in (AS_BUILT, link.relation):
        return replace(link, guess=False)
    return replace(link, relation=decision.relation, reason="review", guess=False)


def _ranked(link: TermLink, rank: int) -> TermLink:
    return link if link.rank == rank else replace(link, rank=rank)

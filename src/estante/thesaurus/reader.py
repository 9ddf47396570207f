"""A built thesaurus as people use it: looked up by any spelling, and curated by the judges' verdicts."""

import difflib
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import Self

from estante.collection import Collection, StoredDocument
from estante.errors import EstanteError
from estante.text.analyser import analyser_for
from estante.text.words import chunks, fold, split
from estante.thesaurus.file import ThesaurusFile
from estante.thesaurus.judging.store import Judgements
from estante.thesaurus.model import Evidence, SharedContext, Term, TermEntry, TermLink, UsageExample
from estante.thesaurus.spelling import spellings

#: Longer text names no term.
LONGEST_QUERY = 300
#: How many neighbours of each word a suggestion draws on.
SUGGESTION_RANKS = 20
SHARED_CONTEXTS = 6
#: An example reaches at most this many characters to each side of the term.
REACH = 160

#: A stop ends a sentence only after this many letters: "art. 5" and "Sr. Silva" go on.
_UNABBREVIATED = 4
_BREAK = re.compile(r"\n\s*|(?<=[.!?;])\s+")


class UnknownTermError(EstanteError):
    """Text that names no term. `nearest` holds the labels spelt most like it."""

    def __init__(self, text: str, nearest: list[str]) -> None:
        self.text, self.nearest = text[:LONGEST_QUERY], nearest
        code = "thesaurus.misspelt-term" if nearest else "thesaurus.unknown-term"
        super().__init__(code, term=self.text, nearest=nearest)


class Thesaurus:
    """A collection's terms and their links. `open_thesaurus` gives one, for while the collection is open.

    A term may be named in any inflection or case, with or without accents. `len` counts the terms, and ``in``
    asks for one. `method` built it, and `language` is that of its terms.
    """

    def __init__(self, file: ThesaurusFile, collection: Collection, *, curated: bool = True) -> None:
        self.method: str = file.about["method"]
        self.language: str = file.about["language"]
        self._file, self._collection, self._curated = file, collection, curated
        self._documents = lru_cache(maxsize=128)(lambda key: collection.documents.by_keys([key]))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        """Let go of the file now, not when this object is collected."""
        self._file.close()

    def __len__(self) -> int:
        return int(self._file.query("SELECT count(*) FROM terms")[0][0])

    def __contains__(self, text: str) -> bool:
        return self._find(text) is not None

    def uncurated(self) -> "Thesaurus":
        """The same thesaurus as its method made it, whatever the judges said."""
        return Thesaurus(self._file, self._collection, curated=False)

    def terms(self, count: int | None = None, skip: int = 0) -> list[Term]:
        """The terms, from the most typical of the collection down."""
        sql = "SELECT * FROM terms ORDER BY typicality DESC, number"
        rows = self._file.query(f"{sql} LIMIT ? OFFSET ?", -1 if count is None else count, skip)
        return [Term(*fields) for _, *fields in rows]

    def term(self, text: str) -> Term | None:
        """The term that `text` spells, in any inflection or case and with or without accents."""
        number = self._find(text)
        return None if number is None else self._file.terms([number])[number]

    def entry(self, text: str, top: int | None = None) -> TermEntry:
        """A term with its `top` best links, or all. An unknown one raises `UnknownTermError`."""
        number = self._number(text)
        return TermEntry(self._file.terms([number])[number], self._links(number)[:top])

    def entries(self, top: int | None = None) -> Iterator[TermEntry]:
        """Every term with its links, by key."""
        terms = self._file.terms()
        return (TermEntry(term, self._links(number, terms)[:top]) for number, term in terms.items())

    def vectors(self) -> Iterator[tuple[Term, tuple[float, ...]]]:
        """Every term with its vector at length 1, or zeros if it has no contexts; the most frequent first."""
        terms = sorted(self._file.terms().items(), key=lambda item: -item[1].frequency)
        return ((term, self._file.array(number, "vector", "e")) for number, term in terms)

    def identifiers(self) -> dict[str, str]:
        """What names each term from one build to the next, by its key. It is nearly always the key."""
        sql = "SELECT key, coalesce(identifier, key) FROM terms LEFT JOIN identifiers USING (key)"
        return dict(self._file.query(sql))

    def evidence(self, text: str, related: str) -> Evidence:
        """The contexts that two terms share, and a sentence that shows the link.

        That is the sentence that typed the link, else the related term's most telling one.
        """
        file, term, other = self._file, self._number(text), self._number(related)
        stem = analyser_for(self.language).stem
        theirs = {context: place for place, context in enumerate(file.array(other, "contexts", "i"))}
        ours = enumerate(file.array(term, "contexts", "i"))
        shared = sorted((place + theirs[context], context) for place, context in ours if context in theirs)
        names = file.context_names([context for _, context in shared])
        named = (SharedContext(*names[context].split(" ", 1)) for _, context in shared)
        by_word: dict[str, SharedContext] = {}
        for context in sorted(named, key=lambda context: context.role == "near"):
            by_word.setdefault(context.word.split()[-1], context)
        contexts = tuple(by_word.values())[:SHARED_CONTEXTS]

        stated = "SELECT doc, start FROM types WHERE number = ? AND related = ? AND doc IS NOT NULL"
        flat = file.array(other, "examples", "q")
        places = file.query(stated, term, other) or zip(flat[::2], flat[1::2], strict=True)
        examples = [_sentence_at(found, start) for key, start in places for found in self._documents(key)]
        label = _spaced(file.terms([term])[term].label)
        stems = [_spaced(stem(context.word.split()[-1])) for context in contexts]

        def aptness(example: UsageExample) -> tuple[bool, int]:
            words = _spaced(example.text)
            return label in words, sum(each in words for each in stems)

        return Evidence(contexts, max(examples, key=aptness, default=None))

    def definitions(self, text: str) -> list[UsageExample]:
        """The passages in which the collection defines a term, the best first."""
        return [
            UsageExample(document.id, start, document.text[start:end])
            for key, start, end in self._file.definitions(self._number(text))
            for document in self._documents(key)
        ]

    def synonyms(self, text: str) -> list[TermLink]:
        """A term's synonyms and acronyms; none for an unknown term."""
        number = self._find(text)
        return [] if number is None else [link for link in self._links(number) if link.relation == "synonym"]

    def suggest(self, words: Iterable[str], count: int = 10, *, avoiding: Iterable[str] = ()) -> list[str]:
        """Labels to add to a category that has these words, and that suit it better than those `avoiding`.

        A term earns more the nearer it is to more of the words (reciprocal rank fusion, Cormack et al. 2009).
        """
        ours, theirs = self._votes(words), self._votes(avoiding)
        terms = self._file.terms(list(ours))
        ranked = sorted(ours, key=lambda number: (theirs[number] - ours[number], number))
        return [terms[number].label for number in ranked if ours[number] > abs(theirs[number])][:count]

    def nearest_spellings(self, text: str, count: int = 5) -> list[str]:
        """The labels spelt most like `text`, then those that contain it."""
        wanted = " ".join(split(fold(text[:LONGEST_QUERY])))
        rows = self._file.query("SELECT label FROM terms ORDER BY frequency")
        labels = {fold(label): label for (label,) in rows}
        close = difflib.get_close_matches(wanted, labels, count, cutoff=0.7)
        holding = [label for label in reversed(labels) if wanted and wanted in label]
        found = [*close, *holding] or difflib.get_close_matches(wanted, labels, count, cutoff=0.4)
        return [labels[label] for label in dict.fromkeys(found)][:count]

    def _find(self, text: str) -> int | None:
        return self._file.spelt(spellings(text, self.language)) if len(text) <= LONGEST_QUERY else None

    def _number(self, text: str) -> int:
        if (number := self._find(text)) is None:
            raise UnknownTermError(text, self.nearest_spellings(text))
        return number

    def _votes(self, words: Iterable[str]) -> Counter[int]:
        """Points for the neighbours of these words, or of the words of a phrase that is no term."""
        found = (self._find(part) for word in words for part in ([word] if word in self else word.split()))
        given = {number for number in found if number is not None}
        votes: Counter[int] = Counter()
        for number in given:
            for link in self._links(number)[:SUGGESTION_RANKS]:
                if link.relation != "opposite":
                    votes[self._number(link.label)] += 10_000 // (link.rank + 5)
        # A word that is there already is no suggestion, for this category or another.
        votes.update(dict.fromkeys(given, -(10**9)))
        return votes

    def _links(self, number: int, terms: dict[int, Term] | None = None) -> tuple[TermLink, ...]:
        """What the judges approved comes first, even if the method missed it; what they rejected is gone."""
        links = self._file.links(number, terms)
        if not (verdicts := self._verdicts.get(number)):
            return tuple(links.values())
        approved = [other for other, similar in verdicts.items() if similar]
        named = self._file.terms(approved)
        missed = {other: TermLink(term.key, term.label, 0, 0.0) for other, term in named.items()}
        first = [replace(links.get(other) or missed[other], approved=True) for other in approved]
        rest = [link for other, link in links.items() if other not in verdicts]
        return tuple(replace(link, rank=rank) for rank, link in enumerate(first + rest, 1))

    @cached_property
    def _verdicts(self) -> dict[int, dict[int, bool]]:
        verdicts: dict[int, dict[int, bool]] = defaultdict(dict)
        for pair in Judgements(self._collection.database).decided() if self._curated else ():
            # Labels outlast a rebuild that changes keys.
            term, related = self._find(pair.term_label), self._find(pair.related_label)
            if term is not None and related is not None and term != related:
                verdicts[term][related] = verdicts[related][term] = pair.similar
        return verdicts


def _sentence_at(document: StoredDocument, offset: int) -> UsageExample:
    """The sentence around an offset, cut at a space where it goes past `REACH`."""
    text = document.text
    start, end = max(offset - REACH, 0), min(offset + REACH, len(text))
    if start > 0:
        start = text.find(" ", start, offset) + 1 or start
    if end < len(text) and (space := text.rfind(" ", offset, end)) > 0:
        end = space
    for gap in _BREAK.finditer(text, start, end):
        if not ("\n" in gap[0] or text[max(gap.start() - 1 - _UNABBREVIATED, 0) : gap.start() - 1].isalpha()):
            continue
        if gap.end() > offset:
            end = gap.start()
            break
        start = gap.end()
    return UsageExample(document.id, start, text[start:end])


def _spaced(text: str) -> bytes:
    """A space before each word, so that ``in`` finds only the beginnings of words."""
    return b" " + b" ".join(chunks(fold(text)))

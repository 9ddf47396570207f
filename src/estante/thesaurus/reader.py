"""A built thesaurus as people use it: looked up by any spelling, with their edits and verdicts."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from typing import Self

from estante.collection import Collection, StoredDocument
from estante.text.analyser import analyser_for
from estante.text.words import chunks, fold
from estante.thesaurus.curation import Curation
from estante.thesaurus.edits.model import DELETED
from estante.thesaurus.file import ThesaurusFile
from estante.thesaurus.model import Evidence, SharedContext, Term, TermEntry, TermLink, UsageExample

#: How many neighbours of each word a suggestion draws on.
SUGGESTION_RANKS = 20
SHARED_CONTEXTS = 6
#: An example reaches at most this many characters to each side of the term.
REACH = 160

#: A stop ends a sentence only after this many letters: "art. 5" and "Sr. Silva" go on.
_UNABBREVIATED = 4
_BREAK = re.compile(r"\n\s*|(?<=[.!?;])\s+")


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
        terms, built = self._curation.terms, int(self._file.query("SELECT count(*) FROM terms")[0][0])
        return built + sum((terms.heir(x) == x) - (x >= 0) for x in terms.touched)

    def __contains__(self, text: str) -> bool:
        return self._find(text) is not None

    def uncurated(self) -> "Thesaurus":
        """The same thesaurus as its method made it, whatever people edited or said."""
        return Thesaurus(self._file, self._collection, curated=False)

    def terms(self, count: int | None = None, skip: int = 0) -> list[Term]:
        """The terms, from the most typical of the collection down."""
        terms, end = self._curation.terms, None if count is None else skip + count
        touched = terms.touched
        sql = "SELECT number FROM terms ORDER BY typicality DESC, number LIMIT ?"
        numbers = [x for (x,) in self._file.query(sql, -1 if end is None else end + len(touched))]
        numbers += sorted((x for x in touched if x < 0), reverse=True)
        terms.load(numbers := [x for x in numbers if terms.heir(x) == x][skip:end])
        return list(map(terms.term, numbers))

    def fields(self) -> dict[str, list[Term]]:
        """The terms of each field, the most typical first; the largest field comes first."""
        fields = defaultdict(list)
        for term in self.terms():
            fields[term.field].append(term)
        return dict(sorted((x for x in fields.items() if x[0]), key=lambda item: -len(item[1])))

    def field_sizes(self) -> dict[str, int]:
        """How many terms each field has, the largest first."""
        terms = self._curation.terms
        sizes: Counter[str] = Counter()
        for name, size in self._file.query("SELECT field, count(*) FROM terms GROUP BY 1"):
            sizes[terms.field_name(name)] += size
        for number in terms.touched:
            sizes[terms.field_name(terms.built(number).field)] -= number >= 0
            sizes[terms.term(number).field] += terms.heir(number) == number
        return {name: size for name, size in sizes.most_common() if name and size}

    def deleted(self) -> list[Term]:
        """The terms that people deleted."""
        terms = self._curation.terms
        return sorted((terms.term(x) for x in terms.touched if terms.value(x, DELETED)), key=lambda x: x.key)

    def term(self, text: str) -> Term | None:
        """The term that `text` spells, in any inflection or case and with or without accents."""
        number = self._find(text)
        return None if number is None else self._curation.terms.term(number)

    def as_built(self, text: str) -> Term:
        """A term before people's edits. An unknown one raises `UnknownTermError`."""
        return self._curation.terms.built(self._number(text))

    def counted(self, text: str) -> list[str]:
        """The labels whose concordances make up a term's frequency: a new name may be in no document."""
        terms = self._curation.terms
        return [terms.built(member).label for member in terms.members(self._number(text))]

    def merged(self, text: str) -> list[str]:
        """The labels of the terms that were merged into this one."""
        terms = self._curation.terms
        return list(map(terms.label, terms.members(self._number(text))[1:]))

    def inherited(self, text: str) -> list[str]:
        """Those of a term's alternative labels that come from terms merged into it."""
        terms = self._curation.terms
        own = terms.own_alternatives(number := self._number(text))
        return [label for label in terms.alternatives(number) if label not in own]

    def entry(self, text: str, top: int | None = None) -> TermEntry:
        """A term with its `top` best links, or all. An unknown one raises `UnknownTermError`."""
        return self._curation.entry(self._number(text), top)

    def entries(self, top: int | None = None, *, prominent: bool = False) -> Iterator[TermEntry]:
        """Every term with its links, by key. The `prominent` ones are typed, approved or among the first."""
        return (self._curation.entry(x, top, prominent=prominent) for x in self._curation.listed())

    def stated(self, text: str) -> list[TermLink]:
        """The links that SKOS gives a term. One that only the other term lists has the rank 0."""
        return list(self._curation.stated(self._number(text)).values())

    def dropped(self, text: str) -> list[TermLink]:
        """A term's links that the judges rejected, or that someone removed."""
        return list(self._curation.dropped(self._number(text)).values())

    def vectors(self) -> Iterator[tuple[Term, tuple[float, ...]]]:
        """Every term with its vector at length 1, or zeros if it has no contexts; the most frequent first."""
        terms = sorted(self._curation.listed().items(), key=lambda item: -item[1].frequency)
        return ((term, self._file.array(number, "vector", "e")) for number, term in terms if number >= 0)

    def identifiers(self) -> dict[str, str]:
        """What names each term from one build to the next, by its key. It is nearly always the key."""
        earlier, added = dict(self._file.query("SELECT * FROM identifiers")), self._curation.terms.added
        listed = self._curation.listed().items()
        return {term.key: added.get(number) or earlier.get(term.key, term.key) for number, term in listed}

    def evidence(self, text: str, related: str) -> Evidence:
        """The contexts that two terms share, and a sentence that shows the link.

        That is the sentence that typed the link, else the related term's most telling one.
        """
        file, term, other = self._file, self._number(text), self._number(related)
        if term < 0 or other < 0:
            return Evidence((), None)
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
        return passages(self._curation, self._collection, self._number(text))

    def synonyms(self, text: str) -> list[TermLink]:
        """A term's other labels, synonyms and acronyms; none for an unknown term."""
        if (number := self._find(text)) is None:
            return []
        entry = self._curation.entry(number)
        labels = [entry.term.label, *entry.alternatives] if entry.alternatives else []
        others = [x for x in labels if fold(x) != fold(text)]
        own = [TermLink(entry.term.key, label, 0, 1.0, "synonym", "label", approved=True) for label in others]
        return own + [link for link in entry.links if link.relation == "synonym"]

    def suggest(self, words: Iterable[str], count: int = 10, *, avoiding: Iterable[str] = ()) -> list[str]:
        """Labels to add to a category that has these words, and that suit it better than those `avoiding`.

        A term earns more the nearer it is to more of the words (reciprocal rank fusion, Cormack et al. 2009).
        """
        ours, theirs = self._votes(words), self._votes(avoiding)
        label = self._curation.terms.label
        ranked = sorted(ours, key=lambda number: (theirs[number] - ours[number], number))
        return [label(number) for number in ranked if ours[number] > abs(theirs[number])][:count]

    def nearest_spellings(self, text: str, count: int = 5) -> list[str]:
        """The labels spelt most like `text`, then those that contain it."""
        return self._curation.nearest_spellings(text, count)

    @cached_property
    def _curation(self) -> Curation:
        return Curation.of(self._file, self._collection) if self._curated else Curation(self._file)

    def _find(self, text: str) -> int | None:
        return self._curation.terms.find(text)

    def _number(self, text: str) -> int:
        return self._curation.number(text)

    def _votes(self, words: Iterable[str]) -> Counter[int]:
        """Points for the neighbours of these words, or of the words of a phrase that is no term."""
        found = (self._find(part) for word in words for part in ([word] if word in self else word.split()))
        given = {number for number in found if number is not None}
        votes: Counter[int] = Counter()
        for number in given:
            for other, link in list(self._curation.links(number).items())[:SUGGESTION_RANKS]:
                if link.relation != "opposite":
                    votes[other] += 10_000 // (link.rank + 5)
        # A word that is there already is no suggestion, for this category or another.
        votes.update(dict.fromkeys(given, -(10**9)))
        return votes


def passages(curation: Curation, collection: Collection, number: int) -> list[UsageExample]:
    """Where the documents define a term, or one that was merged into it."""
    return [
        UsageExample(document.id, start, document.text[start:end])
        for member in curation.terms.members(number)
        for key, start, end in curation.file.definitions(member)
        for document in collection.documents.by_keys([key])
    ]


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

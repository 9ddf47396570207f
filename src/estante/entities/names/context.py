"""What one document says of its short forms: which fuller names they may stand for.

Nothing is decided here. Whether "Rio Leonel Brizola" is anyone's name shows only in the whole collection.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from estante.entities.categories import ORGANISATION, PERSON, PLACE
from estante.entities.name_lists import NameLists
from estante.entities.names.keys import VALUED, has_words_of, is_distinctive, listed_form
from estante.entities.rules.laws import laws
from estante.entities.rules.vocabulary import LAW, vocabulary
from estante.formats.entities import Entity
from estante.text.words import fold

#: How a short form is tied to a fuller name: it has some of its words; the same, but they seem two people;
#: it has its initials; it is defined as its acronym.
PART, BESIDE, INITIALS, DEFINED = "+", "!", "~", "="
#: A word that is in more of a document's names than this identifies none of them.
_CROWD = 12
#: Two names this near, in characters and with no sentence's end between them, appear together.
_NEAR = 200
_SENTENCE_END = re.compile(r"\w\w\w[.!?…]\W*\s|\n\s*\n")
_CAPITALISED_BEFORE, _ARTICLE_REACH = re.compile(r"[a-zà-ÿ,] ([A-Z][a-z]*) \Z"), 8
_BRACKET = re.compile(r"\s?[(\[]\s?|\s[-–—]\s")


@dataclass(slots=True)
class Mention:
    start: int
    end: int
    written: str
    key: str
    category: str
    value: str | None


def mentions_of(entities: Iterable[Entity], language: str, lists: NameLists) -> Iterator[Mention]:
    """An article of a law mentions the law too."""
    for entity in entities:
        category = entity.category or ""
        written, key = listed_form(entity.text, category, lists)
        if entity.value:
            # A law that is known by name has the key of that name, whoever finds it.
            named = category == LAW and not any(map(str.isdigit, entity.value))
            key = listed_form(entity.value, category, lists)[1] if named else entity.value
            written = " ".join(entity.text.split())
        at = entity.text.find(written)
        span = (entity.start, entity.end) if at < 0 else (entity.start + at, entity.start + at + len(written))
        yield Mention(*span, written, key, category, entity.value)
        if category == LAW and entity.type == "ARTIGO":
            cited = (law for law in laws(entity.text, vocabulary(language)) if law.type != entity.type)
            for law in mentions_of(cited, language, lists):
                yield replace(law, start=entity.start + law.start, end=entity.start + law.end)


def with_own_article(mention: Mention, text: str, lists: NameLists) -> Mention:
    """An article that has a capital within a sentence is part of the name: "he told The Times"."""
    if mention.category in (*VALUED, PERSON, PLACE) or not text.startswith(mention.written, mention.start):
        return mention
    before = _CAPITALISED_BEFORE.search(text, max(mention.start - _ARTICLE_REACH, 0), mention.start)
    if not before or before[1].lower() not in lists.articles:
        return mention
    return replace(mention, start=before.start(1), written=f"{before[1]} {mention.written}")


def contexts(mentions: Sequence[Mention], text: str, lists: NameLists) -> dict[str, str]:
    """For each key that may be a short form, its ties: each a sign and a fuller key, separated by bars."""
    names = [mention for mention in mentions if mention.category not in VALUED]
    by_key: dict[str, list[Mention]] = defaultdict(list)
    for mention in names:
        by_key[mention.key].append(mention)
    ties: dict[str, set[str]] = defaultdict(set)
    for key, tie in (*_parts(by_key, text, lists), *_acronyms(names, by_key, text, lists)):
        ties[key].add(tie)
    return {key: "|".join(sorted(found)) for key, found in ties.items()}


def _parts(by_key: dict[str, list[Mention]], text: str, lists: NameLists) -> Iterator[tuple[str, str]]:
    holders: dict[str, list[str]] = defaultdict(list)
    for key in by_key:
        # "Santos 2 Edinho" is a line of results, and nobody's name.
        stray = by_key[key][0].category == PERSON and any(map(str.isdigit, key))
        for word in set(key.split()) if " " in key and not stray else ():
            holders[word].append(key)
    for key, uses in by_key.items():
        words = fold(key).split() or [key]
        candidates = holders.get(max(words, key=len), ())
        for full in candidates if len(candidates) <= _CROWD else ():
            if len(full) <= len(key):
                continue
            kinds, whole = {mention.category for mention in (*uses, *by_key[full])}, full.split()
            at_an_end = words in (whole[: len(words)], whole[-len(words) :])
            if (PERSON in kinds and has_words_of(whole, words)) or (ORGANISATION in kinds and at_an_end):
                beside = len(words) > 1 and _are_two(uses, by_key[full], text, lists)
                yield key, (BESIDE if beside else PART) + full


def _are_two(short: list[Mention], full: list[Mention], text: str, lists: NameLists) -> bool:
    """Whether a document sets two names side by side, or brings in "João Pedro Silva" after "João Silva".

    A title is apart from the text below it. Other line breaks may be those of a list or of a narrow column.
    """
    title = text.find("\n", 0, _NEAR)
    body = sorted((x for x in (*short, *full) if x.start > title), key=lambda mention: mention.start)
    if len({mention.key for mention in body}) < 2:
        return False
    words, whole = short[0].key.split(), full[0].key.split()
    inner = (words[0], words[-1]) == (whole[0], whole[-1])
    if inner and body[0].key == short[0].key and not is_distinctive(short[0].key, lists):
        return True
    return any(
        one.key != other.key
        and other.start - one.end <= _NEAR
        and not _SENTENCE_END.search(text, max(one.end - 3, 0), other.start)
        for one, other in pairwise(body)
    )


def _acronyms(
    names: Sequence[Mention], by_key: dict[str, list[Mention]], text: str, lists: NameLists
) -> Iterator[tuple[str, str]]:
    spelt: dict[str, list[str]] = defaultdict(list)
    for key in by_key:
        if " " in key:
            spelt["".join(word[0] for word in key.split() if word not in lists.stop)].append(key)
    for key, uses in by_key.items():
        if " " not in key and uses[0].written.isupper():
            yield from ((key, INITIALS + full) for full in spelt.get(fold(key), [])[:_CROWD])
    for one, other in pairwise(names):
        if _BRACKET.fullmatch(text, one.end, other.start):
            for short, full in ((one, other), (other, one)):
                if (
                    " " not in short.key
                    and full.category != PERSON
                    and _is_drawn_from(fold(short.key), full.key)
                ):
                    yield short.key, DEFINED + full.key


def _is_drawn_from(acronym: str, name: str) -> bool:
    """As ANVISA is from Agência Nacional de Vigilância Sanitária (Schwartz and Hearst, 2003)."""
    letters, words = iter(name), name.split()
    if len(words) < 2 or len(acronym) < 2 or acronym in words or acronym[0] != name[0]:
        return False
    return all(letter in letters for letter in acronym) and any(word[0] in acronym[1:] for word in words[1:])

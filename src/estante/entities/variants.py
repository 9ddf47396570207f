"""Which mentions in one document are of the same name: "Dr. Silva" and "Rui Silva", "STF" and its words."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import pairwise

from estante.formats.entities import Entity
from estante.language.profile import profile
from estante.text.analyser import name_words
from estante.text.words import WORD, fold

#: Dates and amounts: what they say lies in their punctuation too, and they have no variants.
NOT_NAMES = ("TEMPO", "VALOR")
PERSON, ORGANISATION = "PESSOA", "ORGANIZACAO"

_DOTTED = re.compile(r"\b(?:[^\W\d_][./]){1,8}[^\W\d_]\b")
_PREFIXED = re.compile(r"\w+-")
_ACRONYM = re.compile(r"[A-Z]{2,8}")
#: A word that is in more of a document's names than this identifies none of them.
_CROWD = 50


def name_key(written: str, category: str | None, language: str) -> str:
    """A name without case, accents and punctuation, a person's titles or a company's legal form."""
    if category in NOT_NAMES:
        return " ".join(fold(written).split())
    possessive, variants = _spelling_rules(language)
    plain = possessive.sub("", fold(written))
    if category != PERSON:
        plain = _DOTTED.sub(lambda letters: re.sub("[./]", "", letters[0]), plain)
    words, lists = WORD.findall(plain), _lists(language)
    if len(words) > 1 and words[0] in lists["article"]:
        del words[0]
    while category == ORGANISATION and len(words) > 1 and words[-1] in lists["legal-form"]:
        del words[-1]
    if category == PERSON and _PREFIXED.match(plain) and len(words) > 2 and _is_title(words[1:], language):
        del words[0]
    while category == PERSON and len(words) > 1 and _is_title(words, language):
        del words[0]
    words[1:-1] = [variants.get(word, word) for word in words[1:-1]]
    return " ".join(words) or plain


def resolve(entities: Sequence[Entity], language: str) -> list[tuple[str, str]]:
    """For each of a document's mentions, its own key and that of the fullest name that it stands for."""
    keys = [name_key(entity.text, _keyed_as(entity), language) for entity in entities]
    mentions = list(zip(entities, keys, strict=True))
    people = _fuller_people({key for entity, key in mentions if _is_individual(entity)}, language)
    expansions = _expansions([pair for pair in mentions if pair[0].category not in NOT_NAMES], language)
    return [(key, (people if _is_individual(it) else expansions).get(key, key)) for it, key in mentions]


def is_distinctive(key: str, language: str) -> bool:
    """Whether a short form is rare enough to mean the same in other documents: "Lula", but not "Silva"."""
    lists = _lists(language)
    return not all(any(word in lists[kind] for kind in ("man", "woman", "surname")) for word in key.split())


def is_ending(short: str, full: str, language: str) -> bool:
    """Whether a person's name ends in these surnames, as "pedro passos coelho" does in "passos coelho"."""
    return " " in short and full.endswith(f" {short}") and _abbreviates(short.split(), full.split(), language)


@cache
def _lists(language: str) -> dict[str, frozenset[str]]:
    return defaultdict(frozenset, name_words(language))


@cache
def _spelling_rules(language: str) -> tuple[re.Pattern[str], dict[str, str]]:
    """What finds a possessive ending, and the word that each variant of a link stands for."""
    lists = profile(language).sections("name-links")
    endings = "|".join(map(re.escape, lists.get("possessive", ())))
    variants = dict(entry.partition(">")[::2] for entry in lists.get("variants", ()))
    return re.compile(f"(?:{endings})$"), variants


def _keyed_as(entity: Entity) -> str | None:
    """An office or a group keeps its titles."""
    return None if entity.category == PERSON and not _is_individual(entity) else entity.category


def _is_individual(entity: Entity) -> bool:
    return entity.category == PERSON and entity.type in ("INDIVIDUAL", None)


def _is_title(words: Sequence[str], language: str) -> bool:
    """Whether the first word is a title. In "ministro da Saúde" the office is the name."""
    (word, following), lists = words[:2], _lists(language)
    stop = profile(language).stop_words
    return (word in lists["title"] or word in lists["office"]) and following not in stop


def _fuller_people(keys: Iterable[str], language: str) -> dict[str, str]:
    """Each name that abbreviates exactly one other person's, and that name."""
    fuller: dict[str, str] = {}
    holders: dict[str, list[str]] = defaultdict(list)
    for key in sorted(keys, key=lambda key: (-len(key), key)):
        words = key.split()
        candidates = holders[max(words, key=len)]
        fitting = [other for other in candidates[:_CROWD] if _abbreviates(words, other.split(), language)]
        if len(fitting) == 1 and len(candidates) <= _CROWD:
            fuller[key] = fitting[0]
        elif not fitting:
            for word in set(words):
                holders[word].append(key)
    return fuller


def _abbreviates(short: Sequence[str], full: Sequence[str], language: str) -> bool:
    """Some of the words or their initials, in order; but not a father's name for his son's."""
    lists = _lists(language)
    if full[-1] in lists["generation"] and short[-1] != full[-1] and len(short) > 1:
        return False
    if (short[0] in lists["man"] or short[0] in lists["woman"]) and short[0] != full[0]:
        return False
    remaining = iter(full)
    return all(any(word in (other, other[0]) for other in remaining) for word in short)


def _expansions(mentions: Sequence[tuple[Entity, str]], language: str) -> dict[str, str]:
    """Each acronym that follows its name, or else has the initials of exactly one name, and that name."""
    spelt: dict[str, set[str]] = defaultdict(set)
    stop = profile(language).stop_words
    for entity, key in mentions:
        if " " in key and entity.category != PERSON:
            spelt["".join(word[0] for word in key.split() if word not in stop)].add(key)
    acronyms = {key for entity, key in mentions if _ACRONYM.fullmatch(entity.text.replace(".", ""))}
    found = {key: next(iter(spelt[key])) for key in acronyms if len(spelt[key]) == 1}
    for (before, name), (entity, key) in pairwise(mentions):
        beside = entity.start - before.end <= 3 and before.category == entity.category
        if beside and key in acronyms and " " in name and _is_drawn_from(key, name):
            found[key] = name
    return found


def _is_drawn_from(acronym: str, name: str) -> bool:
    """As ANVISA is from Agência Nacional de Vigilância Sanitária (Schwartz and Hearst, 2003)."""
    letters = iter(name)
    return acronym[0] == name[0] and all(letter in letters for letter in acronym) and len(acronym) > 2

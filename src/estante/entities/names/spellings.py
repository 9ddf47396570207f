"""Keys that are one name wherever they occur: by their spelling, or because a span took in too much."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import product
from unicodedata import normalize

from estante.entities.names.forms import PARAMETERS, Forms
from estante.entities.names.keys import EVENT, ORGANISATION, PERSON, PLACE, is_distinctive, listed_form
from estante.entities.names.kinds import evident_category
from estante.entities.names.lists import NameLists
from estante.entities.rules.vocabulary import LAW
from estante.text.words import fold

#: The accents that spelling reforms and carelessness change: grave, acute, circumflex and diaeresis.
_WEAK_ACCENTS = re.compile("[\u0300-\u0302\u0308]")
_SOUNDS = str.maketrans("zy", "si")
_SILENT = re.compile(r"(?<=t)h|(\w)(?=\1)")
_LAW_YEAR = re.compile(r"(?<=\d)/\d{4}")
#: With this many words, a span in which a given name follows a surname is two people.
_TWO_PEOPLE = 6


def respellings(forms: Forms, lists: NameLists) -> dict[str, str]:
    """Each key that is another spelling of a commoner one, and that one."""
    alike: dict[tuple[str, str], list[str]] = defaultdict(list)
    for key, kind in forms.kinds.items():
        if " " not in key:
            alike["", fold(key)].append(key)
        elif kind == PERSON:
            alike[kind, _sound(key, lists)].append(key)
        elif kind == LAW:
            alike[kind, _LAW_YEAR.sub("", key)].append(key)
        else:
            alike["", key.replace(" ", "")].append(key)
    same = dict(_plurals(forms, lists)) | dict(_listed(forms, lists))
    for (kind, plain), keys in alike.items():
        if len(keys) < 2 or (kind == PERSON and not is_distinctive(keys[0], lists)):
            continue
        if kind == LAW:  # a law cited without its year, if only one year has that number
            same |= {plain: max(keys, key=len)} if len(keys) == 2 and plain in keys else {}
            continue
        keys.sort(key=lambda key: (key not in same, -forms.documents[key], key))
        for place, key in enumerate(keys):
            fitting = (other for other in keys[:place] if kind or _is_spelling(key, other, forms))
            if key not in same and (other := next(fitting, None)):
                same[key] = same.get(other, other)
    return same


def overgrown(forms: Forms, lists: NameLists) -> dict[str, slice]:
    """The people's names that have another name stuck to them, and which of their words are the name."""
    found = {}
    for key, kind in forms.kinds.items():
        if kind == PERSON and key.count(" ") > 1 and (kept := _proper_part(key.split(), forms, lists)):
            found[key] = kept
    return found


def _proper_part(words: list[str], forms: Forms, lists: NameLists) -> slice | None:
    own = forms.documents[" ".join(words)]

    def is_person(part: list[str]) -> bool:
        key = " ".join(part)
        return len(part) > 1 and forms.kinds.get(key) == PERSON and forms.documents[key] >= own

    def is_elsewhere(part: list[str]) -> bool:
        key = " ".join(part)
        if any(word in lists.given or word in lists.common for word in part):
            return False
        return key in lists.places or (
            forms.kinds.get(key) in (PLACE, ORGANISATION) and forms.documents[key] > own
        )

    def ends_elsewhere(part: list[str]) -> bool:
        """As "Procon" and "ex-governador de São Paulo" do. One place alone may be a name: Argentina Sá."""
        if len(part) < _TWO_PEOPLE - 1 and (part[0] in lists.given or part[0] in lists.common):
            return False
        tails = (" ".join(part[at:]) for at in range(len(part)) if not at or part[at - 1] in lists.stop)
        kinds = (ORGANISATION, PLACE) if len(part) > 1 else (ORGANISATION,)
        return any(forms.kinds.get(key) in kinds and forms.documents[key] > own for key in tails)

    for cut in range(1, len(words)):
        before, after = words[:cut], words[cut:]
        if before[-1] in lists.stop or after[0] in lists.stop:
            continue
        if len(after) > 1 and (after[0] in lists.given or is_person(after)) and ends_elsewhere(before):
            return slice(cut, None)
        if is_person(after) and is_elsewhere(before):
            return slice(cut, None)
        if min(cut, len(after)) > 1 and after[0] in lists.given and before[-1] not in lists.given:
            long = len(words) >= _TWO_PEOPLE and before[-1] in lists.common
            if long or is_person(after) or is_person(before):
                return slice(cut, None)
        # Many surnames are places too, so the part before must be much the better known.
        known = is_person(before) and forms.documents[" ".join(before)] > PARAMETERS.outnumbered * own
        if known and (is_elsewhere(after) or is_person(after)):
            return slice(cut)
    return None


def _plurals(forms: Forms, lists: NameLists) -> Iterator[tuple[str, str]]:
    """English puts "the Oscars" and "Lib Dems" in the singular before a noun. But Time is not the Times."""
    for key, ending in product(forms.kinds, lists.plural_endings):
        if (plural := key + ending) in forms.kinds:
            kinds = {evident_category(each, lists) or forms.kinds[each] for each in (key, plural)}
            if kinds == {EVENT} or (kinds == {ORGANISATION} and " " in key):
                yield key, plural


def _listed(forms: Forms, lists: NameLists) -> Iterator[tuple[str, str]]:
    """A listed form counts only if the collection uses it so: "MS" is a ministry too."""
    for groups, kinds in ((lists.same_places, [PLACE]), (lists.same_organisations, [ORGANISATION, PLACE])):
        for writings in groups:
            keys = [listed_form(written, PLACE, lists)[1] for written in writings]
            used = [key for key in keys if forms.kinds.get(key) in kinds]
            yield from ((key, used[0]) for key in used)


def _is_spelling(key: str, other: str, forms: Forms) -> bool:
    """Petrobrás is Petrobras, but Franca is not França, nor IRA Irã."""
    one, two = (normalize("NFD", each.lower()) for each in (key, other))
    if forms.kinds[key] != forms.kinds[other]:
        # A tagger is unsure of a word in capitals, but IRA is not a man called Ira.
        return one == two and PERSON not in (forms.kinds[key], forms.kinds[other]) and len(key) > 2
    if " " in key or " " in other or _WEAK_ACCENTS.sub("", one) == _WEAK_ACCENTS.sub("", two):
        return True
    return len(key) >= PARAMETERS.long_word and (key.isascii() or other.isascii())


def _sound(key: str, lists: NameLists) -> str:
    """Luiz de Mello and Luís Melo sound alike."""
    return _SILENT.sub("", " ".join(_content(key.split(), lists)).translate(_SOUNDS))


def _content(words: Iterable[str], lists: NameLists) -> Iterator[str]:
    return (word for word in words if word not in lists.links.values())

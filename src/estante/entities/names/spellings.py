"""Keys that are one name wherever they occur, because they are spellings of it."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import product
from unicodedata import normalize

from estante.entities.categories import EVENT, ORGANISATION, PERSON, PLACE
from estante.entities.name_lists import NameLists
from estante.entities.names.forms import PARAMETERS, KeyStatistics
from estante.entities.names.keys import is_distinctive, listed_form
from estante.entities.names.kinds import evident_category
from estante.entities.rules.vocabulary import LAW
from estante.text.words import fold

#: The accents that spelling reforms and carelessness change: grave, acute, circumflex and diaeresis.
_WEAK_ACCENTS = re.compile("[\u0300-\u0302\u0308]")
_SOUNDS = str.maketrans("zy", "si")
_SILENT = re.compile(r"(?<=t)h|(\w)(?=\1)")
_LAW_YEAR = re.compile(r"(?<=\d)/\d{4}")


def canonical_spellings(forms: KeyStatistics, lists: NameLists) -> dict[str, str]:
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


def _plurals(forms: KeyStatistics, lists: NameLists) -> Iterator[tuple[str, str]]:
    """English puts "the Oscars" and "Lib Dems" in the singular before a noun. But Time is not the Times."""
    for key, ending in product(forms.kinds, lists.plural_endings):
        if (plural := key + ending) in forms.kinds:
            kinds = {evident_category(each, lists) or forms.kinds[each] for each in (key, plural)}
            if kinds == {EVENT} or (kinds == {ORGANISATION} and " " in key):
                yield key, plural


def _listed(forms: KeyStatistics, lists: NameLists) -> Iterator[tuple[str, str]]:
    """A listed form counts only if the collection uses it so: "MS" is a ministry too."""
    for groups, kinds in ((lists.same_places, [PLACE]), (lists.same_organisations, [ORGANISATION, PLACE])):
        for writings in groups:
            keys = [listed_form(written, PLACE, lists)[1] for written in writings]
            used = [key for key in keys if forms.kinds.get(key) in kinds]
            yield from ((key, used[0]) for key in used)


def _is_spelling(key: str, other: str, forms: KeyStatistics) -> bool:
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

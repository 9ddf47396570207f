"""Spans in which a tagger joined a person's name to a place, an employer or another person."""

from estante.entities.categories import ORGANISATION, PERSON, PLACE
from estante.entities.name_lists import NameLists
from estante.entities.names.forms import PARAMETERS, KeyStatistics

#: With this many words, a span in which a given name follows a surname is two people.
_TWO_PEOPLE = 6


def span_cuts(forms: KeyStatistics, lists: NameLists) -> dict[str, slice]:
    """The people's names that have another name stuck to them, and which of their words are the name."""
    found = {}
    for key, kind in forms.kinds.items():
        if kind == PERSON and key.count(" ") > 1 and (kept := _proper_part(key.split(), forms, lists)):
            found[key] = kept
    return found


def _proper_part(words: list[str], forms: KeyStatistics, lists: NameLists) -> slice | None:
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

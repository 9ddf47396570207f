"""Each name's row of the list: its heading, its category and its counts."""

import sqlite3
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import count, groupby
from operator import attrgetter, itemgetter
from typing import NamedTuple

from estante.entities.categories import PERSON, PLACE
from estante.entities.name_lists import NameLists
from estante.entities.names.forms import PARAMETERS
from estante.entities.names.keys import ACRONYM_LETTERS, NOT_NAMES, VALUED, listed_form
from estante.entities.names.kinds import evident_category, is_generic, usual_category
from estante.entities.rules.vocabulary import LAW
from estante.text.words import fold, letters

_STALE = "IN (SELECT entry FROM stale)"


class _Writing(NamedTuple):
    entry: str
    key: str
    written: str
    value: str | None
    category: str
    cue: str
    mentions: int
    documents: int


def aggregate_entries(connection: sqlite3.Connection, lists: NameLists) -> None:
    """Make the rows of the stale entries again."""
    query = connection.execute
    query(f"DELETE FROM entries WHERE entry {_STALE}")
    labels = {entry: rest for entry, *rest in query("SELECT entry, name, category, hidden FROM labels")}
    shared = f"SELECT entry FROM variants WHERE entry {_STALE} GROUP BY entry HAVING count(*) > 1"
    counted = dict(
        query(
            "SELECT entry, count(DISTINCT doc) FROM variants CROSS JOIN mentions USING (variant) "
            f"WHERE entry IN ({shared}) GROUP BY entry"
        )
    )
    rows = []
    columns = "entry, key, shown, value, category, cue, mentions, documents"
    stale = query(f"SELECT {columns} FROM variants WHERE entry {_STALE} ORDER BY entry")
    for entry, own in groupby(stale, itemgetter(0)):
        writings = list(map(_Writing._make, own))
        name, given, hidden = labels.get(entry, (None, None, False))
        category = usual_category(writings)
        heading = _heading(writings, category, lists)
        if category in VALUED:
            # An article of no stated law is another one in each document.
            minor = category in NOT_NAMES or (category == LAW and heading[0].islower())
        else:
            category, minor = evident_category(heading, lists) or category, is_generic(heading, lists)
        if given:
            category, minor = given, given in NOT_NAMES
        mentions, documents = sum(x.mentions for x in writings), counted.get(entry, writings[0].documents)
        rows.append((entry, name or heading, category, mentions, documents, minor, hidden))
    insert = "INSERT OR IGNORE INTO entries VALUES (?, ?, ?, ?, ?, ?, ?)"
    if connection.executemany(insert, sorted(rows, key=itemgetter(3), reverse=True)).rowcount < len(rows):
        # A heading must open one entry, so a namesake is numbered.
        stored = {entry for (entry,) in query(f"SELECT entry FROM entries WHERE entry {_STALE}")}
        for entry, name, *rest in (row for row in rows if row[0] not in stored):
            next(n for n in count(2) if query(insert, [entry, f"{name} ({n})", *rest]).rowcount)
    query("DELETE FROM stale")


def _heading(writings: Sequence[_Writing], category: str, lists: NameLists) -> str:
    """A value, or else the usual writing of the fullest form that enough documents bear out."""
    if values := [each.value for each in writings if each.value]:
        return max(sorted(values), key=len)
    if len(writings) == 1:
        return writings[0].written
    forms: dict[str, Counter[str]] = defaultdict(Counter)
    for each in sorted(writings, key=attrgetter("written")):
        forms[fold(listed_form(each.written, category, lists)[1])][each.written] += each.documents
    documents = {form: own.total() for form, own in forms.items()}
    chosen = commonest = max(documents, key=documents.__getitem__)
    if full := [form for form in forms if " " in form]:
        best = max(full, key=lambda form: (documents[form], len(form)))
        spells_out = commonest not in best.split() and documents[best] >= PARAMETERS.habit
        if category == PERSON:
            # One document's longer span may be a tagger's slip, unless it only adds what names are made of.
            usual = {
                x for x in full if all(w in best or w in lists.given or w in lists.common for w in x.split())
            }
            sure = (x for x in full if documents[x] >= min(2, documents[best]) or x in usual)
            chosen = max((x for x in sure if _rivals(documents[x], documents[best])), key=len)
        elif spells_out or _rivals(documents[best], documents[commonest]):
            chosen = best
    chosen = next(
        (chosen + x for x in lists.plural_endings if chosen + x in forms and category != PERSON), chosen
    )
    if category == PLACE and _usual_writing(forms[chosen]).isupper():  # Bahia, not BA
        spelt = (form for form in forms if not _usual_writing(forms[form]).isupper())
        chosen = max(spelt, key=documents.__getitem__, default=chosen)
    return _usual_writing(forms[chosen])


def _rivals(documents: int, most: int) -> bool:
    return documents * PARAMETERS.outnumbered >= most


def _usual_writing(writings: Counter[str]) -> str:
    """The commonest of one form's writings. A long word in capitals comes from a heading or a dateline."""

    def rank(written: str) -> tuple[bool, int, bool, int]:
        shouted = written.isupper() and (len(letters(written)) > ACRONYM_LETTERS or not written.isascii())
        shouted |= any(x.isupper() and len(letters(x)) > ACRONYM_LETTERS for x in written.split())
        return not shouted and not written.islower(), writings[written], not written.isascii(), -len(written)

    return max(writings, key=rank)

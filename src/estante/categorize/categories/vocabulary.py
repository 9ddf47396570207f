"""The words in which schemes are written, in all languages at once: a scheme does not say its own."""

import re
from functools import cache

from estante.collection.scheme import Category
from estante.formats.grid import column_key
from estante.formats.text import typed_key
from estante.language.profile import phrases_of_all_languages

#: What a column, a key or a labelled line may say of a category.
FIELDS = ("code", "words", "description", "definition", "exclusions")


def phrases(section: str) -> tuple[str, ...]:
    """The entries under one heading of each language's ``schemes.txt``."""
    return phrases_of_all_languages("schemes", section)


@cache
def any_of(*sections: str) -> str:
    """A pattern for the entries under these headings as whole words, with or without their accents."""
    forms = {form for name in sections for entry in phrases(name) for form in (entry, typed_key(entry))}
    longest_first = sorted(forms, key=lambda form: (-len(form), form))
    choices = "|".join(map(re.escape, longest_first)).replace("\\ ", r"\s")
    return rf"(?<!\w)(?i:{choices})(?![\w-])"


def role_of(heading: str, *, exactly: bool = False) -> str:
    """What a column or key holds, as a heading of ``schemes.txt``, or "" if it is not known.

    Unless `exactly`, a longer heading is known by its first or last word: "Código do assunto", "parent_id".
    """
    roles, key = _roles(), column_key(heading)
    if key in roles or exactly or "," in heading:
        return roles.get(key, "")
    words = re.findall(r"[^\W\d_]+", typed_key(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading[:80])))
    if not 0 < len(words) <= 4:
        return ""
    stem, numbered = "".join(words), any(map(str.isdigit, key))
    first, last = roles.get(words[0], ""), roles.get(words[-1], "")
    if numbered and stem in map(typed_key, phrases("level")):
        return "level"
    if "parent" in (first, last):
        return "parent"
    if "code" in (first, last):
        return "code"
    if numbered and "depth" in (first, last):
        return "level"
    if stem.startswith("sub") and roles.get(re.sub("^(?:sub)+", "", stem)) in ("name", "rank"):
        return "rank"
    return roles.get(stem) or (first if first in FIELDS else "")


def is_title(name: str) -> bool:
    """Whether a line says only that the categories follow."""
    pattern = f"{any_of('title-word')}|^{any_of('title-start')}|^{any_of('title')}$"
    return re.search(pattern, typed_key(name)) is not None


def is_catch_all(category: Category) -> bool:
    """Whether by its name it takes what its siblings do not: "Outros", "Demais tributos", "… n.e.c."."""
    whole, start, end = any_of("catch-all"), any_of("catch-all-start"), any_of("catch-all-end")
    pattern = rf"^\W*{start}|{end}\W*$|^\W*{whole}\W*$|(?: [-–—]|[:(/]) ?{start}\W*$"
    return re.search(pattern, typed_key(category.name)) is not None


@cache
def _roles() -> dict[str, str]:
    roles = ("path", "rank", "counter", "depth", "parent", "children", "name", *FIELDS)
    return {column_key(entry): role for role in roles for entry in phrases(role)}

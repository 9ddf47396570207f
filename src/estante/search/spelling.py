"""Near spellings that the collection has: "Dominghetti" offers "Dominguetti"."""

import re
from itertools import islice
from string import ascii_lowercase

from estante.search.reader import Index
from estante.search.syntax import operator_words
from estante.text.analyser import form_of
from estante.text.words import WORD, fold

#: The most queries that are offered, and the most words of a query that are looked at.
SUGGESTIONS, CHECKED_WORDS = 3, 12
#: The fewest letters in a word that may differ by one edit, and by two.
ONE_EDIT, TWO_EDITS = 4, 7
#: The fewest in a word that the collection has, such as a name, for its other spellings to be offered.
VARIANT = 5
_REMEMBERED = 10_000
_SAME_SOUNDS = str.maketrans("zywkg", "sivcj", "h")


def suggestions(text: str, index: Index) -> tuple[str, ...]:
    """The query with its doubtful words spelt otherwise, the likeliest first. Its operators stay."""
    missing: dict[re.Match[str], list[str]] = {}
    variants: dict[re.Match[str], list[str]] = {}
    for word in islice(WORD.finditer(text), CHECKED_WORDS):
        if word[0] not in operator_words() and not text.startswith("*", word.end()):
            found, others = _remembered(word[0], index)
            if others:
                (variants if found else missing)[word] = others
    best = {word: others[0] for word, others in missing.items()}
    changes = [{word: other} for word, others in (missing or variants).items() for other in others]
    return tuple(dict.fromkeys(_respelt(text, best | change) for change in changes))[:SUGGESTIONS]


def _remembered(word: str, index: Index) -> tuple[bool, list[str]]:
    known: dict[str, tuple[bool, list[str]]] = index.memo.setdefault("spellings", {})
    if word not in known:
        if len(known) > _REMEMBERED:
            known.clear()
        known[word] = _near_spellings(word, index)
    return known[word]


def _near_spellings(word: str, index: Index) -> tuple[bool, list[str]]:
    """Whether the collection has a word, and the forms to offer for it, the commonest first.

    For a word that it has, spellings are offered only among names and words that the lexicon lacks.
    """
    tokens = {view: view.analyser.tokens(word)[0] for view in index.views.values()}
    folded = fold(form_of(tokens[index]))
    if len(folded) < ONE_EDIT or not folded.isalpha():
        return True, []
    own = {form_of(x) for view, token in tokens.items() for x in view.inflections(token)}
    if own and (len(folded) < VARIANT or _is_ordinary(folded, index)):
        return True, []
    counts = _occurrences(index, _edits(folded))
    if not counts and not own and len(folded) >= TWO_EDITS:
        counts = _occurrences(index, _within_two_edits(folded, index))
    others = [x for x in counts if x not in own]
    if own:
        others = [x for x in others if _is_variant(folded, fold(x)) and not _is_ordinary(fold(x), index)]
    return bool(own), sorted(others, key=lambda form: (-counts[form], form))[:SUGGESTIONS]


def _is_variant(name: str, other: str) -> bool:
    """Whether a name one edit away may be the same: "Sousa" for "Souza", but not "Saulo" for "Paulo"."""
    sounds = {re.sub(r"(.)\1", r"\1", each.translate(_SAME_SOUNDS)) for each in (name, other)}
    return len(sounds) == 1 or (len(name) >= TWO_EDITS and (name[0], name[-1]) == (other[0], other[-1]))


def _is_ordinary(folded: str, index: Index) -> bool:
    """Whether a lexicon has it as a stop word or as a word that inflects, which a name does not."""
    return any(
        folded in view.analyser.stop_forms
        or any(len(x.forms) > 1 for x in view.vocabulary.lexicon.readings(folded))
        for view in index.views.values()
    )


def _edits(word: str) -> set[str]:
    """Each spelling with one letter left out, put in, changed, or swapped with the next (Damerau 1964)."""
    cuts = [(word[:at], word[at:]) for at in range(len(word) + 1)]
    found = {a + b[1:] for a, b in cuts} | {a + b[1:2] + b[:1] + b[2:] for a, b in cuts}
    found |= {a + letter + rest for a, b in cuts for rest in (b, b[1:]) for letter in ascii_lowercase}
    return found - {word}


def _within_two_edits(word: str, index: Index) -> set[str]:
    from rapidfuzz.distance import OSA
    from rapidfuzz.process import extract

    choices = [
        x for view in index.views.values() for x in view.vocabulary.of_length(len(word) - 2, len(word) + 2)
    ]
    return {found for found, _, _ in extract(word, choices, scorer=OSA.distance, score_cutoff=2, limit=None)}


def _occurrences(index: Index, spellings: set[str]) -> dict[str, int]:
    counts: dict[str, int] = {}
    for view in index.views.values():
        for token, count in view.vocabulary.spelt(spellings).items():
            if not view.analyser.is_stop(token):
                counts[form_of(token)] = counts.get(form_of(token), 0) + count
    return counts


def _respelt(text: str, changes: dict[re.Match[str], str]) -> str:
    """Each new word takes the capitals of the one that it replaces."""
    for word in sorted(changes, key=re.Match.start, reverse=True):
        new = changes[word]
        cased = new.upper() if word[0].isupper() else new.capitalize() if word[0][0].isupper() else new
        text = text[: word.start()] + cased + text[word.end() :]
    return text

"""The four forms in which a text goes to a classifier (Bossois 2010, 5.4.2)."""

from estante.discourse.mentions import ELLIPSIS, FORMS, NOMINAL, PRONOUN
from estante.discourse.structure import Structure
from estante.errors import UnknownNameError

#: 1: the text as it is. 2: its nouns, names and pronouns. 3 and 4: those terms, with each anaphor replaced by
#: its antecedent (3) or followed by it (4).
MODES = (1, 2, 3, 4)


def check_mode(mode: int) -> None:
    if mode not in MODES:
        raise UnknownNameError("unknown.text-mode", str(mode), map(str, MODES))


def mode_terms(structure: Structure, mode: int) -> list[str]:
    """The terms of mode 2, 3 or 4 in reading order: lemmas in lower case, and names as written."""
    check_mode(mode)
    referents = structure.referents()
    terms: list[str] = []
    for kind, term, antecedent, form in zip(
        structure.kind, structure.term, structure.antecedent, structure.form, strict=True
    ):
        own = [term] if kind == PRONOUN or kind in NOMINAL else []
        resolves = mode > 2 and antecedent >= 0 and FORMS[form] != "apposition" and (own or kind == ELLIPSIS)
        if resolves and (referent := referents[antecedent]) >= 0:
            own = [*own, structure.term[referent]] if mode == 4 else [structure.term[referent]]
        terms += own
    return terms


def rewrite(structure: Structure, text: str, mode: int) -> str:
    """The document's text in one of the `MODES`."""
    return text if mode == 1 else " ".join(mode_terms(structure, mode))

"""Brazil's CPF and CNPJ, and Portugal's NIF. Only a number whose check digits are right is one."""

import re
from collections.abc import Iterator

from estante.entities.rules.contacts import international
from estante.entities.rules.vocabulary import END, IDENTIFIER, LOOSE_END, LOOSE_START, Vocabulary, entity
from estante.formats.entities import Entity

_DOT, _DASH = r"(?:\.\s{0,2}| )?", r"(?: ?[-–./] ?| )?"
_NUMBER = re.compile(
    rf"(?=[0-9A-Z])(?!(?:CPF|NIF|CNPJ)[0-9])(?:{LOOSE_START}|(?<=CPF|NIF)|(?<=CNPJ))(?:"
    rf"(?P<CNPJ>[0-9A-Z]{{2}}(?:(?:\.\s{{0,2}})?[0-9A-Z]{{3}}){{2}}"
    rf"(?: ?/ ?|\.)?[0-9A-Z]{{4}}{_DASH}[0-9]{{2}})"
    rf"|(?P<CPF>[0-9]{{3}}{_DOT}[0-9]{{3}}{_DOT}[0-9]{{3}}{_DASH}[0-9]{{2}})"
    rf"|(?P<NIF>(?:PT ?)?[0-9]{{3}}[ .\xa0]?[0-9]{{3}}[ .\xa0]?[0-9]{{3}}{END})){LOOSE_END}"
)
#: Punctuation that no other number has. One in a hundred runs of bare digits passes a check by chance.
_UNMISTAKABLE = re.compile(r"(?s)(?:\d{3}(?:\.\s*)?){3} ?[-–] ?\d\d|.*/.*[-–].*|\d{8}/?000\d-?\d\d|PT.*")


def tax_numbers(text: str, words: Vocabulary) -> Iterator[Entity]:
    for match in _NUMBER.finditer(text):
        known = _UNMISTAKABLE.fullmatch(match[0]) or _is_announced(match, words)
        if known and (value := tax_number(match.lastgroup or "", match[0])):
            yield entity(match, IDENTIFIER, match.lastgroup, value)


def _is_announced(match: re.Match[str], words: Vocabulary) -> bool:
    """In "NIF 501964843, tel. 912345675" the second number passes the check too, but the nearer word wins."""
    tax, phone = (words.cue_end(cue, match.string, match.start()) for cue in ("tax-cue", "phone-cue"))
    return tax > phone or (tax > 0 and not international(match[0], words))


def tax_number(kind: str, written: str) -> str | None:
    """A CPF, CNPJ or NIF in its usual form; None if it is not valid."""
    from stdnum.br import cnpj, cpf
    from stdnum.pt import nif

    number = re.sub(r"\W", "", written)
    if len(set(number)) == 1:  # 111.111.111-11 passes the check, and is only ever a placeholder
        return None
    if kind == "NIF":
        return nif.compact(number) if nif.is_valid(number) else None
    scheme = cpf if kind == "CPF" else cnpj
    return str(scheme.format(number)) if scheme.is_valid(number) else None

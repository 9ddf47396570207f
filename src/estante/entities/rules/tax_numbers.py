"""Brazil's CPF and CNPJ, and Portugal's NIF. Only a number whose check digits are right is one."""

import re
from collections.abc import Iterator

from estante.entities.rules.vocabulary import END, IDENTIFIER, START, Vocabulary, entity
from estante.formats.entities import Entity

_DOT, _DASH = r"(?:\. ?| )?", r"(?: ?[-–./] ?| )?"
_NUMBER = re.compile(
    rf"(?=[0-9A-Z]){START}(?:"
    rf"(?P<CNPJ>[0-9A-Z]{{2}}\.?[0-9A-Z]{{3}}\.?[0-9A-Z]{{3}}(?: ?/ ?|\.)?[0-9A-Z]{{4}}{_DASH}[0-9]{{2}})"
    rf"|(?P<CPF>[0-9]{{3}}{_DOT}[0-9]{{3}}{_DOT}[0-9]{{3}}{_DASH}[0-9]{{2}})"
    rf"|(?P<NIF>(?:PT ?)?[0-9]{{3}}[ .\xa0]?[0-9]{{3}}[ .\xa0]?[0-9]{{3}})){END}"
)
#: Punctuation that no other number has. One in a hundred runs of bare digits passes a check by chance.
_UNMISTAKABLE = re.compile(r"\d{3}\.?\d{3}\.?\d{3} ?[-–] ?\d\d|.*/.*[-–].*|\d{8}/?000\d-?\d\d|PT.*")


def tax_numbers(text: str, words: Vocabulary) -> Iterator[Entity]:
    for match in _NUMBER.finditer(text):
        known = _UNMISTAKABLE.fullmatch(match[0]) or words.is_cued("tax-cue", text, match.start())
        if known and (value := tax_number(match.lastgroup or "", match[0])):
            yield entity(match, IDENTIFIER, match.lastgroup, value)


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

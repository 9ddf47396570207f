"""E-mail addresses, and telephones as E.164 numbers."""

import re
from collections.abc import Iterator

from estante.entities.rules.vocabulary import CONTACT, END, START, Vocabulary, digits, entity
from estante.formats.entities import Entity

_EMAIL = re.compile(r"(?<![\w.%+-])\w[\w.%+'-]{0,63}@(?:[^\W_][\w-]{0,62}\.){1,8}[^\W\d_]{2,24}\b")
_PHONE = re.compile(
    rf"(?=[+(0-9]){START}(?:\+ ?\d{{1,3}}[ .-]?|\(\+\d{{1,3}}\) ?)?(?:\(\d{{1,5}}\)[ -]?)?"
    rf"\d(?:[ .\xa0-]?\d){{6,13}}{END}"
)
#: Groups of digits that are a telephone's with no word to say so.
_UNMISTAKABLE = re.compile(
    r"\(?\+.*|\(\d{2,3}\) ?\d[ .]?\d{2,4}[ .-]\d{4}|\d\d 9\d{4}-\d{4}|\d{3}-\d{3}-\d{4}|0[38]00[ -].*"
)
_LOCAL = re.compile(r"(?:\(\d{2,5}\) ?)?(?!(?:19|20)\d\d[ -](?:19|20)\d\d)\d{3,5}[ -]\d{4}")


def email_addresses(text: str, words: Vocabulary) -> Iterator[Entity]:
    for match in _EMAIL.finditer(text) if "@" in text else ():
        yield entity(match, CONTACT, "EMAIL", match[0].lower())


def telephones(text: str, words: Vocabulary) -> Iterator[Entity]:
    """A number without its area code, or from an earlier numbering plan, has its digits for a value."""
    for match in _PHONE.finditer(text):
        written, cued = match[0], words.cue_end("phone-cue", text, match.start())
        if cued or _UNMISTAKABLE.fullmatch(written):
            local = digits(written) if cued and _LOCAL.fullmatch(written) else None
            if value := international(written, words) or local:
                yield entity(match, CONTACT, "TELEFONE", value)


def international(written: str, words: Vocabulary) -> str | None:
    """The number as ``+5511912345678``, in the first of the language's countries where it is valid."""
    import phonenumbers

    for region in words.lists["phone-region"] or ["ZZ"]:  # libphonenumber's unknown region
        try:
            number = phonenumbers.parse(written, region)
        except phonenumbers.NumberParseException:
            continue
        if phonenumbers.is_valid_number(number):
            return phonenumbers.format_number(number, phonenumbers.PhoneNumberFormat.E164)
    return None

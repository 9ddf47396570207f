"""What a spreadsheet's number format (ECMA-376, 18.8.31) makes of a number."""

import re
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import lru_cache
from itertools import takewhile

from estante.messages import format_number

#: Excel shows the first two in the order of the reader's own country.
DATE, DATE_AND_TIME, DURATION = "mm-dd-yy", "m/d/yy h:mm", "[h]:mm:ss"

_TOKEN = re.compile(r'"[^"]*"|\[[^\]]*\]|[\\_*].|.', re.DOTALL)
_CONDITION = re.compile(r"\[(<=?|>=?)(\d+)\]")
_DIGITS = ("0", "#", "?")
_ROUNDING = Context(prec=400, rounding=ROUND_HALF_UP)


def is_plain(code: str) -> bool:
    """Whether it shows a value as it is."""
    return code.lower() in ("", "general", "@")


@lru_cache(maxsize=1024)
def is_date(code: str) -> bool:
    """Whether it shows a date, a time or a duration."""
    tokens = [token.lower().strip("[]") for token in _TOKEN.findall(code)]
    return any(token in ("y", "m", "d", "h", "s", "hh", "mm", "ss") for token in tokens)


@lru_cache(maxsize=1024)
def is_identifier(code: str) -> bool:
    """Whether it pads a whole number with zeros or sets marks among its digits, as in a postcode."""
    tokens = _sections(code)[0]
    body = "".join(tokens[_span(tokens)])
    if is_date(code) or "%" in tokens or re.search(r"[eE?]|^#*,?#*0*\.[0#]*$", body):
        return False
    return bool(
        re.fullmatch(r"#*00+", body) or (re.search(r"[^0#,]", body) and not re.match(r"#+\\?\W#+0", body))
    )


def shown(value: float, code: str) -> str:
    """The number as the spreadsheet shows it. Fractions and powers of ten are left as numbers."""
    if type(value) is int and (template := _template(code)) and 0 < value < 10 ** template[1]:
        return template[0] % tuple(str(value).zfill(template[1]))
    tokens, signed = _section_for(value, code)
    span = _span(tokens)
    body, sign = tokens[span], "-" * (signed and value < 0)
    if is_identifier(code):
        middle = _masked(str(round(abs(value))), body)
    elif {"E", "e", "/"} & set(body) or "general" in code.lower():
        return str(value)
    else:
        middle = _amount(Decimal(repr(abs(value))) * 100 ** tokens.count("%"), body) if any(body) else ""
    before, after = ("".join(map(_literal, part)) for part in (tokens[: span.start], tokens[span.stop :]))
    return f"{sign}{before}{middle}{after}".strip()


@lru_cache(maxsize=1024)
def _template(code: str) -> tuple[str, int] | None:
    """The usual mask, of zeros alone, as a format string and its number of digits: ten times as fast."""
    tokens, *others = _sections(code)
    if others or "#" in tokens or "," in tokens or not is_identifier(code):
        return None
    return "".join(
        "%s" if x == "0" else _literal(x).replace("%", "%%") for x in tokens
    ).strip(), tokens.count("0")


@lru_cache(maxsize=1024)
def _sections(code: str) -> list[list[str]]:
    sections: list[list[str]] = [[]]
    for token in _TOKEN.findall(code):
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    return sections


def _section_for(value: float, code: str) -> tuple[list[str], bool]:
    """The part of a format that applies, and whether it leaves the minus sign to be added."""
    sections = _sections(code)
    if _CONDITION.search(code):
        for section in sections:
            test = _CONDITION.search("".join(section))
            if not test or ("<" if value < int(test[2]) else ">" if value > int(test[2]) else "=") in test[1]:
                return section, True
    place = 1 if value < 0 else 2 if value == 0 else 0
    return (sections[place], False) if 0 < place < len(sections) else (sections[0], True)


def _span(tokens: list[str]) -> slice:
    """From the first place for a digit to the last."""
    places = [index for index, token in enumerate(tokens) if token in _DIGITS]
    return slice(places[0], places[-1] + 1) if places else slice(0, 0)


def _literal(token: str) -> str:
    if token[0] == "[":  # a colour or a condition shows nothing; [$R$-416] is a currency
        return token[2:-1].split("-")[0] if token[1] == "$" else ""
    if token[0] in "_*":
        return " " * (token[0] == "_")
    return token[1:] if token[0] == "\\" else token.strip('"')


def _masked(digits: str, body: list[str]) -> str:
    """Fill the places from the right; the first takes whatever is left."""
    pieces = []
    for index, token in reversed(list(enumerate(body))):
        if token not in _DIGITS:  # the dots typed in a CPF's mask are stored as thousands separators
            pieces.append("." if token == "," else _literal(token))
        else:
            pieces.append((digits[-1:] if index else digits) or "0" * (token == "0"))
            digits = digits[:-1]
    return "".join(reversed(pieces))


def _amount(value: Decimal, body: list[str]) -> str:
    whole = list(takewhile(".".__ne__, body))
    decimals = body[len(whole) :]
    rounded = value.quantize(Decimal(10) ** -sum(x in _DIGITS for x in decimals), context=_ROUNDING)
    places = max(decimals.count("0"), len(f"{rounded:f}".partition(".")[2].rstrip("0")))
    grouped = any(token not in _DIGITS for token in whole)
    return format_number(float(rounded), f"{',' * grouped}.{places}f")

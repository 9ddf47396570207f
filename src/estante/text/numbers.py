"""For search, a number is one word: "8.666", "8,666" and "8666" are the same, and "1,5" is not "15".

`join_numbers` keeps a text's length, so that a word's place in it is its place in the original.
"""

import re

#: Invisible, so it lies inside a word and does not count.
_JOINER = "\N{WORD JOINER}"
#: Two letters that look like a point and a comma stand for them inside a word.
_AS_LETTERS = str.maketrans(".,", "\ua4f8\ua4f9")
_AS_SIGNS = str.maketrans("\ua4f8\ua4f9", ".,")
_SIGN = r"[.,\xa0\u2009\u202f]"
_RUN = re.compile(rf"[0-9](?<![0-9]{{2}})[0-9]*+(?:{_SIGN}[0-9]++)++")
_NUMBER = re.compile(
    rf"""(?P<whole> (?!0{_SIGN}) [0-9]{{1,3}} (?P<sign>{_SIGN}) [0-9]{{3}} (?:(?P=sign)[0-9]{{3}})* | [0-9]+ )
         (?P<fraction> (?!(?P=sign)) [.,][0-9]+ )?""",
    re.VERBOSE,
)
#: It is a letter, and would make one word of "nº8666".
_ORDINAL = re.compile("º(?=[0-9])")
_NOT_DIGIT = re.compile("[^0-9]")


def join_numbers(text: str) -> str:
    """The text with each number's groups of thousands, and its decimals, made into one word."""
    return _RUN.sub(_joined, _ORDINAL.sub(" ", text) if "º" in text else text)


def with_signs(token: str) -> str:
    """A token of a joined text. Its form has the decimal sign that was written, and its stem a point."""
    if token.isascii() or ("\ua4f8" not in token and "\ua4f9" not in token):
        return token
    stem, _, form = token.translate(_AS_SIGNS).partition("_")
    return f"{stem.replace(',', '.')}_{form}"


def _joined(run: re.Match[str]) -> str:
    """Dates, lists and section numbers, as in "1.2.3", stay in pieces. "1.500,00" loses its cents."""
    if (number := _NUMBER.fullmatch(run[0])) is None:
        return run[0]
    fraction = number["fraction"] or ""
    decimals = _JOINER * 3 if fraction[1:] == "00" else fraction.translate(_AS_LETTERS)
    return _NOT_DIGIT.sub(_JOINER, number["whole"]) + decimals

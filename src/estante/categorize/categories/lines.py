"""One line of an outline: its indentation, its bullet or number, its name and what follows the name."""

import re
from dataclasses import dataclass

from estante.categorize.categories.descriptions import is_sentence, is_short_sentence, opens_with_cue
from estante.categorize.categories.vocabulary import any_of

#: The quotes in which a spreadsheet saves a whole line, and Markdown's bold.
_WRAPPING = re.compile(r'^\s*"([^"]*:[^"]*)"\s*$|\*\*([^*]+)\*\*')
_HEADING = re.compile(r"(#+)\s+")
_BULLET = re.compile(r"(?:[•●·\uf0b7]|[-–—*+](?=\s)|(?P<inner>[◦▪○■\uf0a7]|o(?=\t)|[├└]─+))\s*")
_DIGITS = r"(?:[A-Z]{1,3}[.-]?)?\d+(?:[./-]\d+)*"
_NUMBER = re.compile(
    rf"\(?(?P<code>{_DIGITS}|[IVX]{{1,5}}|[ivx]{{1,5}}|[A-Za-z])"
    r"(?P<stop>\.?\s+[-–—]\s+|[.)]\s+|\t\s*|(?<=\d)[.)-](?=[^\W\d]{2})"
    r"|(?<=\.\d)(?=[A-ZÀ-Þ][a-zà-ÿ])|\s+)(?=\S)"
)
_BRACKETED = re.compile(r"\[([^\]\s]*\d[^\]\s]*|[A-Za-z]|[IVX]+)\]\s+")
_COLON = re.compile(r"(?<!\\):")
_DASH = re.compile(r"\s[-–—=]\s")


@dataclass(eq=False, slots=True)
class Line:
    """A filled line, taken apart."""

    number: int | None
    indent: int
    #: After any bullet, with its number; and without it.
    text: str
    body: str
    #: How many ``#`` open it.
    heading: int = 0
    bullet: str = ""
    code: str = ""
    #: The punctuation after the code; "[" for a code in brackets, or the word before it, as "Capítulo".
    stop: str = ""
    #: It starts with a backslash, so it is a category whatever it looks like.
    literal: bool = False
    #: Lines of one style, at one indentation, are siblings.
    style: str = ""

    @property
    def marked(self) -> bool:
        return bool(self.heading or self.bullet or self.code)

    @property
    def in_plain_list(self) -> bool:
        """Its number is that of any list, "1." or "1)", and says nothing of a scheme."""
        return self.code.isdecimal() and len(self.code) < 4 and self.stop in (".", ")")

    def keep_number(self) -> None:
        """Its number turned out to be a part of its name."""
        self.body, self.code, self.stop = self.text, "", ""


def read_line(typed: str, number: int | None = None) -> Line:
    """Take a line apart. Whether its number is a code is for the whole outline to say."""
    if not re.match(r"(?:\[\S+\] )?\\", typed):
        typed = _WRAPPING.sub(r"\1\2", typed)
    text = re.sub(r"^[\s│]+", "", typed)
    line = Line(number, len(typed[: len(typed) - len(text)].expandtabs(4)), "", "")
    if found := _HEADING.match(text):
        line.heading, text = len(found[1]), text[found.end() :]
    if found := _BULLET.match(text):
        line.bullet, text = "inner" if found["inner"] else "outer", text[found.end() :]
    line.text = line.body = text = text.strip()
    if found := _BRACKETED.match(text):
        line.code, line.stop, line.body = found[1], "[", text[found.end() :]
    else:
        word = re.match(rf"{any_of('divisions')}\s", text)
        if (found := _NUMBER.match(text, word.end() if word else 0)) and (not word or found["stop"].strip()):
            stop = word[0].casefold() if word else found["stop"].strip(" \xa0")[-1:]
            line.code, line.stop, line.body = found["code"], stop, text[found.end() :]
    if line.body.startswith("\\"):
        line.literal, line.body = True, line.body[1:]
    return line


def divide(text: str) -> tuple[str, str]:
    """A name, and what is said of it. A name may hold a dash, which divides only before a list or prose."""
    found = _COLON.search(text) or re.search(r"[\t;]", text)
    if (dash := _DASH.search(text)) and not (found and found.start() < dash.start()):
        rest = text[dash.end() :]
        if opens_with_cue(rest) or (
            not (found and found[0] == ":") and (is_sentence(rest) or is_short_sentence(rest))
        ):
            found = dash
    found = found or re.search(r"\s[-–—=]\s(?=[^,]{1,200},)|\s=\s(?=[a-zà-ÿ])", text)
    name, rest = (text[: found.start()], text[found.end() :]) if found else (text, "")
    return name.strip().replace("\\:", ":"), rest.strip()

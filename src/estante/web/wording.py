"""The interface in the visitor's language. The words are in ``strings/``."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from starlette.requests import Request

#: Each language's name for itself.
LANGUAGES = {"pt": "Português", "en": "English"}
COOKIE = "estante-language"

_PREFERENCE = re.compile(r"\s*([a-z]+)[\w-]*\s*(?:;\s*q=([01](?:\.\d*)?))?\s*")
_FOR_THE_TERMINAL = re.compile(r"(?<![\w-])--[a-z]|\bestante [a-z]+")


@dataclass(frozen=True, slots=True)
class Wording:
    """Call it with a string's ``section.key`` and the values for its places."""

    code: str

    def __call__(self, key: str, /, **values: object) -> str:
        section, name = key.split(".", 1)
        text = strings(self.code)[section][name]
        if isinstance(text, list):  # singular and plural
            text = text[values["n"] != 1]
        shown = {name: self.number(x) if isinstance(x, int) else x for name, x in values.items()}
        return str(text).format_map(shown)

    def name(self, section: str, value: str) -> str:
        """The translation of a name that the API gives, or that name if there is none."""
        return str(strings(self.code)[section].get(value, value))

    def number(self, value: float | None, digits: int = 0) -> str:
        if value is None:
            return "–"
        return f"{value:,.{digits}f}".translate(str.maketrans(",.", self("page.separators")))

    def percent(self, share: float | None, digits: int = 0) -> str:
        return "–" if share is None else f"{self.number(100 * share, digits)}%"

    def problem(self, message: str) -> str:
        """One of the API's messages for someone with no terminal: reworded if common, else without flags."""
        for known in strings("problems")["problem"]:
            if found := re.search(known["pattern"], message):
                return str(known[self.code]).format(*found.groups())
        sentences = re.split(r"(?<=\.) (?=[A-Z])", message)
        return " ".join(each for each in sentences if not _FOR_THE_TERMINAL.search(each)) or message


def wording_for(request: Request) -> Wording:
    """By the visitor's own choice, else by the browser's preferences, else in English."""
    if (chosen := request.cookies.get(COOKIE, "")) in LANGUAGES:
        return Wording(chosen)
    listed = map(_PREFERENCE.fullmatch, request.headers.get("accept-language", "").lower().split(","))
    ours = [(float(each[2] or 1), each[1]) for each in listed if each and each[1] in LANGUAGES]
    weight, code = max(ours, key=lambda preference: preference[0], default=(0, ""))
    return Wording(code if weight else "en")


@cache
def strings(name: str) -> dict[str, Any]:
    """One of the files in ``strings/``."""
    return tomllib.loads((Path(__file__).with_name("strings") / f"{name}.toml").read_text("utf-8"))

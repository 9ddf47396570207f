"""All that Estante says to people: each message has a code, and its words are in the gettext catalogue.

``pt/SECTION.po`` holds the codes (`msgctxt`) that begin ``SECTION.``, with their English (`msgid`) and their
Portuguese (`msgstr`). ``make messages`` compiles those files into what is read here.
"""

import gettext
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from string import Formatter
from typing import Any, Self

FOLDER = Path(__file__).parent
DOMAIN = "estante"
#: The language that messages are first written in.
SOURCE_LOCALE = "en"
#: Ends the code of a message's other wording, for someone in the page, who has no commands or options.
FOR_THE_PAGE = "@page"

_locale: ContextVar[str | None] = ContextVar("locale", default=None)


class Message(str):
    """A code's words in the locale in force. It keeps its `code` and `values`, so it can be said in another.

    The values fill the words' places as in `str.format`, and `n` chooses between singular and plural. A
    number with a format (``{n:,}``, ``{share:.1%}``) gets the locale's separators. A value may be a message,
    an error or a list, which is joined by commas.
    """

    code: str
    values: Mapping[str, Any]

    def __new__(cls, code: str, /, **values: Any) -> Self:
        message = super().__new__(cls, _Wording(current_locale()).of(code, values))
        message.code, message.values = code, values
        return message

    def __getnewargs_ex__(self) -> tuple[tuple[str], dict[str, Any]]:
        return (self.code,), dict(self.values)

    def translated(self, locale: str | None = None, *, page: bool = False) -> str:
        """The words in `locale`, or in the one now in force; with `page`, as they are put in the page."""
        return _Wording(locale or current_locale(), page).of(self.code, self.values)


def format_number(number: float, spec: str = ",", locale: str | None = None) -> str:
    """`format`, with the locale's separators of thousands and of decimals."""
    separators = _catalogue(locale or current_locale()).gettext("common.separators")
    return format(number, spec).translate(str.maketrans(",.", separators))


def abridged(items: Sequence[Any], limit: int) -> list[Any]:
    """The first of a list that a message names, and "…" if there are more."""
    return [*items[:limit], "…"] if len(items) > limit else list(items)


def is_code(code: str) -> bool:
    """Whether the catalogue has words for `code`."""
    return _catalogue(SOURCE_LOCALE).gettext(code) != code


@cache
def locales() -> tuple[str, ...]:
    """The languages of the interface. They need not be those of the documents."""
    return tuple(sorted(folder.parent.name for folder in FOLDER.glob("*/LC_MESSAGES")))


def current_locale() -> str:
    """That of `speaking`, else ``ESTANTE_LOCALE``, else English: a program's messages do not vary unasked."""
    return _locale.get() or _ours(os.environ.get("ESTANTE_LOCALE")) or SOURCE_LOCALE


def user_locale() -> str:
    """``ESTANTE_LOCALE``, else the language in which the system speaks to this user, else English."""
    variables = ("ESTANTE_LOCALE", "LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG")
    named = next(filter(None, map(os.environ.get, variables)), None) or _windows_locale()
    return next(filter(None, map(_ours, named.split(":"))), SOURCE_LOCALE)


@contextmanager
def speaking(locale: str) -> Iterator[None]:
    """Word the messages made inside the block, on this thread, in `locale`."""
    token = _locale.set(_ours(locale) or SOURCE_LOCALE)
    try:
        yield
    finally:
        _locale.reset(token)


class _Wording(Formatter):
    def __init__(self, locale: str, page: bool = False) -> None:
        self._locale, self._page = locale, page

    def of(self, code: str, values: Mapping[str, Any]) -> str:
        if self._page and is_code(code + FOR_THE_PAGE):
            code += FOR_THE_PAGE
        catalogue, count = _catalogue(self._locale), values.get("n")
        words = catalogue.ngettext(code, code, count) if isinstance(count, int) else code
        if words == code and (words := catalogue.gettext(code)) == code:
            return code
        return self.vformat(words, (), values) if "{" in words or "}" in words else words

    def format_field(self, value: Any, format_spec: str) -> str:
        if isinstance(value, Exception):
            value = getattr(value, "message", None) or str(value)
        if isinstance(value, Message):
            return self.of(value.code, value.values)
        if isinstance(value, list | tuple):
            return ", ".join(self.format_field(item, format_spec) for item in value)
        if format_spec and not isinstance(value, str):
            return format_number(value, format_spec, self._locale)
        return format(value, format_spec)


@cache
def _catalogue(locale: str) -> gettext.GNUTranslations:
    with (FOLDER / locale / "LC_MESSAGES" / f"{DOMAIN}.mo").open("rb") as compiled:
        return gettext.GNUTranslations(compiled)


def _ours(name: str | None) -> str | None:
    """The interface's language for a name such as ``pt_BR.UTF-8`` or ``pt-PT``, if it has one."""
    code = (name or "").strip().lower().replace("-", "_").replace(".", "_").partition("_")[0]
    return code if code and code in locales() else None


def _windows_locale() -> str:
    """Windows sets none of the variables that other systems do."""
    if os.name != "nt":
        return ""
    import ctypes
    import locale

    return locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage(), "")  # type: ignore[attr-defined]

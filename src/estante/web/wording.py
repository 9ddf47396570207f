"""The visitor's language, and saying things in it. The words are the catalogue's section ``web``."""

import errno
import re

from starlette.requests import Request

from estante.api.messages import SOURCE_LOCALE, EstanteError, Message, format_number, is_code, locales

COOKIE = "estante-language"

_PREFERENCE = re.compile(r"\s*([a-z]+)[\w-]*\s*(?:;\s*q=([01](?:\.\d*)?))?\s*")


def locale_of(request: Request) -> str:
    """The visitor's own choice, else the best of the browser's preferences, else English."""
    if (chosen := request.cookies.get(COOKIE, "")) in locales():
        return chosen
    listed = map(_PREFERENCE.fullmatch, request.headers.get("accept-language", "").lower().split(","))
    ours = [each for each in listed if each and each[1] in locales() and float(each[2] or 1)]
    return max(ours, key=lambda each: float(each[2] or 1))[1] if ours else SOURCE_LOCALE


def explained(error: Exception) -> Message:
    """What to tell someone of any failure."""
    if isinstance(error, EstanteError):
        return error.message
    if not isinstance(error, OSError):
        return Message("web.system.memory" if isinstance(error, MemoryError) else "web.refused.unexpected")
    if isinstance(error, PermissionError) or error.errno == errno.EROFS:
        return Message("web.system.denied")
    name = errno.errorcode.get(error.errno or 0, type(error).__name__)
    return Message("web.system.full" if name in ("ENOSPC", "EDQUOT") else "web.system.other", error=name)


def said(message: str) -> str:
    """A message for whoever is looking now, who may not be who it was made for, and has no terminal."""
    return message.translated(page=True) if isinstance(message, Message) else message


def named(kind: str, value: str) -> str:
    """The words for one of the API's values, or the value itself: a user's tagger has kinds of its own."""
    return Message(code) if is_code(code := f"web.name.{kind}.{value}".replace(" ", "-")) else value


def figure(value: float | None, digits: int = 0) -> str:
    return "–" if value is None else format_number(value, f",.{digits}f")


def percent(share: float | None, digits: int = 0) -> str:
    return "–" if share is None else format_number(share, f",.{digits}%")

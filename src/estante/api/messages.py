"""What a shell needs to talk to people: the catalogue, the errors, and the progress of long work."""

from estante.errors import BusyError, EstanteError, InputError, UnknownNameError
from estante.formats.text import shorten
from estante.messages import (
    DOMAIN,
    FOLDER,
    SOURCE_LOCALE,
    Message,
    current_locale,
    format_number,
    is_code,
    locales,
    speaking,
    user_locale,
)
from estante.progress import Advance, inform, log, reporting_to, track, warn

__all__ = [
    "DOMAIN",
    "FOLDER",
    "SOURCE_LOCALE",
    "Advance",
    "BusyError",
    "EstanteError",
    "InputError",
    "Message",
    "UnknownNameError",
    "current_locale",
    "format_number",
    "inform",
    "is_code",
    "locales",
    "log",
    "reporting_to",
    "shorten",
    "speaking",
    "track",
    "user_locale",
    "warn",
]

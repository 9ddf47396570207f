"""A text without what is not its own wording: links, e-mail addresses and quoted messages."""

import re
from functools import cache
from itertools import islice

from estante.language.profile import phrases_of_all_languages
from estante.text.words import WORD

#: A reply of fewer words than this ("Thanks, Ann") has its subject in what it quotes.
_MIN_REPLY_WORDS = 4
#: Where the host ends in a link typed without "https://" or "www.", such as "gov.br/saude" or "bit.ly/x".
_HOST_END = re.compile(r"\.(?:com|org|net|gov|edu|info|br|pt|uk|eu|io|ly|be|co|me)/")
_BARE_LINK = re.compile(rf"(?<![\w./-])[\w.-]{{1,100}}{_HOST_END.pattern}\S*")
_ADDRESS = re.compile(r"(?:https?://|www\.)\S+|(?<![\w.+-])[\w.+-]++@[\w-]+\.[\w.-]+", re.I)
#: What sets "On 3/5/2024 at 10:15, Ann wrote:" apart from "In 1881 Machado wrote:".
_DATED = r"(?=.{0,200}?(?:\d[:h]\d\d|\d/\d\d?/\d\d|@))"


def own_text(text: str) -> str:
    """The text without addresses and quoted messages, unless next to nothing would be left."""
    if ">" in text or "---" in text or ("\n" in text and _header_end().search(text)):
        reply = _quoted().sub(" ", text)
        text = reply if _has_words(reply, _MIN_REPLY_WORDS) else text
    if "@" in text or "://" in text or "www." in text or "WWW." in text:
        rest = _ADDRESS.sub(" ", text)
        text = rest if _has_words(rest, 1) else text
    if "/" in text and _HOST_END.search(text):
        rest = _BARE_LINK.sub(" ", text)
        text = rest if _has_words(rest, 1) else text
    return text


def _has_words(text: str, count: int) -> bool:
    return len(list(islice(WORD.finditer(text), count))) == count


@cache
def _header_end() -> re.Pattern[str]:
    """A colon that may belong to a header. Starting at the sign makes it many times as quick as `_quoted`."""
    words = [*_phrases("wrote"), *_phrases("sent"), *_phrases("date")]
    return re.compile(f":(?:{'|'.join(f'(?<=(?i:{word}):)' for word in words)})")


@cache
def _quoted() -> re.Pattern[str]:
    """Lines that start with ">", and all that follows the header of an earlier message."""
    sections = ("wrote", "original-message", "sender", "sent", "date")
    wrote, original, sender, sent, date = (f"(?:{'|'.join(_phrases(name))})" for name in sections)
    headers = [
        rf"^{_DATED}.{{0,200}}\b{wrote}:[ \t\r]*$(?!\s*>)",
        rf"^.{{0,200}}\d[:h]\d\d.{{0,200}}@.{{0,100}}\n{wrote}:[ \t\r]*$(?!\s*>)",  # wrapped
        rf"(?<!-)-{{3,}}+ ?{original} ?-{{3,}}",
        rf"^{sender}: .{{1,200}}\n{sent}: ",
        rf"^{sender}: .{{1,200}}@.{{1,100}}\n{date}: .{{1,100}}\d[:h]\d\d",
    ]
    marked = rf"^[ \t]*>.*|^.{{0,200}}\b{wrote}:[ \t\r]*$(?=\s*>)"
    return re.compile(rf"{marked}|(?:{'|'.join(headers)})(?s:.*)", re.I | re.M)


def _phrases(section: str) -> list[str]:
    """Those of every language: a mail program does not speak that of the message."""
    return list(map(re.escape, phrases_of_all_languages("boilerplate", section)))

"""E-mail: a message is a document, and its attachments are files inside it."""

import hashlib
import mimetypes
import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from email import message_from_bytes, policy
from email.errors import CloseBoundaryNotFoundDefect
from email.message import Message as Part
from email.utils import parsedate_to_datetime
from typing import Any

from estante.errors import InputError
from estante.formats import limits
from estante.formats.document import Document, report_gap
from estante.formats.office import opening
from estante.formats.readers import InnerFile, LocatedDocument, Source
from estante.formats.readers.charsets import declared_charset, decoded
from estante.formats.readers.html import html_text
from estante.formats.text import StrPath, storable, unreadable
from estante.messages import Message, abridged

#: A picture in a message's body that is smaller than this is a logo or a signature.
ORNAMENT_BYTES = 20_000
_SIGNATURES = ("application/pgp-signature", "application/pkcs7-signature", "application/x-pkcs7-signature")
_SEALED = ("multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime")
_HEADERS = ("from", "to", "subject", "date", "message-id", "received", "mime-version", "content-type")
#: The line that opens a message in a mailbox: a sender and a time, or in Thunderbird nothing more.
_ENVELOPE = re.compile(rb"From (?:[\s-]*$|.{0,300}\b(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun),? .{0,30}\d:\d\d)")
_QUOTED_FROM = re.compile(rb"^>(>*From )", re.MULTILINE)
#: A plain version this many times shorter than the HTML one only says to read that.
_STUB = 4


@dataclass(slots=True)
class Mail:
    """A message, whatever the format that it was saved in."""

    sender: str = ""
    to: str = ""
    date: datetime | None = None
    subject: str = ""
    body: str = ""
    #: Each one's name, with its bytes, the message that it is, or why it cannot be read.
    attachments: list[tuple[str, "bytes | Mail | Message"]] = field(default_factory=list)
    #: Whether its last part never closes.
    cut_short: bool = False
    #: Of what the message says, and not of what mail programs note on it.
    digest: Any = field(default_factory=hashlib.sha256)

    def contents(self, id_: str, parent: str = "") -> Iterator[LocatedDocument | InnerFile]:
        """Its document, which opens with the subject, then what is attached."""
        facts = {"sender": self.sender, "to": self.to, "date": self.date and self.date.isoformat()}
        facts = {key: value for key, value in (facts | {"subject": self.subject}).items() if value}
        body = re.sub(r"\r\n?", "\n", self.body.replace("\0", "")).strip()
        if text := "\n\n".join(filter(None, (self.subject, body))):
            yield LocatedDocument(
                Document(id_, storable(text), facts | ({"parent": parent} if parent else {}))
            )
        for number, (name, content) in enumerate(self.attachments, 1):
            if isinstance(content, Mail):
                yield from content.contents(f"{id_}/message-{number}", id_)
            else:
                yield InnerFile(re.split(r"[/\\]", name)[-1], content, id_, facts)


def read_eml(source: Source) -> Iterator[LocatedDocument | InnerFile]:
    """One message, or a web page saved in the same format."""
    with opening(source.path, "message"):
        mail = parse_mail(source.path.read_bytes(), source.path)
    if mail.cut_short:
        report_gap(Message("reading.cut-short"), str(source.path))
    return mail.contents(source.name)


def read_mbox(source: Source) -> Iterator[LocatedDocument | InnerFile]:
    """A mailbox of any size. A message's id comes from its content, so it stays as the mailbox changes."""
    seen: set[str] = set()
    textless, repeated, cut = [], [], []
    for number, content in enumerate(_messages(source), 1):
        try:
            mail = parse_mail(_QUOTED_FROM.sub(rb"\1", content), source.path)
        except MemoryError:
            raise
        except Exception:  # the parsers of headers raise all kinds
            mail = Mail()
        day = f"{mail.date.date()}-" if mail.date else ""
        id_ = f"{source.name}/{day}{mail.digest.hexdigest()[:12]}"
        if not (mail.subject or mail.body.strip() or mail.attachments):
            textless.append(number)
        elif id_ in seen:
            repeated.append(number)
        else:
            seen.add(id_)
            cut += [number] * mail.cut_short
            yield from mail.contents(id_, source.name)
    gaps = {
        "reading.messages-empty": textless,
        "reading.messages-repeated": repeated,
        "reading.messages-cut-short": cut,
    }
    for code, numbers in gaps.items():
        if numbers:
            named = abridged(numbers, 30)
            report_gap(Message(code, n=len(numbers), numbers=named), str(source.path))


def _messages(source: Source) -> Iterator[bytes]:
    """Python's `mailbox` would also cut a message at any sentence that opens a line with "From"."""
    lines: list[bytes] | None = None
    try:
        with source.path.open("rb") as file:
            for line in file:
                if lines is not None and not _ENVELOPE.match(line):
                    lines.append(line)
                elif line.removeprefix(BOM_UTF8).startswith(b"From "):
                    if lines is not None:
                        yield b"".join(lines)
                    lines = []
                elif line.strip():
                    raise InputError(source.path, "formats.damaged", kind=Message("formats.kind.mailbox"))
    except OSError as error:
        raise unreadable(source.path, error) from error
    if lines is not None:
        yield b"".join(lines)


def parse_mail(content: bytes, where: StrPath) -> Mail:
    """A message in the Internet's format (RFC 5322, MIME)."""
    message = message_from_bytes(content.removeprefix(BOM_UTF8).lstrip())
    if not any(header in message for header in _HEADERS):
        raise InputError(where, "formats.damaged", kind=Message("formats.kind.message"))
    return _mail(message, where, 0)


def _mail(message: Part, where: StrPath, depth: int) -> Mail:
    mail = Mail(_header(message, "from"), _header(message, "to"), subject=_header(message, "subject"))
    with suppress(ValueError, OverflowError):
        mail.date = parsedate_to_datetime(_header(message, "date"))
    mail.digest.update(ascii([_header(message, name) for name in _HEADERS[:5]]).encode())
    for part in message.walk():
        if isinstance(payload := part.get_payload(decode=True), bytes):
            mail.digest.update(b"".join(payload.split()))  # programs change the ends of lines
    mail.body = _body(message, mail, where, depth)
    mail.cut_short = any(isinstance(defect, CloseBoundaryNotFoundDefect) for defect in message.defects)
    return mail


def _header(part: Part, name: str) -> str:
    """Its text, whether its accents are in encoded words or in bare bytes."""
    raw = next((value for key, value in part.raw_items() if key.lower() == name), "")
    text = decoded(raw.encode("ascii", "surrogateescape"), part.get_content_charset())
    if "=?" in text:
        text = re.sub(r"=\?(?:iso-8859-1|us-ascii)\?", "=?cp1252?", " ".join(text.split()), flags=re.I)
        text = str(policy.default.header_factory("subject", text))
    return " ".join(storable(text).split())


def _file_name(part: Part) -> str:
    named = Part()
    for header in ("content-disposition", "content-type"):
        named[header] = _header(part, header)
    return named.get_filename() or ""


def _body(part: Part, mail: Mail, where: StrPath, depth: int) -> str:
    """A part's text. Whatever in it is a file joins the `mail`'s attachments."""
    kind, name = part.get_content_type(), _file_name(part)
    inner: Any = part.get_payload() if part.is_multipart() else None
    unnamed = f"attachment-{len(mail.attachments) + 1}{mimetypes.guess_extension(kind) or ''}"
    if kind in _SEALED:
        mail.attachments.append((name or unnamed, Message("reading.sealed")))
    elif kind == "message/rfc822" and "base64" in _header(part, "content-transfer-encoding").lower():
        packed = Part()  # against the standard, so the parser took the letters for a message
        packed["content-transfer-encoding"] = "base64"
        packed.set_payload(inner[0].get_payload())
        mail.attachments.append((name or unnamed, _content(packed)))
    elif kind in ("message/rfc822", "message/global"):
        too_deep = Message("reading.too-deep", limit=limits.CONTAINER_LEVELS)
        deeper = depth < limits.CONTAINER_LEVELS
        mail.attachments.append((name or unnamed, _mail(inner[0], where, depth + 1) if deeper else too_deep))
    elif inner is not None:
        texts = [text for each in inner if (text := _body(each, mail, where, depth)).strip()]
        if kind != "multipart/alternative":
            return "\n\n".join(texts)
        return next((text for text in texts if _STUB * len(text) > max(map(len, texts))), "")
    elif (
        not name
        and part.get_content_disposition() != "attachment"
        and kind.startswith(("text/pl", "text/ht", "multi"))
    ):
        return _text(part, where)
    elif kind not in _SIGNATURES and not (kind == "text/css" and not name):
        content = _content(part)
        placed = (
            "content-id" in part or "content-location" in part or part.get_content_disposition() == "inline"
        )
        if kind.startswith("text/") and kind != "text/html" and part.get_content_charset():
            content = decoded(content, part.get_content_charset()).encode()
        if not (kind.startswith("image/") and placed and len(content) < ORNAMENT_BYTES):
            mail.attachments.append((name or unnamed, content))
    return ""


def _content(part: Part) -> bytes:
    payload = part.get_payload(decode=True)
    return payload if isinstance(payload, bytes) else b""


def _text(part: Part, where: StrPath) -> str:
    content, charset = _content(part), part.get_content_charset()
    if part.get_content_subtype() == "html":
        return html_text(decoded(content, charset or declared_charset(content)), where)
    text = decoded(content, charset)
    if str(part.get_param("format")).lower() == "flowed":  # RFC 3676: a space ends a line that goes on
        text = re.sub(r"(?<!--) \r?\n", "" if str(part.get_param("delsp")).lower() == "yes" else " ", text)
    return text

"""CoNLL columns: a token a line, its tag last, a blank line after each sentence."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import TextIO

from estante.errors import InputError
from estante.formats.entities.model import AnnotatedFile, AnnotatedText, Entity, parse_labels, required_text
from estante.progress import log

_TAG = re.compile(r"O|([BIESLU])(?:[-_](\S+))?", re.IGNORECASE)
_NEW_DOCUMENT = re.compile(r"#\s*(?:newdoc(?:[ _]id)?|doc_?id)\s*(?:=(.*))?")
_COMMENT = re.compile(r"#\s*\w[\w.]*\s*=")
_TOKEN = re.compile(r"[\w\u0300-\u036f]+|\S(?:[\ufe0f\U0001f3fb-\U0001f3ff]|\u200d[^\w\s])*")
#: What a tagger's label is called when it found a name and did not classify it.
_UNCLASSIFIED = "EM"


@dataclass(frozen=True, slots=True)
class _Token:
    text: str
    #: B begins, I continues, E ends, S stands alone, O is outside.
    role: str
    category: str
    #: Whether a sentence begins here.
    first: bool


def parse_conll(text: str, source: str) -> AnnotatedFile:
    """Read BIO, BIOES, BILOU or IOB1 tags. The text is the tokens, spaced, with a sentence a line.

    An I- tag that continues nothing is no entity, as in seqeval's strict mode, unless most entities
    begin so: then the scheme is IOB1.
    """
    documents = [(name, tokens) for name, tokens in _documents(text, source) if name or tokens]
    if not documents:
        raise InputError(source, "no token was found. CoNLL has a token and its tag on each line.")
    spans = [list(_spans(tokens)) for _, tokens in documents]
    begun = [
        tokens[first].role in "BS"
        for (_, tokens), found in zip(documents, spans, strict=True)
        for first, _ in found
    ]
    iob1 = begun.count(False) > begun.count(True)
    if not iob1 and not all(begun):
        log.warning("%s: I- tags that continue no entity are ignored (%d).", source, begun.count(False))
    read = (
        _document(
            name or str(number), tokens, [span for span in found if iob1 or tokens[span[0]].role in "BS"]
        )
        for number, ((name, tokens), found) in enumerate(zip(documents, spans, strict=True), 1)
    )
    return AnnotatedFile(source, "conll", tuple(read), named=any(name for name, _ in documents))


def _documents(text: str, source: str) -> Iterator[tuple[str, list[_Token]]]:
    name, first = "", True
    tokens: list[_Token] = []
    for number, line in enumerate(re.split(r"\r\n?|\n", text), 1):
        columns = line.split()
        header = _NEW_DOCUMENT.fullmatch(line.strip())
        if not columns:
            first = True
        elif header or columns[0] == "-DOCSTART-":
            if header or tokens:
                yield name, tokens
                name, tokens, first = (header[1] or "").strip() if header else "", [], True
        elif not _COMMENT.match(line):
            tag = _TAG.fullmatch(columns[-1]) if len(columns) > 1 else None
            if tag:
                role = (tag[1] or "O").upper().replace("L", "E").replace("U", "S")
                tokens.append(_Token(columns[0], role, (tag[2] or _UNCLASSIFIED).upper(), first))
                first = False
            elif not line.startswith("#") and columns != ["O"]:  # a comment, or a token that is a space
                problem = (
                    f"{line.strip()[:60]!r} is not a token followed by a tag such as O, B-PESSOA or I-PESSOA."
                )
                raise InputError(source, f"{problem} Give HAREM markup, CoNLL columns or JSON Lines.", number)
    yield name, tokens


def _spans(tokens: list[_Token]) -> Iterator[tuple[int, int]]:
    """The first and last token of each run of tags."""
    start = 0
    for at, (token, following) in enumerate(pairwise([*tokens, _Token("", "O", "", True)])):
        goes_on = following.role in "IE" and following.category == token.category and not following.first
        if token.role not in "BI" or not goes_on:
            if token.role != "O":
                yield start, at
            start = at + 1


def _document(name: str, tokens: list[_Token], spans: list[tuple[int, int]]) -> AnnotatedText:
    text = "".join(("\n" if token.first else " ") + token.text for token in tokens)[1:]
    starts = [0]
    for token in tokens:
        starts.append(starts[-1] + len(token.text) + 1)
    entities = []
    for first, last in spans:
        start, end, category = starts[first], starts[last + 1] - 1, tokens[first].category
        labels = () if category == _UNCLASSIFIED else parse_labels(category)
        entities.append(Entity(start, end, text[start:end], labels))
    return AnnotatedText(name, text, tuple(entities))


def write_conll(documents: Iterable[AnnotatedText], stream: TextIO) -> None:
    """BIO tags over words and punctuation. An entity keeps its first category, an ALT one reading."""
    for document in documents:
        text = required_text(document)
        lines, done, previous = [f"# newdoc id = {' '.join(document.id.split())}\n"], 0, ""
        for start, end, tag in _tagged(text, document.one_reading()):
            gap = text[done:start]
            ends = "\n" in gap or (gap and previous in (".", "!", "?") and text[start].isupper())
            if previous and ends and not tag.startswith("I-"):
                lines.append("\n")
            done, previous = end, text[start:end]
            lines.append(f"{previous} {tag}\n")
        stream.write("".join(lines) + "\n")


def _tagged(text: str, entities: list[Entity]) -> Iterator[tuple[int, int, str]]:
    done = 0
    for entity in entities:
        if entity.start < done:
            continue  # one column of tags cannot hold a name inside another
        yield from ((*token.span(), "O") for token in _TOKEN.finditer(text, done, entity.start))
        category = "_".join((entity.category or _UNCLASSIFIED).split())
        for number, token in enumerate(_TOKEN.finditer(text, entity.start, entity.end)):
            yield *token.span(), f"{'I' if number else 'B'}-{category}"
        done = entity.end
    yield from ((*token.span(), "O") for token in _TOKEN.finditer(text, done))

"""CoNLL columns: a token a line, its tag last, a blank line after each sentence."""

import re
from collections.abc import Iterable, Iterator
from itertools import accumulate, pairwise
from typing import NamedTuple, TextIO

from estante.errors import InputError
from estante.formats.entities.model import AnnotatedFile, AnnotatedText, Entity, parse_labels, required_text
from estante.progress import warn

_TAG = re.compile(r"O|([BIESLU])(?:[-_](\S+))?", re.IGNORECASE)
_NEW_DOCUMENT = re.compile(r"#\s*(?:newdoc(?:[ _]id)?|doc_?id)\s*(?:=(.*))?")
_COMMENT = re.compile(r"#\s*\w[\w.]*\s*=")
_TOKEN = re.compile(r"[\w\u0300-\u036f]+|\S(?:[\ufe0f\U0001f3fb-\U0001f3ff]|\u200d[^\w\s])*")
#: What a tagger's label is called when it found a name and did not classify it.
_UNCLASSIFIED = "EM"


class _Token(NamedTuple):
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
        raise InputError(source, "formats.conll.no-token")
    begun = [tokens[first].role in "BS" for _, tokens in documents for first, _ in _spans(tokens)]
    iob1 = begun.count(False) > begun.count(True)
    if not iob1 and not all(begun):
        warn("formats.conll.stray-tags", source=source, n=begun.count(False))
    read = (_document(name or str(n), tokens, iob1) for n, (name, tokens) in enumerate(documents, 1))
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
                raise InputError(source, "formats.conll.line", number, text=line.strip()[:60])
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


def _document(name: str, tokens: list[_Token], iob1: bool) -> AnnotatedText:
    text = "".join(("\n" if token.first else " ") + token.text for token in tokens)[1:]
    starts = list(accumulate((len(token.text) + 1 for token in tokens), initial=0))
    entities = []
    for first, last in (span for span in _spans(tokens) if iob1 or tokens[span[0]].role in "BS"):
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

"""PALAVRAS's words (Bick 2000) as Universal Dependencies, from its flat output or from `trees`."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, chain
from typing import NamedTuple

from estante.errors import InputError
from estante.formats.analysed.assembly import (
    Event,
    NewDocument,
    NewParagraph,
    SurfaceToken,
    UdSentence,
    UdWord,
)
from estante.formats.analysed.links import TAGS, TaggedWord, universal_links

#: Words in one sentence.
LONGEST = 2_000

_WORD = re.compile(r"(\S+)\s+(?:ALT \S+\s+)?\[(\S+)\]\s([^\[]*)")
_SIGN = re.compile(r"\$(\S+)")
_LINK = re.compile(r"(?<=\s)#(\d{1,6})->(\d{1,6})")
_FUNCTION = re.compile(r"(?<=\s)[@&](\S+)")
_MARKUP = re.compile(r"</?[A-Za-z?!].*>$")
_TAG = re.compile(r"<[^\s<>]+(?: [^<>]*)?>|\S+")
_DOCUMENT = re.compile(
    r"""<(?:ext|doc|text)\b(?:[^>]*?\s(?:id|n)=(?:"([^"]*)"|([^\s>]+)))?|<docno>([^<]*)""", re.I
)
_JOINT = re.compile(r"(?<=\S)[=_](?=\S)")
_FUSING = {"de": "d", "em": "n", "por": "pel", "a": "a"}
_WITH = {"mim": "comigo", "ti": "contigo", "si": "consigo", "nós": "conosco", "vós": "convosco"}
_CLOSING, _OPENING = ".,;:!?)]»”…%", "([«“"


class PalavrasWord(NamedTuple):
    """A word as a reader found it."""

    form: str
    lemma: str
    #: Its class, inflection and secondary tags, in any order.
    tags: str
    function: str
    #: The index of its head in the sentence, its own for a root; None where the file does not say.
    head: int | None = None


def new_document(line: str) -> NewDocument | None:
    """The document that a line of markup opens, if it opens one."""
    opening = _DOCUMENT.match(line)
    return opening and NewDocument(next((id.strip() for id in opening.groups() if id), None))


def check_length(words: int, source: str, line: int | None) -> None:
    if words > LONGEST:
        raise InputError(source, "formats.palavras.long-sentence", line, limit=LONGEST)


def word_class(tags: Sequence[str]) -> str | None:
    """The UD part of speech for the first tag that names a class."""
    return next((TAGS["pos"][tag] for tag in tags if tag in TAGS["pos"]), None)


def split_tags(tags: str) -> list[str]:
    """Tags one by one; ``<poss 3S>`` is the one tag ``<poss>``."""
    return [re.sub(" .*", ">", tag) for tag in _TAG.findall(tags)]


def sentence(readings: Sequence[PalavrasWord]) -> UdSentence:
    """The sentence in UD, with ``Rio=Douro`` as two words and ``em`` + ``este`` written ``neste``."""
    tags = [split_tags(reading.tags) for reading in readings]
    entries = [
        TaggedWord(reading.lemma, word_class(own) or "X", frozenset(own), reading.function, reading.head)
        for reading, own in zip(readings, tags, strict=True)
    ]
    links = universal_links(entries)
    pieces = [[piece for piece in _JOINT.split(reading.form) if piece] for reading in readings]
    first = list(accumulate(map(len, pieces), initial=0))
    tokens: list[UdWord] = []
    written: list[SurfaceToken] = []
    for index, (entry, (pos, dep, head), forms) in enumerate(zip(entries, links, pieces, strict=True)):
        lemmas = _JOINT.split(entry.lemma)
        lemmas = lemmas if len(lemmas) == len(forms) and all(lemmas) else forms
        for place, (form, lemma) in enumerate(zip(forms, lemmas, strict=True)):
            link = ("flat:name" if pos == "PROPN" else "fixed", first[index]) if place else (dep, first[head])
            bare = form.removesuffix("-") if pos in ("VERB", "AUX") and len(form) > 1 else form
            tokens.append(UdWord(bare, lemma, pos, _features(tags[index]), *link))
            _write(written, form, fused=not place and "<-sam>" in entry.tags)
    return UdSentence(tokens, written)


def _features(tags: Sequence[str]) -> str:
    features = TAGS["features"]
    pairs = dict(pair.split("=") for tag in tags if tag in features for pair in features[tag].split("|"))
    return "|".join(f"{name}={pairs[name]}" for name in sorted(pairs, key=str.lower))


def _write(written: list[SurfaceToken], form: str, fused: bool) -> None:
    before = written[-1] if written else None
    hyphenated = before and before.text.endswith("-") and before.text[0].isalpha() and form.isalpha()
    if before and (joined := before.text + form if hyphenated else fused and _contracted(before.text, form)):
        written[-1] = SurfaceToken(joined, before.size + 1)
        return
    if before and form[0] in _CLOSING and not form[-1].isalnum():
        written[-1] = before._replace(space_after=False)
    written.append(SurfaceToken(form, space_after=form not in _OPENING))


def _contracted(preposition: str, word: str) -> str | None:
    plain = preposition.lower()
    if plain == "com":
        joined = _WITH.get(word)
    elif plain == "a" and word.startswith("a"):
        joined = f"à{word[1:]}"
    else:
        joined = _FUSING[plain] + word if plain in _FUSING else None
    return joined and (joined.capitalize() if preposition[0].isupper() else joined)


_Line = tuple[int, PalavrasWord, re.Match[str] | None]


def read_flat(lines: Iterable[str], source: str) -> Iterator[Event]:
    """A word a line, with or without ``#3->7`` links (Bossois 2010, section 5.3).

    Sentences end at ``</s>`` or, in a file without those, at a full stop or an empty line.
    """
    words: list[_Line] = []
    tagged = False
    for number, line in enumerate(map(str.strip, chain(lines, ["</s>"])), 1):
        link, markup = _LINK.search(line), _MARKUP.match(line) and not _WORD.match(line)
        opening = new_document(line) if markup else None
        stopped = bool(words) and not tagged and not words[-1][2] and words[-1][1].form in (".", "!", "?")
        boundary = opening or line.startswith(("<s>", "<s ", "</s>", "$¶")) or (link and link[1] == "1")
        if words and (boundary or stopped or not (line or tagged)):
            yield _linked(words, source)
            words = []
        tagged = line.startswith(("<s>", "<s ")) or (tagged and not line.startswith("</s>"))
        if opening:
            yield opening
        elif line.startswith(("$¶", "<p>", "<p ")):
            yield NewParagraph()
        elif line and not markup:
            words.append((number, _reading(line, source, number), link))
            check_length(len(words), source, number)


def _reading(line: str, source: str, number: int) -> PalavrasWord:
    word, sign = _WORD.match(line), _SIGN.match(line)
    if sign and not any(map(str.isalnum, sign[1])):
        return PalavrasWord(sign[1], sign[1], "PU", "")
    if not word or not word_class(split_tags(word[3])):
        raise InputError(source, "formats.palavras.word", number)
    functions = _FUNCTION.findall(word[3])
    # A verb's second function, after "@#", is that of its whole clause.
    function = next((each for each in functions if each.startswith("#")), functions[0] if functions else "")
    return PalavrasWord(word[1].removeprefix("$") if sign else word[1], word[2], word[3], function)


def _linked(words: list[_Line], source: str) -> UdSentence:
    places = {int(link[1]): index for index, (_, _, link) in enumerate(words) if link}
    readings = []
    for index, (number, reading, link) in enumerate(words):
        head = int(link[2]) if link else None
        if head and head not in places:
            raise InputError(source, "formats.palavras.link", number, head=head)
        readings.append(reading._replace(head=None if head is None else places[head] if head else index))
    return sentence(readings)

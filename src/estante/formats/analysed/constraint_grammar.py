"""PALAVRAS's flat output: a word a line, with or without ``#3->7`` links (Bossois 2010, section 5.3)."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain

from estante.errors import InputError
from estante.formats.analysed import palavras
from estante.formats.analysed.assembly import Event, NewParagraph, UdSentence
from estante.formats.analysed.palavras import PalavrasWord

_WORD = re.compile(r"(\S+)\s+(?:ALT \S+\s+)?\[(\S+)\]\s([^\[]*)")
_SIGN = re.compile(r"\$(\S+)")
_LINK = re.compile(r"(?<=\s)#(\d{1,6})->(\d{1,6})")
_FUNCTION = re.compile(r"(?<=\s)[@&](\S+)")
_MARKUP = re.compile(r"</?[A-Za-z?!].*>$")

_Line = tuple[int, PalavrasWord, re.Match[str] | None]


def read(lines: Iterable[str], source: str) -> Iterator[Event]:
    """Sentences end at ``</s>`` or, in a file without those, at a full stop or an empty line."""
    words: list[_Line] = []
    tagged = False
    for number, line in enumerate(map(str.strip, chain(lines, ["</s>"])), 1):
        link, markup = _LINK.search(line), _MARKUP.match(line) and not _WORD.match(line)
        opening = palavras.new_document(line) if markup else None
        stopped = bool(words) and not tagged and not words[-1][2] and words[-1][1].form in (".", "!", "?")
        boundary = opening or line.startswith(("<s>", "<s ", "</s>", "$¶")) or (link and link[1] == "1")
        if words and (boundary or stopped or not (line or tagged)):
            yield _sentence(words, source)
            words = []
        tagged = line.startswith(("<s>", "<s ")) or (tagged and not line.startswith("</s>"))
        if opening:
            yield opening
        elif line.startswith(("$¶", "<p>", "<p ")):
            yield NewParagraph()
        elif line and not markup:
            words.append((number, _reading(line, source, number), link))
            palavras.check_length(len(words), source, number)


def _reading(line: str, source: str, number: int) -> PalavrasWord:
    word, sign = _WORD.match(line), _SIGN.match(line)
    if sign and not any(map(str.isalnum, sign[1])):
        return PalavrasWord(sign[1], sign[1], "PU", "")
    if not word or not palavras.word_class(palavras.split_tags(word[3])):
        raise InputError(source, "formats.palavras.word", number)
    functions = _FUNCTION.findall(word[3])
    # A verb's second function, after "@#", is that of its whole clause.
    function = next((each for each in functions if each.startswith("#")), functions[0] if functions else "")
    return PalavrasWord(word[1].removeprefix("$") if sign else word[1], word[2], word[3], function)


def _sentence(words: list[_Line], source: str) -> UdSentence:
    places = {int(link[1]): index for index, (_, _, link) in enumerate(words) if link}
    readings = []
    for index, (number, reading, link) in enumerate(words):
        head = int(link[2]) if link else None
        if head and head not in places:
            raise InputError(source, "formats.palavras.link", number, head=head)
        readings.append(replace(reading, head=None if head is None else places[head] if head else index))
    return palavras.sentence(readings)

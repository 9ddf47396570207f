"""The ranker's mentions: those of the rules, mended, with the minor ones and a transcript's speakers.

The rules' own are left as they are, since saved categorisers depend on them.
"""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from operator import attrgetter

from estante.discourse import mentions as m
from estante.discourse.finding import read_sentences
from estante.discourse.finding.impersonal import is_impersonal
from estante.discourse.finding.minor import minor_mentions
from estante.discourse.finding.speakers import Turn
from estante.discourse.finding.syntax import ParsedSentence
from estante.discourse.finding.words import ParsedWord
from estante.discourse.lexicon import FEMININE, MASCULINE, PERSON, SINGULAR, AnaphoraLexicon
from estante.discourse.mentions import Mention

#: How many characters back an opening quotation mark is sought.
_QUOTATION = 2000
#: From a title to the name after it. Only an abbreviation has the stop.
_TO_NAME = re.compile(r"(?P<stop>\.?)[^\S\n]*+\n?[^\S\n]*+(?P<initial>\w)")
#: What a name takes over from the title that the parser made its head.
_FUNCTION = ("role", "governor", "agent", "speaks", "source", "apposed", "predicative")


def find_candidates(
    document: Iterable[list[ParsedWord]], text: str, lexicon: AnaphoraLexicon, spoken: Iterable[Turn]
) -> Iterator[tuple[ParsedSentence, list[Mention]]]:
    """Each sentence with its mentions, in the order of their heads."""
    turns, title = deque(spoken), None
    is_transcript = bool(turns)
    for sentence, found in read_sentences(document, text, lexicon):
        found, title = _with_titles(sentence, found, title)
        for minor in list(minor_mentions(sentence, found)):
            minor.minor, minor.quoted = True, _is_quoted(sentence, minor)
            if not (title and title.first <= minor.head):
                found.append(minor)
        found = [it for it in found if it.kind > m.PRONOUN or not is_impersonal(sentence, it)]
        for mention in found if is_transcript else ():
            if _is_polite(sentence, mention):
                mention.person = m.HEARER
        while turns and turns[0].start < sentence.words[-1].end:
            found = _with_speaker(sentence, found, turns[0])
            if turns[0].end > sentence.words[-1].end:
                break
            turns.popleft()
        found.sort(key=attrgetter("head"))
        yield sentence, found


def _is_quoted(sentence: ParsedSentence, mention: Mention) -> bool:
    """Whether a quotation is open at a personal pronoun, within its paragraph."""
    if not mention.person:
        return False
    line = sentence.text[max(mention.start - _QUOTATION, 0) : mention.start].rpartition("\n")[2]
    return sum(map(line.count, '"“”«»')) % 2 == 1


def _with_titles(
    sentence: ParsedSentence, found: list[Mention], title: Mention | None
) -> tuple[list[Mention], Mention | None]:
    """Make one mention of "o Sr." and "Almeida". A title whose stop ended the sentence waits for the next."""
    kept: list[Mention] = []
    for mention in found:
        opens_name = _opens_name(sentence, mention)
        adjoins = title and not sentence.text[title.end : mention.start].lstrip(".").strip()
        if title and adjoins and (mention.name or opens_name):
            _entitle(mention, title)
            for both in (it for it in kept if it.kind == m.COORDINATION):
                if mention.start < both.end < mention.end:
                    both.last, both.reach, both.end = mention.last, mention.reach, mention.end
        elif title and mention.kind == m.COORDINATION:
            kept.append(mention)
            continue
        elif title and title.sentence == mention.sentence:
            kept.append(title)
        title = mention if opens_name else None
        if not title:
            kept.append(mention)
    return kept, title if found else None


def _opens_name(sentence: ParsedSentence, mention: Mention) -> bool:
    """Whether it ends in a title that a name follows, which "Sim, senhor. Maria saiu" does not."""
    last = sentence.form(mention.last).rstrip(".")
    if last not in sentence.lists["honorifics"] or mention.kind == m.COORDINATION:
        return False
    gap = _TO_NAME.match(sentence.text, mention.end)
    if not gap or not gap["initial"].isupper():
        return False
    return last in sentence.lists["short-titles"] or not (gap["stop"] or "\n" in gap[0])


def _entitle(name: Mention, title: Mention) -> None:
    name.first, name.start, name.kind = title.first, title.start, title.kind
    name.animacy, name.number = PERSON, SINGULAR
    if title.gender in (MASCULINE, FEMININE):
        name.gender, name.sexed = title.gender, True
    if name.governor == title.head:
        for attribute in _FUNCTION:
            setattr(name, attribute, getattr(title, attribute))


def _is_polite(sentence: ParsedSentence, mention: Mention) -> bool:
    """Whether it is "o senhor" or "V. Exa.", which in a dialogue mean "you"."""
    is_plain = mention.kind == m.DEFINITE and mention.reach == mention.head == mention.first + 1
    last = sentence.form(mention.last).rstrip(".")
    return last in sentence.lists["addresses"] or (is_plain and last in sentence.lists["polite"])


def _with_speaker(sentence: ParsedSentence, found: list[Mention], turn: Turn) -> list[Mention]:
    """One mention for the turn's label, whatever the parser made of it."""
    kept = [it for it in found if not turn.start <= sentence.at(it.head).start < turn.end]
    start, end = turn.name
    words = [word for word in sentence.words if start < word.end and word.start < end]
    if words and sentence.words[-1].end >= end:
        term = sentence.text[start:end]
        known = sentence.lexicon.natural_gender(term.split()[0].lower().rstrip("."), PERSON), SINGULAR, PERSON
        label = sentence.mention(m.BARE, words[0], words[0], words[-1], term, known)
        label.start, label.end, label.name = start, end, turn.speaker
        label.key, label.role, label.opens_turn = " ".join(label.name), m.SUBJECT, True
        kept.append(label)
    return kept

"""The ranker's mentions: those of the rules, mended, with the minor ones and a transcript's speakers.

The rules' own are left as they are, since saved categorisers depend on them.
"""

from collections import deque
from collections.abc import Iterable, Iterator
from operator import attrgetter

from estante.discourse import mentions as m
from estante.discourse.finding import read_sentences
from estante.discourse.finding.minor import minor_mentions
from estante.discourse.finding.speakers import Turn, find_turns
from estante.discourse.finding.syntax import ParsedSentence
from estante.discourse.finding.words import ParsedWord
from estante.discourse.lexicon import FEMININE, MASCULINE, PERSON, SINGULAR, AnaphoraLexicon
from estante.discourse.mentions import Mention

#: How many characters back an opening quotation mark is sought.
_QUOTATION = 2000
#: What a name takes over from the title that the parser made its head.
_FUNCTION = ("role", "governor", "agent", "speaks", "source", "apposed", "predicative")


def find_candidates(
    document: Iterable[list[ParsedWord]], text: str, lexicon: AnaphoraLexicon
) -> Iterator[tuple[ParsedSentence, list[Mention]]]:
    """Each sentence with its mentions, in the order of their heads."""
    turns, title = deque(find_turns(text, lexicon)), None
    is_transcript = bool(turns)
    for sentence, found in read_sentences(document, text, lexicon):
        found, title = _with_titles(sentence, found, title)
        for minor in list(minor_mentions(sentence, found)):
            minor.minor, minor.quoted = True, _is_quoted(sentence, minor)
            if not (title and title.first <= minor.head):
                found.append(minor)
        found = [it for it in found if it.kind > m.PRONOUN or not _is_impersonal(sentence, it)]
        for mention in found if is_transcript else ():
            is_plain = mention.kind == m.DEFINITE and mention.reach == mention.head == mention.first + 1
            if is_plain and sentence.form(mention.head) in lexicon.lists["polite"]:
                mention.person = m.HEARER
        while turns and turns[0].start < sentence.words[-1].end:
            found = _with_speaker(sentence, found, turns[0])
            if turns[0].end > sentence.words[-1].end:
                break
            turns.popleft()
        found.sort(key=attrgetter("head"))
        yield sentence, found


def _is_quoted(sentence: ParsedSentence, mention: Mention) -> bool:
    """Whether a quotation is open at a personal pronoun, within its line."""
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
        if title and mention.name and not sentence.text[title.end : mention.start].strip(". "):
            _entitle(mention, title)
        elif title and mention.kind == m.COORDINATION:
            kept.append(mention)
            continue
        elif title and title.sentence == mention.sentence:
            kept.append(title)
        is_title = sentence.form(mention.last).rstrip(".") in sentence.lists["titles"]
        following = sentence.text[mention.end : mention.end + 3].lstrip(".")
        opens_name = is_title and following[:1] == " " and following[1:2].isupper()
        title = mention if opens_name and mention.kind != m.COORDINATION else None
        if not title:
            kept.append(mention)
    return kept, title if found else None


def _entitle(name: Mention, title: Mention) -> None:
    name.first, name.start, name.kind = title.first, title.start, title.kind
    name.animacy, name.number = PERSON, SINGULAR
    if title.gender in (MASCULINE, FEMININE):
        name.gender, name.sexed = title.gender, True
    if name.governor == title.head:
        for attribute in _FUNCTION:
            setattr(name, attribute, getattr(title, attribute))


def _is_impersonal(sentence: ParsedSentence, subject: Mention) -> bool:
    """Whether it is the empty subject of "houvesse", "pode haver", "faz frio" or "it rains"."""
    lists = sentence.lists
    if subject.role != m.SUBJECT or subject.person or subject.gender in (MASCULINE, FEMININE):
        return False
    verb = sentence.at(subject.governor)
    # The rules have passed over this "it", and a clause is there to be the subject: "it seems that".
    has_clause = any(child.dep in ("ccomp", "csubj") and child.index > verb.index for child in verb.children)
    if has_clause and subject.minor and subject.term in sentence.lexicon.pronouns:
        return True
    for word in (verb, *(child for child in verb.children if child.dep == "xcomp")):
        if subject.number & SINGULAR and word.lemma in lists["weather"]:
            return True
        if word.form.lower() in lists["impersonal-forms"]:
            return True
    objects = (child.lemma for child in verb.children if child.dep in ("obj", "xcomp"))
    return verb.lemma in lists["weather-verbs"] and not lists["weather-objects"].isdisjoint(objects)


def _with_speaker(sentence: ParsedSentence, found: list[Mention], turn: Turn) -> list[Mention]:
    """One mention for the turn's label, whatever the parser made of it."""
    kept = [it for it in found if not turn.start <= sentence.at(it.head).start < turn.end]
    start, end = turn.name
    words = [word for word in sentence.words if start <= word.start < end and word.pos != "PUNCT"]
    if words and sentence.words[-1].end >= end:
        lexicon, unsaid = sentence.lexicon, sentence.lists["titles"] | sentence.lists["definite"]
        name = tuple(word.form.lower().rstrip(".") for word in words)
        known = lexicon.natural_gender(name[0], PERSON), SINGULAR, PERSON
        term = sentence.text[words[0].start : words[-1].end]
        label = sentence.mention(m.BARE, words[0], words[0], words[-1], term, known)
        label.name = tuple(word for word in name if word not in unsaid) or name
        label.key, label.role, label.opens_turn = " ".join(label.name), m.SUBJECT, True
        kept.append(label)
    return kept

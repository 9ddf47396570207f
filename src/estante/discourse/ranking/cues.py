"""What the ranker is told of each mention: cues, which it embeds, and facts, which it compares in pairs."""

from bisect import bisect
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from re import finditer
from typing import NamedTuple

import numpy as np

from estante.discourse import mentions as m
from estante.discourse.finding.candidates import find_candidates
from estante.discourse.finding.speakers import find_turns
from estante.discourse.finding.syntax import ParsedSentence
from estante.discourse.finding.words import ParsedDocument, ParsedWord
from estante.discourse.lexicon import PERSON, AnaphoraLexicon
from estante.discourse.mentions import Mention
from estante.discourse.rules.full import FullRules
from estante.discourse.tree import interpret
from estante.language.parsing.passages import unwrapped
from estante.text.numbering import Numbering

#: How many of a mention's own words, and of its modifiers, are compared.
WORDS = 4
_CLOSED = frozenset({"ADP", "PUNCT", "CCONJ", "SCONJ", "AUX", "PART", "DET", "PRON"})
_CLAUSAL = frozenset({"ccomp", "xcomp", "csubj"})
_QUOTES = '["“”«»]|\n'


class Facts(NamedTuple):
    """Arrays of one shape, with a number for each mention. A word is its place in `MentionTable.words`."""

    #: The number of its document's first mention, and its own.
    opening: np.ndarray
    number: np.ndarray
    sentence: np.ndarray
    line: np.ndarray
    paragraph: np.ndarray
    #: The number of the quotation that it is in, or 0.
    quotation: np.ndarray
    #: Tokens, as in `Mention`; and the governor's governor.
    head: np.ndarray
    governor: np.ndarray
    ancestor: np.ndarray
    controller: np.ndarray
    first: np.ndarray
    reach: np.ndarray
    kind: np.ndarray
    role: np.ndarray
    person: np.ndarray
    named: np.ndarray
    gender: np.ndarray
    plurality: np.ndarray
    animacy: np.ndarray
    #: Words; 0 is none.
    key: np.ndarray
    phrase: np.ndarray
    noun: np.ndarray
    prefix: np.ndarray
    initials: np.ndarray
    verb: np.ndarray
    complement: np.ndarray
    quantity: np.ndarray
    #: What the `full` rules found: the numbers of an antecedent, a bridge's anchor and the chain, or -1.
    antecedent: np.ndarray
    anchor: np.ndarray
    chain: np.ndarray
    #: The chain of its possessive, or -1.
    possessor: np.ndarray
    chain_gender: np.ndarray
    chain_animacy: np.ndarray
    #: How many mentions that chain has had, and the next one in it and with the same key.
    chain_rank: np.ndarray
    next_in_chain: np.ndarray
    next_with_key: np.ndarray


@dataclass(slots=True)
class Candidates:
    """One document's mentions, by sentence and as one list."""

    key: int
    text: str
    sentences: list[tuple[int, list[Mention]]]
    mentions: list[Mention]
    #: The character at which each one's head ends.
    heads: list[int]


@dataclass(slots=True)
class MentionTable:
    """The mentions of some documents, end to end."""

    lexicon: AnaphoraLexicon
    documents: list[Candidates] = field(default_factory=list)
    #: For each mention, its value in each slot.
    cues: list[tuple[Hashable, ...]] = field(default_factory=list)
    #: For each mention, its `Facts`, then its own words and its modifiers, `WORDS` of each.
    facts: list[tuple[int, ...]] = field(default_factory=list)
    #: The words that have vectors, and those that are only compared.
    words: Numbering[str] = field(default_factory=Numbering)
    _keys: Numbering[str] = field(default_factory=Numbering)

    def __post_init__(self) -> None:
        self.words.of([""])
        self._keys.of([""])

    def add(self, document: ParsedDocument) -> None:
        text, opening = unwrapped(document.text, self.lexicon.language), len(self.cues)
        found, cues, words = Candidates(document.key, text, [], [], []), [], []
        facts: list[tuple[int, ...]] = []
        layout, turns = _Layout(text), find_turns(document.text, self.lexicon)
        for sentence, mentions in find_candidates(document.sentences, text, self.lexicon, turns):
            found.sentences.append((sentence.words[0].sentence, mentions))
            for place, mention in enumerate(mentions):
                head, places = sentence.at(mention.head), layout.places(mention.start)
                governor = sentence.at(min(max(mention.governor, sentence.first), sentence.last))
                cues.append(_cues(sentence, mention, head, governor, place, bool(places[-1])))
                position = opening, opening + len(facts), mention.sentence, *places
                facts.append(position + self._facts(sentence, mention, head, governor))
                words.append(self._words(mention))
                found.heads.append(head.end)
            found.mentions += mentions
        major = [(number, [it for it in each if not it.minor]) for number, each in found.sentences]
        interpret(major, FullRules(self.lexicon))
        for place, (more_cues, more_facts) in enumerate(_by_the_rules(found.mentions, opening)):
            self.cues.append(cues[place] + more_cues)
            self.facts.append(facts[place] + more_facts + words[place])
        self.documents.append(found)

    def _facts(
        self, sentence: ParsedSentence, it: Mention, head: ParsedWord, governor: ParsedWord
    ) -> tuple[int, ...]:
        keys, name = self._keys, it.name
        noun = name[0] if name and it.animacy != PERSON else name[-1] if name else it.term
        phrase = " ".join(
            sentence.text[it.start : sentence.at(min(it.reach, sentence.last)).end].lower().split()
        )
        quantity = next((child.lemma for child in head.children if child.dep == "nummod"), "")
        return (
            *(it.head, it.governor, governor.head, it.controller, it.first, it.reach),
            *(max(it.kind, m.PRONOUN), it.role, it.person, bool(name), it.gender, it.number, it.animacy),
            *(keys[it.key], keys[phrase], self.words[noun if it.kind > m.REFLEXIVE else ""], keys[noun[:5]]),
            keys["".join([word[:1] for word in name]) if len(name) > 1 else ""],
            self.words[governor.lemma.lower()],
            keys[min(it.complements, default="")],
            keys[quantity],
        )

    def _words(self, mention: Mention) -> tuple[int, ...]:
        own = mention.name or ((mention.term,) if mention.kind > m.REFLEXIVE else ())
        own = (*own[: WORDS - 1], own[-1]) if len(own) > WORDS else own
        numbers = [0] * (2 * WORDS)
        numbers[: len(own)] = map(self.words.__getitem__, own)
        if modifiers := sorted(mention.modifiers)[:WORDS]:
            numbers[WORDS : WORDS + len(modifiers)] = map(self.words.__getitem__, modifiers)
        return tuple(numbers)


class _Layout:
    """Where a text's lines, paragraphs and quotations begin. A quotation ends with its line."""

    def __init__(self, text: str) -> None:
        self._marks, self._places = [0], [(0, 0, 0)]
        line = paragraph = quotation = 0
        for mark in finditer(_QUOTES, text):
            if mark[0] == "\n":
                is_blank = not text[self._marks[-1] + 1 : mark.start()].strip()
                paragraph += is_blank and text[self._marks[-1]] == "\n"
                line, quotation = line + (not is_blank or text[self._marks[-1]] != "\n"), 0
            else:
                quotation = 0 if quotation or mark[0] in "”»" else len(self._marks)
            self._marks.append(mark.start())
            self._places.append((line, paragraph, quotation))

    def places(self, character: int) -> tuple[int, int, int]:
        return self._places[bisect(self._marks, character) - 1]


def _cues(
    sentence: ParsedSentence, it: Mention, head: ParsedWord, governor: ParsedWord, place: int, quoted: bool
) -> tuple[Hashable, ...]:
    """No corpus marks dropped subjects, so one is shown as the subject pronoun that it stands for."""
    dropped = it.kind == m.ELLIPSIS
    kind, dep = max(it.kind, m.PRONOUN), "nsubj" if dropped else head.dep
    sort = kind + 16 * bool(it.name) + 32 * it.person + 128 * it.minor
    first, case = max(it.first, sentence.first), ""
    for child in () if dropped else head.children:
        if child.dep == "case":
            case = child.form.lower()
            break
    return (
        sort,
        dep,
        4 * sort + it.role,
        "" if dropped or it.name else it.term,
        _context(sentence, first) if first < it.head else "",
        case,
        _context(sentence, first - 1),
        "VERB" if dropped else _context(sentence, it.last + 1),
        governor.pos,
        governor.lemma,
        governor.dep,
        8 * it.number + it.gender,
        it.animacy,
        it.established + 2 * it.predicative + 4 * it.apposed + 8 * it.sexed,
        it.speaks + 2 * it.source + 4 * it.agent + 8 * quoted,
        _bucket(it.last - it.first) + 8 * min(len(it.modifiers), 3) + 32 * bool(it.complements),
        _bucket(place),
        _bucket(it.sentence),
        "PRON" if dropped else head.pos + "aA"[head.form[:1].isupper()] + "aA"[head.form.isupper()],
        kind == m.PRONOUN and any(child.dep in _CLAUSAL for child in governor.children),
        min(len(it.name), 4) + 8 * (it.term in sentence.lists["unreferring"]),
    )


def _context(sentence: ParsedSentence, index: int) -> str:
    """A small word itself, or any other's part of speech."""
    if not sentence.first <= index <= sentence.last:
        return ""
    word = sentence.at(index)
    return word.form.lower() if word.pos in _CLOSED else word.pos


def _bucket(count: int) -> int:
    return min(count.bit_length(), 6)


def _by_the_rules(
    mentions: list[Mention], opening: int
) -> Iterator[tuple[tuple[Hashable, ...], tuple[int, ...]]]:
    """The cues and facts that come of the rules' links. A minor mention is in a chain of its own."""
    numbers = {mention: number for number, mention in enumerate(mentions, opening)}
    chains = [it if it.minor else it.entity for it in mentions]
    in_chain, with_key = _series(chains, opening), _series([it.key for it in mentions], opening)
    owned = zip(mentions, in_chain, strict=True)
    possessors = {it.governor: first for it, (first, *_) in owned if it.kind == m.POSSESSIVE}
    for it, (first, rank, left, following), (_, earlier, later, repeated) in zip(
        mentions, in_chain, with_key, strict=True
    ):
        other = numbers[it.antecedent] if it.antecedent else -1
        corefers, known = it.relation == m.COREFERENCE, it if it.minor else it.entity
        if it.kind == m.ELLIPSIS:
            earlier = later = 1
        cues = (
            (it.relation or "")[:4],
            _bucket(rank),
            _bucket(left),
            _bucket(earlier) + 8 * (it.kind <= m.REFLEXIVE),
            _bucket(later) + 8 * (it.kind <= m.REFLEXIVE),
            8 * known.animacy + known.gender,
            0 if it.minor else 1 + it.entity.named + 2 * it.entity.speaks,
        )
        links = (other, -1) if corefers else (-1, other)
        yield (
            cues,
            (
                *links,
                first,
                possessors.get(it.head, -1),
                known.gender,
                known.animacy,
                rank,
                following,
                repeated,
            ),
        )


def _series(groups: Iterable[Hashable], opening: int) -> list[tuple[int, int, int, int]]:
    """For each item: its group's first number, how many of the group precede and follow it, and the next."""
    members: dict[Hashable, list[int]] = {}
    for number, group in enumerate(groups, opening):
        members.setdefault(group, []).append(number)
    found = [(0, 0, 0, 0)] * sum(map(len, members.values()))
    for numbers in members.values():
        for rank, (number, following) in enumerate(zip(numbers, [*numbers[1:], 2**31 - 1], strict=True)):
            found[number - opening] = numbers[0], rank, len(numbers) - rank - 1, following
    return found

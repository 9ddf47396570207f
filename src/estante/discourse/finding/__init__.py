"""Interpretation out of context (Bossois 2010, 4.2): the mentions of each sentence."""

from collections.abc import Iterable, Iterator
from operator import attrgetter

from estante.discourse.finding.mending import mend_names, mend_tags
from estante.discourse.finding.names import appose, is_name, name_at
from estante.discourse.finding.phrases import coordination, is_compounded, noun_phrase
from estante.discourse.finding.pronouns import CLAUSES, dropped_subject, pronoun
from estante.discourse.finding.syntax import NOUNS, ParsedSentence
from estante.discourse.finding.words import ParsedWord
from estante.discourse.lexicon import AnaphoraLexicon
from estante.discourse.mentions import Mention

_QUOTES = frozenset('"“”«»')


def find_mentions(
    document: Iterable[list[ParsedWord]], text: str, lexicon: AnaphoraLexicon
) -> Iterator[tuple[int, list[Mention]]]:
    """Each sentence's number and mentions, in the order of their heads."""
    return ((each.words[0].sentence, found) for each, found in read_sentences(document, text, lexicon))


def read_sentences(
    document: Iterable[list[ParsedWord]], text: str, lexicon: AnaphoraLexicon
) -> Iterator[tuple[ParsedSentence, list[Mention]]]:
    """Each sentence with its mentions. Punctuation alone is no sentence."""
    quoted, end, known = False, 0, set[str]()
    for words in document:
        # A quotation that is never closed ends with its paragraph.
        quoted = quoted and "\n" not in text[end : words[0].start]
        sentence = ParsedSentence(words, text, lexicon)
        if lexicon.grammar.mend_parses:
            mend_tags(sentence)
            mend_names(sentence, known)
        found, quoted = _mentions(sentence, quoted)
        end = words[-1].end
        if found or any(word.pos != "PUNCT" for word in words):
            yield sentence, found


def _mentions(sentence: ParsedSentence, quoted: bool) -> tuple[list[Mention], bool]:
    found: list[Mention] = []
    lexicon, taken = sentence.lexicon, -1
    for word in sentence.words:
        pos, mention = word.pos, None
        if word.index <= taken or (pos in NOUNS and len(word.form) == 1):
            continue
        if pos in NOUNS:
            if pos == "PROPN" and is_name(sentence, word):
                mention, taken = name_at(sentence, word)
            elif not is_compounded(sentence, word):
                mention = noun_phrase(sentence, word)
        elif pos == "PRON" or (pos == "DET" and word.form.lower() in lexicon.possessives):
            mention = pronoun(sentence, word)
        elif word.form in _QUOTES:
            quoted = not quoted
        if mention:
            mention.quoted = quoted
            if found and mention.name:
                appose(sentence, mention, found)
            found.append(mention)
            if pos in NOUNS and (both := coordination(sentence, mention)):
                found.append(both)
        may_drop = word.dep in CLAUSES and sentence.grammar.drops_subjects
        if may_drop and (dropped := dropped_subject(sentence, word)):
            dropped.quoted = quoted
            found.append(dropped)
    found.sort(key=attrgetter("head"))
    return found, quoted

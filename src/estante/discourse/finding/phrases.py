"""Noun phrases: their extent, their determiner and what narrows them."""

from estante.discourse import mentions as m
from estante.discourse.finding.syntax import NOUNS, ParsedSentence
from estante.discourse.finding.words import ParsedWord
from estante.discourse.lexicon import ANY_GENDER, GENDERS, MASCULINE, NUMBERS, PLURAL, features
from estante.discourse.mentions import Mention

_APPOSED = frozenset({"appos", "flat", "flat:name"})
_NARROWING = frozenset({"amod", "nmod", "nummod", "compound", "nmod:poss", "appos"})
_ESTABLISHING = frozenset({"nmod", "acl", "acl:relcl", "appos", "nmod:poss", "det:poss"})
#: The most words between the first and the last phrase of a list.
_LIST_WORDS = 12


def is_compounded(sentence: ParsedSentence, word: ParsedWord) -> bool:
    """Whether the word is only a part of another noun's term: "data protection officer", "efeito estufa"."""
    if word.dep in ("compound", "flat", "fixed"):
        return word.dep == "fixed" or sentence.at(word.head).pos == "NOUN"
    adjoins = word.head == word.index - 1 and word.dep in ("nmod", "appos", "amod")
    return adjoins and sentence.at(word.head).pos == "NOUN"


def noun_phrase(sentence: ParsedSentence, noun: ParsedWord) -> Mention:
    lemma = noun.lemma.lower()
    return phrase(sentence, noun, (noun, noun), lemma, sentence.lexicon.animacy(lemma))


def phrase(
    sentence: ParsedSentence, head: ParsedWord, core: tuple[ParsedWord, ParsedWord], term: str, animacy: int
) -> Mention:
    """The phrase around the noun or name whose first and last words are `core`."""
    lexicon, (first, last), closing = sentence.lexicon, core, core[1]
    if head.children:
        if (opening := sentence.opening(head)).index < first.index:
            first = sentence.hyphenated_from(opening)
        if head.pos == "NOUN" and head.children[-1].index > head.index:
            closing = sentence.closing(head)
            last = sentence.base_closing(head, closing)
    mention = sentence.mention(m.BARE, head, first, last, term, features(head.gender, head.number, animacy))
    if not lexicon.grammar.gendered_nouns:
        mention.gender = lexicon.natural_gender(term, animacy)
    mention.reach = closing.index
    if head.dep in _APPOSED and not (head.children and head.children[0].dep == "case"):
        mention.apposed, mention.governor = True, head.head
    if head.children:
        _read_dependants(sentence, mention, head, core)
    return mention


def coordination(sentence: ParsedSentence, first: Mention) -> Mention | None:
    """Conjuncts such as "Ana e Rui" are one more thing that a plural pronoun can take up."""
    head = sentence.at(first.head)
    for last in reversed(head.children):
        if last.dep == "conj" and last.pos in NOUNS and last.index > first.reach and head.dep != "conj":
            if not _is_list(sentence, first.reach, last.index):
                return None
            gender = first.gender | GENDERS.get(last.gender, ANY_GENDER)
            if sentence.grammar.gendered_nouns and gender & MASCULINE and last.pos == head.pos == "NOUN":
                gender = MASCULINE
            edges = sentence.at(first.first), sentence.closing(last)
            return sentence.mention(m.COORDINATION, head, *edges, first.term, (gender, PLURAL, first.animacy))
    return None


def _is_list(sentence: ParsedSentence, after: int, last: int) -> bool:
    """Whether only a few words, with "and" and no verb, lead to the last conjunct."""
    if last - after > _LIST_WORDS:
        return False
    between = [sentence.at(index) for index in range(after + 1, last)]
    joined = any(word.form.lower() in sentence.lists["joining"] for word in between)
    return joined and all(word.pos not in ("VERB", "AUX") for word in between)


def _read_dependants(
    sentence: ParsedSentence, mention: Mention, head: ParsedWord, core: tuple[ParsedWord, ParsedWord]
) -> None:
    lists, modifiers, complements = sentence.lists, [], []
    for child in head.children:
        dep = child.dep
        if dep == "case" or core[0].index <= child.index <= core[1].index:
            continue
        if dep == "det":
            _read_determiner(sentence, mention, child)
        elif dep == "cop":
            mention.predicative = True
        elif dep in _NARROWING and mention.first <= child.index <= mention.reach:
            form, lemma = child.form.lower(), child.lemma.lower()
            counts = dep == "nummod" and mention.kind == m.BARE and child.index < head.index
            if counts or form in lists["contrasting"]:
                mention.kind = m.INDEFINITE
            if form not in lists["neutral"]:
                modifiers.append(lemma)
                if dep in ("nmod", "nmod:poss"):
                    complements.append(lemma)
                mention.aliases += _phrase_terms(sentence, mention.term, child, lemma)
        if dep in _ESTABLISHING:
            mention.established = True
    if not complements and head.pos == "NOUN" and (stray := sentence.complement_after(mention.last)):
        modifiers.append(stray.lemma.lower())
        complements.append(modifiers[-1])
        mention.established = True
    if modifiers:
        mention.modifiers, mention.complements = frozenset(modifiers), frozenset(complements)


def _read_determiner(sentence: ParsedSentence, mention: Mention, determiner: ParsedWord) -> None:
    form, lists = determiner.form.lower(), sentence.lists
    if form in lists["definite"] or form in lists["demonstrative"]:
        if mention.kind == m.BARE:
            mention.kind = m.DEFINITE if form in lists["definite"] else m.DEMONSTRATIVE
        if sentence.grammar.gendered_nouns:
            # The article shows these better than the noun does.
            mention.gender = GENDERS.get(determiner.gender, mention.gender)
            mention.number = NUMBERS.get(determiner.number, mention.number)
    elif form in sentence.lexicon.possessives:
        mention.established = True
    elif form not in lists["neutral"]:
        mention.kind = m.INDEFINITE


def _phrase_terms(sentence: ParsedSentence, term: str, modifier: ParsedWord, lemma: str) -> tuple[str, ...]:
    """The term that a modifier makes with its noun. A noun that is no mention of its own is a term too."""
    if modifier.children and (marker := modifier.children[0]).dep == "case":
        return (f"{term} {marker.lemma} {lemma}",) if marker.lemma in sentence.lists["linking"] else ()
    if modifier.dep in ("nummod", "nmod:poss"):
        return ()
    both = f"{lemma} {term}" if modifier.index < modifier.head else f"{term} {lemma}"
    if modifier.pos not in NOUNS:
        return (both,)
    if modifier.index < modifier.head and modifier.children and modifier.children[-1].dep == "compound":
        inner = modifier.children[-1].lemma.lower()
        return both, lemma, inner, f"{inner} {lemma}"
    return (both, lemma) if modifier.pos == "NOUN" or modifier.index < modifier.head else ()

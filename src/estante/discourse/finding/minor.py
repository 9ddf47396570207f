"""What the rules pass over and a chain may hold: "I", "this", "que", a year, a name inside another term."""

from collections.abc import Iterator

from estante.discourse import mentions as m
from estante.discourse.finding.syntax import NOUNS, ParsedSentence
from estante.discourse.finding.words import ParsedWord
from estante.discourse.lexicon import ANY_ANIMACY, PERSON, THING, features
from estante.discourse.mentions import Mention

#: The list of each person's forms, and its number.
_PERSONS = {m.SPEAKER: ("speaker", "S"), m.SPEAKERS: ("speakers", "P"), m.HEARER: ("hearer", "")}


def minor_mentions(sentence: ParsedSentence, found: list[Mention]) -> Iterator[Mention]:
    """A mention for each such word that heads none of those `found`."""
    taken = {mention.head for mention in found}
    for mention in found:
        if mention.name:
            taken.update(range(mention.first, mention.last + 1))
            if len(mention.name) > 1 and (tail := _tail(sentence, mention)):
                yield tail
    for word in sentence.words:
        pos, minor = word.pos, None
        if pos in ("PRON", "DET", "ADV", "INTJ"):
            minor = None if word.index in taken and pos == "PRON" else _pro_form(sentence, word)
        elif word.index in taken:
            continue
        elif pos == "PROPN":
            minor = _inner_name(sentence, word, word)
            taken.update(range(minor.first, minor.last + 1))
        elif pos == "NOUN":
            lemma = word.lemma.lower()
            known = features(word.gender, word.number, sentence.lexicon.animacy(lemma))
            minor = sentence.mention(m.INNER, word, word, word, lemma, known)
        elif pos == "NUM" and _stands_alone(word):
            known = features("", "", THING)
            minor = sentence.mention(m.INNER, word, sentence.opening(word), word, word.form.lower(), known)
        if minor:
            yield minor


def _stands_alone(number: ParsedWord) -> bool:
    """Whether it counts no noun, as in "the two" and "May 2010"."""
    is_year = len(number.form) == 4 and number.form.isdigit()
    return is_year or number.dep not in ("nummod", "compound", "flat", "advmod")


def _pro_form(sentence: ParsedSentence, word: ParsedWord) -> Mention | None:
    form, lists = word.form.lower(), sentence.lists
    for person, (name, number) in _PERSONS.items():
        if form in lists[name]:
            if _is_aside(sentence, word):
                return None
            kind = m.REFLEXIVE if form in lists["personal-reflexives"] else m.PRONOUN
            kind = m.POSSESSIVE if form in lists["personal-possessives"] else kind
            mention = sentence.mention(kind, word, word, word, form, features("", number, PERSON))
            mention.person, mention.key = person, f"<{name}>"
            return mention
    if word.dep in ("det", "expl", "mark", "fixed"):
        return None
    clause = sentence.at(word.head)
    if clause.dep == "acl:relcl" and word.index < clause.index and form in lists["chained-relatives"]:
        mention = sentence.mention(m.RELATIVE, word, word, word, form, features("", ""))
        mention.controller = clause.head
        return mention
    if form in lists["pro-forms"] and not (clause.dep == "acl:relcl" and form in lists["relatives"]):
        return sentence.mention(m.PRONOUN, word, word, word, form, features(word.gender, word.number))
    # The "it" that the rules take for empty often is not.
    if form in sentence.lexicon.pronouns and form not in lists["definite"] and word.pos == "PRON":
        return sentence.mention(m.PRONOUN, word, word, word, form, sentence.lexicon.pronouns[form])
    return None


def _is_aside(sentence: ParsedSentence, word: ParsedWord) -> bool:
    """Whether it opens a "you know" that is set off from the sentence, and so addresses no one."""
    if f"{word.form.lower()}_{sentence.form(word.index + 1)}" not in sentence.lists["asides"]:
        return False
    return all(not sentence.form(index).isalpha() for index in (word.index - 1, word.index + 2))


def _tail(sentence: ParsedSentence, name: Mention) -> Mention | None:
    """The "Coimbra" of "Universidade de Coimbra". A person's name is not taken apart."""
    if name.animacy != PERSON:
        for index in range(name.last - 1, name.head, -1):
            if sentence.form(index) in sentence.lists["linking"]:
                first = sentence.at(index + 1)
                proper = sentence.at(index + 2) if first.pos == "DET" and index + 1 < name.last else first
                return _inner_name(sentence, first, proper) if proper.pos in NOUNS else None
    return None


def _inner_name(sentence: ParsedSentence, first: ParsedWord, proper: ParsedWord) -> Mention:
    """From `first` to the end of the run of proper nouns that starts at `proper`."""
    parts = [proper]
    while parts[-1].index < sentence.last and (word := sentence.at(parts[-1].index + 1)).pos == "PROPN":
        parts.append(word)
    head = next((word for word in parts if not proper.index <= word.head <= parts[-1].index), proper)
    term = " ".join(word.form for word in parts)
    known = features(head.gender, head.number, ANY_ANIMACY)
    mention = sentence.mention(m.INNER, head, first, parts[-1], term, known)
    mention.name = tuple([word.form.lower().rstrip(".") for word in parts])
    mention.key = " ".join(mention.name)
    return mention

"""Proper names: where they end, and what they can be."""

from estante.discourse.finding.phrases import is_compounded, phrase
from estante.discourse.finding.syntax import SUBJECTS, ParsedSentence
from estante.discourse.finding.words import ParsedWord
from estante.discourse.lexicon import ANY_ANIMACY, FEMININE, GROUP, MASCULINE, PERSON, PLACE, SINGULAR, THING
from estante.discourse.mentions import BARE, SUBJECT, Mention
from estante.language.profile import profile
from estante.text.words import fold

#: What a name of each of HAREM's categories can be.
CATEGORIES = {"PESSOA": PERSON, "ORGANIZACAO": GROUP, "LOCAL": PLACE | GROUP}
CATEGORIES |= dict.fromkeys(["ACONTECIMENTO", "ABSTRACCAO", "OBRA", "COISA"], THING)
#: The most words in a name.
NAME_WORDS = 12


def is_name(sentence: ParsedSentence, word: ParsedWord) -> bool:
    """False for a plural that the tagger took for a name because it opens the sentence: "Cientistas de…"."""
    if word.index != sentence.first or word.name >= 0:
        return True
    singulars = profile(sentence.lexicon.language).singulars(word.lemma.lower())
    return PERSON not in map(sentence.lexicon.animacy, singulars)


def name_at(sentence: ParsedSentence, first: ParsedWord) -> tuple[Mention | None, int]:
    """The name that starts at `first`, unless it only modifies a noun; and the index of its last word."""
    parts = _parts(sentence, first)
    last = parts[-1]
    root = next((word for word in parts if word.dep == "root"), first)
    head = next((word for word in parts if not first.index <= word.head <= last.index), root)
    if head.index < head.head and is_compounded(sentence, head):
        return None, last.index
    words = [word.form.lower().rstrip(".") for word in parts if word.pos == "PROPN"]
    term = " ".join(sentence.text[first.start : last.end].split()) or head.form
    animacy = CATEGORIES.get(head.category) or _guess(sentence, words)
    mention = phrase(sentence, head, (first, last), term, animacy)
    mention.name = tuple([word for word in words if word not in sentence.lists["titles"]] or words)
    mention.key = " ".join(mention.name)
    mention.aliases = mention.name if len(words) > 1 else ()
    if mention.animacy == ANY_ANIMACY:
        mention.animacy = _by_use(sentence, mention)
    natural = sentence.lexicon.natural_gender(_given_name(sentence, words), mention.animacy)
    mention.sexed = natural in (MASCULINE, FEMININE)
    if not sentence.grammar.gendered_nouns or mention.sexed:
        mention.gender = natural
    if sentence.grammar.articles_before_names and mention.first == first.index:
        # Without an article the tagger only guesses at a name's number.
        mention.number |= SINGULAR
    return mention, last.index


def appose(sentence: ParsedSentence, name: Mention, earlier: list[Mention]) -> None:
    """Make the name depend on the description that it follows, which the parser often fails to do."""
    if name.kind == BARE and name.animacy & PERSON and len(name.name) > 1:
        for other in reversed(earlier[-NAME_WORDS:]):
            is_person = other.animacy == PERSON and other.number == SINGULAR and not other.name
            if is_person and other.kind != BARE and sentence.describes(other, name):
                name.apposed, name.governor, other.reach = True, other.head, name.first - 2
                return
    if not name.apposed and sentence.names(name, earlier[-1]):
        name.apposed, name.governor = True, earlier[-1].head
    if name.apposed and name.animacy & PERSON and len(earlier) > 1:
        # In "o chefe de gabinete Rui Sá" the name is the person's.
        person, noun = earlier[-2:]
        is_complement = noun.kind == BARE and not noun.name and noun.first == person.last + 2
        if is_complement and noun.last + 1 == name.first and person.animacy == PERSON != noun.animacy:
            name.governor, person.reach = person.head, noun.last


def _parts(sentence: ParsedSentence, first: ParsedWord) -> list[ParsedWord]:
    """Proper nouns in a row, or joined as in "Rio de Janeiro"; a tagger of names has the last word."""
    parts, joining = [first], list[ParsedWord]()
    place = first.index - sentence.first
    for word in sentence.words[place + 1 : place + NAME_WORDS]:
        if word.name != first.name and (joining or min(word.name, first.name) >= 0):
            break
        form = word.form.lower()
        if joining and word.name < 0 and (word.form.isupper() or form in sentence.lists["institutions"]):
            break  # "Ana Lima do IBGE" is two names.
        if word.pos == "PROPN" and (joining or word.dep not in SUBJECTS or first.dep in ("compound", "root")):
            parts += [*joining, word]
            joining = []
        elif form in sentence.lists["definite" if joining else "linking"]:
            joining.append(word)
        else:
            break
    return parts


def _given_name(sentence: ParsedSentence, words: list[str]) -> str:
    """The first word if it shows a person's gender, or the second after a word such as "President"."""
    male, female = sentence.lists["male"], sentence.lists["female"]
    for word in words[: 2 if len(words) > 2 and sentence.grammar.capitalised_offices else 1]:
        if word in male or word in female:
            return word
        if (folded := fold(word)) in male or folded in female:
            return folded
    return ""


def _guess(sentence: ParsedSentence, words: list[str]) -> int:
    lists, first = sentence.lists, words[0]
    if not lists["institutions"].isdisjoint(words) or words[-1] in lists["legal-form"]:
        return GROUP
    titled = first in lists["titles"] or (len(words) > 1 and first in lists["people"])
    if titled or _given_name(sentence, words):
        return PERSON
    if first in lists["unreferring" if len(words) == 1 else "abstract"]:
        return THING
    folded = fold(first)
    if len(words) > 1 and folded in lists["institution-heads"]:
        return GROUP
    if len(words) > 1 and folded in lists["thing-heads"]:
        return THING
    is_place = words[-1] in lists["countries"] or first in lists["for-places"]
    return CATEGORIES["LOCAL"] if is_place or fold("-".join(words)) in lists["places"] else ANY_ANIMACY


def _by_use(sentence: ParsedSentence, name: Mention) -> int:
    """Who speaks is a person or a body of them; where names take articles, people's do less often."""
    articles = sentence.grammar.articles_before_names
    bare = articles and name.kind == BARE
    if name.speaks:
        return PERSON if bare else PERSON | GROUP
    if len(name.name) == 1 and sentence.form(name.first - 1) in sentence.lists["locative"]:
        return ANY_ANIMACY & ~PERSON
    if articles and not bare and (name.term.isupper() or name.role != SUBJECT):
        return ANY_ANIMACY & ~PERSON
    return ANY_ANIMACY

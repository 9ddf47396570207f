"""Interpretation out of context (Bossois 2010, 4.2): the mentions of one sentence."""

from operator import attrgetter

from estante.discourse import mentions as m
from estante.discourse.mentions import Mention
from estante.discourse.syntax import NOUNS, SUBJECTS, Sentence, finite_verb, role_of
from estante.discourse.words import Word
from estante.language import lexicon as features
from estante.language.lexicon import ANY_ANIMACY, ANY_GENDER, ANY_NUMBER, GENDERS, NUMBERS, Features, Lexicon

#: What a name of each of HAREM's categories can be.
CATEGORIES = {
    "PESSOA": features.PERSON,
    "ORGANIZACAO": features.GROUP,
    "LOCAL": features.PLACE | features.GROUP,
    **dict.fromkeys(["ACONTECIMENTO", "ABSTRACCAO", "OBRA", "COISA"], features.THING),
}
#: The most words in a name.
NAME_WORDS = 12

_CLAUSES = frozenset({"root", "ccomp", "parataxis", "advcl"})
_EXPRESSED = SUBJECTS | {"csubj", "csubj:pass", "expl", "expl:pass", "expl:impers"}
_NARROWING = frozenset({"amod", "nmod", "nummod", "compound", "nmod:poss"})
_ESTABLISHING = frozenset({"nmod", "acl", "acl:relcl", "appos", "nmod:poss", "det:poss"})
_NOTHING: frozenset[str] = frozenset()


class Phrases:
    """Finds the mentions in a document's sentences."""

    def __init__(self, lexicon: Lexicon, text: str) -> None:
        self._lexicon, self._lists, self._text = lexicon, lexicon.lists, text

    def of(self, words: list[Word]) -> list[Mention]:
        """One sentence's mentions, in the order of their heads."""
        self._sentence = Sentence(words)
        found: list[Mention] = []
        taken = -1
        for word in words:
            pos = word.pos
            if pos in NOUNS:
                if word.index <= taken:
                    continue
                if pos == "PROPN":
                    parts = self._name_from(word)
                    taken = parts[-1].index
                    self._add_name(found, parts)
                elif word.dep != "fixed" and not self._compounded(word):
                    self._add_nominal(found, word, word, word, self._noun(word))
            elif pos == "PRON" or (pos == "DET" and word.form.lower() in self._lexicon.possessives):
                self._add_pronoun(found, word)
            if word.dep in _CLAUSES and self._lexicon.inflected:
                self._add_ellipsis(found, word)
        found.sort(key=attrgetter("head"))
        return found

    def _new(self, kind: int, head: Word, edges: tuple[Word, Word], term: str, known: Features) -> Mention:
        first, last = edges
        leader = self._sentence.leader(head)
        role = role_of(leader)
        place = head.sentence, head.index, leader.head, first.index, last.index, first.start, last.end
        mention = Mention(kind, role, *place, term, *known)
        if role == m.SUBJECT:
            mention.speaks = self._sentence.at(leader.head).lemma in self._lists["speech"]
        return mention

    def _compounded(self, word: Word) -> bool:
        """Whether the word is only a part of another noun's term, as in "data protection officer"."""
        return word.dep in ("compound", "flat") and self._sentence.at(word.head).pos == "NOUN"

    def _noun(self, word: Word) -> tuple[str, int]:
        lemma = word.lemma.lower()
        return lemma, self._lexicon.animacy(lemma)

    def _name_from(self, word: Word) -> list[Word]:
        """The name that starts at `word`: proper nouns in a row, or joined as in "Rio de Janeiro"."""
        sentence, parts = self._sentence, [word]
        joining: list[Word] = []
        for index in range(word.index + 1, min(word.index + NAME_WORDS, sentence.last + 1)):
            following = sentence.at(index)
            if following.name != word.name and (joining or min(following.name, word.name) >= 0):
                break
            if following.pos == "PROPN" and (
                joining or following.dep not in SUBJECTS or word.dep == "compound"
            ):
                parts += [*joining, following]
                joining = []
            elif following.form.lower() in self._lists["definite" if joining else "linking"]:
                joining.append(following)
            else:
                break
        return parts

    def _add_name(self, found: list[Mention], parts: list[Word]) -> None:
        first, last = parts[0], parts[-1]
        head = next((word for word in parts if not first.index <= word.head <= last.index), None)
        head = head or next((word for word in parts if word.head == word.index), first)
        if self._compounded(head) and head.index < head.head:
            return
        words = [word.form.lower().rstrip(".") for word in parts if word.pos == "PROPN"]
        animacy = CATEGORIES.get(head.category) or self._guess_animacy(words)
        term = " ".join(self._text[first.start : last.end].split()) or head.form
        mention = self._add_nominal(found, head, first, last, (term, animacy))
        mention.name = tuple(word for word in words if word not in self._lists["titles"]) or tuple(words)
        mention.aliases = mention.name if len(words) > 1 else ()
        if mention.speaks and animacy == ANY_ANIMACY:
            mention.animacy = features.PERSON | features.GROUP
        if not self._lexicon.inflected:
            mention.gender = self._lexicon.natural_gender(words[0], mention.animacy)
        elif mention.first == first.index:
            # Without an article the tagger only guesses at a name's gender and number.
            mention.number |= features.SINGULAR

    def _guess_animacy(self, words: list[str]) -> int:
        lists = self._lists
        if words[0] in lists["titles"] or words[0] in lists["male"] or words[0] in lists["female"]:
            return features.PERSON
        if words[-1] in lists["countries"] and len(words) == 1:
            return CATEGORIES["LOCAL"]
        return features.GROUP if not lists["institutions"].isdisjoint(words) else ANY_ANIMACY

    def _add_nominal(
        self, found: list[Mention], head: Word, first: Word, last: Word, meaning: tuple[str, int]
    ) -> Mention:
        """Add the phrase around the noun or name that runs from `first` to `last`."""
        sentence, lexicon = self._sentence, self._lexicon
        term, animacy = meaning
        opening, closing = sentence.opening(head), sentence.closing(head) if head.pos == "NOUN" else last
        edges = opening if opening.index < first.index else first, closing
        gender = (
            GENDERS.get(head.gender, ANY_GENDER)
            if lexicon.inflected
            else lexicon.natural_gender(term, animacy)
        )
        mention = self._new(
            m.BARE, head, edges, term, (gender, NUMBERS.get(head.number, ANY_NUMBER), animacy)
        )
        mention.apposed = head.dep in ("appos", "flat", "flat:name")
        if mention.apposed:
            mention.governor = head.head
        found.append(mention)
        if head.children:
            self._read_dependants(mention, head, first.index, last.index)
            if head.dep != "conj":
                self._add_coordination(found, mention, head)
        return mention

    def _read_dependants(self, mention: Mention, head: Word, first: int, last: int) -> None:
        lists = self._lists
        modifiers: list[str] = []
        aliases: list[str] = []
        for child in head.children:
            dep = child.dep
            if first <= child.index <= last:
                continue
            if dep == "det":
                self._read_determiner(mention, child)
            elif dep == "cop":
                mention.predicative = True
            elif dep in _NARROWING and mention.first <= child.index <= mention.last:
                lemma = child.lemma.lower()
                if child.form.lower() in lists["contrasting"] or (dep == "nummod" and mention.kind == m.BARE):
                    mention.kind = m.INDEFINITE
                if child.form.lower() not in lists["neutral"]:
                    modifiers.append(lemma)
                    aliases += self._phrase_terms(mention.term, head, child, lemma)
            if dep in _ESTABLISHING:
                mention.established = True
        if modifiers:
            mention.modifiers, mention.aliases = frozenset(modifiers), tuple(aliases)

    def _read_determiner(self, mention: Mention, determiner: Word) -> None:
        form, lists = determiner.form.lower(), self._lists
        if form in self._lexicon.possessives:
            mention.established = True
        elif form in lists["neutral"] and form not in lists["demonstrative"]:
            return
        elif mention.kind == m.BARE and (form in lists["definite"] or form in lists["demonstrative"]):
            mention.kind = m.DEFINITE if form in lists["definite"] else m.DEMONSTRATIVE
            if self._lexicon.inflected:
                # The article shows these better than the noun does.
                mention.gender = GENDERS.get(determiner.gender, mention.gender)
                mention.number = NUMBERS.get(determiner.number, mention.number)
        else:
            mention.kind = m.INDEFINITE

    def _phrase_terms(self, term: str, head: Word, modifier: Word, lemma: str) -> list[str]:
        """The two-word term that a modifier makes with its noun; a compounded noun is a term by itself too."""
        if modifier.dep == "nmod" and modifier.children:
            link = modifier.children[0].lemma
            return [f"{term} {link} {lemma}"] if link in self._lists["linking"] else []
        if modifier.dep not in ("amod", "compound", "nmod"):
            return []
        phrase = f"{lemma} {term}" if modifier.index < head.index else f"{term} {lemma}"
        return [phrase, lemma] if modifier.dep == "compound" else [phrase]

    def _add_coordination(self, found: list[Mention], mention: Mention, head: Word) -> None:
        """ "Ana e Rui" is one more thing that a plural pronoun can take up."""
        last = head.children[-1]
        if last.dep == "conj" and last.pos in NOUNS:
            edges = self._sentence.at(mention.first), self._sentence.closing(last)
            gender = mention.gender | GENDERS.get(last.gender, ANY_GENDER)
            known = gender, features.PLURAL, mention.animacy
            found.append(self._new(m.COORDINATION, head, edges, mention.term, known))

    def _add_pronoun(self, found: list[Mention], word: Word) -> None:
        form, lexicon = word.form.lower(), self._lexicon
        if form in lexicon.possessives and (form not in lexicon.pronouns or "poss" in word.dep):
            kind, known = m.POSSESSIVE, lexicon.possessives[form]
        elif form in lexicon.reflexives:
            kind, known = m.REFLEXIVE, lexicon.reflexives[form]
        elif form in lexicon.pronouns and not self._is_empty(word, form):
            kind, known = m.PRONOUN, lexicon.pronouns[form]
        else:
            return
        mention = self._new(kind, word, (word, word), word.lemma.lower(), known)
        if kind == m.POSSESSIVE:
            mention.role = m.MODIFIER
        found.append(mention)

    def _is_empty(self, pronoun: Word, form: str) -> bool:
        """Whether it is no personal pronoun after all: "o que", "os de Lisboa", "it seems that"."""
        if self._lexicon.inflected:
            return form in self._lists["definite"] and (
                "PronType=Dem" in pronoun.feats or pronoun.dep != "obj" or bool(pronoun.children)
            )
        if self._lexicon.pronouns[form][0] != features.NEUTER or pronoun.dep not in _EXPRESSED:
            return False
        predicate = self._sentence.at(pronoun.head)
        if pronoun.dep == "expl" or predicate.lemma in self._lists["impersonal"]:
            return True
        dependants = {child.dep for child in predicate.children if child.index > predicate.index}
        stative = predicate.pos != "VERB" or pronoun.dep == "nsubj:pass"
        return stative and not dependants.isdisjoint(("ccomp", "xcomp", "csubj"))

    def _add_ellipsis(self, found: list[Mention], predicate: Word) -> None:
        """A third-person verb with no subject in sight has dropped it (3.2, example 3.3)."""
        speaks = predicate.lemma in self._lists["speech"]
        for child in predicate.children:
            if child.dep in _EXPRESSED or child.form.lower() in self._lexicon.reflexives:
                return
            if speaks and child.dep == "obj" and child.pos in NOUNS and predicate.dep != "root":
                return
        verb = finite_verb(predicate)
        if verb is None or "Person=3" not in verb.feats:
            return
        if verb.lemma in self._lists["impersonal"] and verb.number != "P" and predicate.lemma != "fazer":
            return
        gender = GENDERS.get(predicate.gender, ANY_GENDER) if predicate.pos != "NOUN" else ANY_GENDER
        known = gender, NUMBERS.get(verb.number, ANY_NUMBER), ANY_ANIMACY
        mention = self._new(m.ELLIPSIS, verb, (verb, verb), "∅", known)
        mention.role, mention.governor, mention.speaks = m.SUBJECT, predicate.index, speaks
        found.append(mention)

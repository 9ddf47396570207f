"""Mentions, the entities that they name, and the relations between them (Bossois 2010, 3.2)."""

from dataclasses import dataclass, field

from estante.discourse.lexicon import FEMININE, MASCULINE

# The kinds of mention, in the order of rule 3.15. Those up to DEFINITE may be anaphors.
ELLIPSIS, PRONOUN, POSSESSIVE, RELATIVE, REFLEXIVE, DEMONSTRATIVE, DEFINITE, BARE, INDEFINITE = range(9)
#: Neither is a term of its own: "Ana e Rui"; and a number, or a noun inside another's term.
COORDINATION, INNER = 9, 10
#: The kinds whose head is a noun or a name.
NOMINAL = (DEMONSTRATIVE, DEFINITE, BARE, INDEFINITE)

#: What a reader of chains is told that a mention is: its `Mention.form`.
FORMS = (
    *("dropped", "pronoun", "possessive", "relative", "reflexive"),
    *("name", "nominal", "apposition", "predicate"),
)

SUBJECT, OBJECT, OBLIQUE, MODIFIER = range(4)
#: The third person; "I"; "we"; and "you".
THIRD, SPEAKER, SPEAKERS, HEARER = range(4)

COREFERENCE = "coreference"
MEMBER_OF = "member-of"
PART_OF = "part-of"
SUBCATEGORISED_BY = "subcategorised-by"
ACCOMMODATION = "accommodation"
RELATIONS = (COREFERENCE, MEMBER_OF, PART_OF, SUBCATEGORISED_BY, ACCOMMODATION)


class DiscourseEntity:
    """What the mentions of one coreference chain have told of their referent so far."""

    def __init__(self, first: "Mention") -> None:
        #: The number of its first mention, and how many it has.
        self.first, self.mentions = first.index, 1
        self.gender, self.animacy, self.modifiers = first.gender, first.animacy, first.modifiers
        self.named = bool(first.name)
        #: It has been the subject of a verb of saying or thinking.
        self.speaks = first.speaks
        #: Its gender is only the tagger's guess at a name.
        self.guessed = first.guessed


@dataclass(slots=True, eq=False)
class Mention:
    """A noun phrase, a pronoun or a dropped subject. Features are the bit sets of `lexicon`."""

    kind: int
    role: int
    sentence: int
    #: Tokens of the document: the head and its governor; the first and last of the base phrase ("a cesta
    #: grande"), which is the mention's extent; and the last of its complements ("de doces").
    head: int
    governor: int
    first: int
    last: int
    reach: int
    start: int
    end: int
    #: The head's lemma in lower case, or a name as written.
    term: str
    #: What its repetitions share: the lemma, or the words of the name, in lower case.
    key: str
    gender: int
    number: int
    animacy: int
    #: The words of a name in lower case, without the small ones; empty for anything else.
    name: tuple[str, ...] = ()
    #: Lemmas of the adjectives, numbers and nouns that narrow the head.
    modifiers: frozenset[str] = frozenset()
    #: Those of them that say whose or of what: "doce" in "uma cesta grande de doces".
    complements: frozenset[str] = frozenset()
    #: Other terms that it is found by: "direito de trabalho" for "direito", "quaresma" for the full name.
    aliases: tuple[str, ...] = ()
    #: A clause or a complement says which one is meant, so the phrase can do without an antecedent.
    established: bool = False
    #: It is the subject of an active verb; of one of saying or thinking.
    agent: bool = False
    speaks: bool = False
    #: It stands inside quotation marks.
    quoted: bool = False
    #: It is a pronoun such as "lhe".
    dative: bool = False
    #: A title or a first name shows its gender.
    sexed: bool = False
    #: For a pronoun whose verb borrows its subject: the token of the verb, or of the noun, that lends it.
    controller: int = -1
    #: It follows its verb or "segundo", as the source of a statement does.
    source: bool = False
    #: It is said of its governor, in apposition or after a copula.
    apposed: bool = False
    predicative: bool = False
    #: Only the ranker sees it, and it is kept only if it joins a chain.
    minor: bool = False
    person: int = THIRD
    #: It is the speaker's name before a turn of a transcript.
    opens_turn: bool = False

    #: Its place among the document's mentions, and what the rules found for it.
    index: int = -1
    relation: str | None = None
    antecedent: "Mention | None" = field(default=None, repr=False)
    #: The probability that the link is right, where a model made it.
    confidence: float | None = None
    entity: DiscourseEntity = field(init=False, repr=False)

    @property
    def referent(self) -> "Mention":
        """The noun or name that a resolved pronoun stands for; anything else stands for itself."""
        return self.antecedent if self.antecedent is not None and self.kind <= REFLEXIVE else self

    @property
    def guessed(self) -> bool:
        """Whether it is a name with no article, title or known first name to show its gender."""
        return bool(self.name) and self.kind == BARE and not self.sexed

    def in_apposition(self) -> bool:
        """Whether it is linked to the phrase that it stands beside, which makes it no anaphor."""
        return self.apposed and self.antecedent is not None and self.antecedent.head == self.governor

    @property
    def form(self) -> str:
        """One of `FORMS`."""
        if self.kind <= REFLEXIVE:
            return FORMS[self.kind]
        if self.in_apposition():
            return "apposition"
        if self.predicative:
            return "predicate"
        return "name" if self.name else "nominal"

    def link(self, relation: str, antecedent: "Mention") -> None:
        """Record the relation. Coreference also joins the antecedent's chain, and adds what it knows."""
        self.relation, self.antecedent = relation, antecedent
        if relation == COREFERENCE:
            entity = self.entity = antecedent.entity
            entity.mentions += 1
            if entity.guessed and not self.guessed and self.gender in (MASCULINE, FEMININE):
                entity.gender, entity.guessed = self.gender, False
            entity.gender = entity.gender & self.gender or entity.gender
            entity.animacy = entity.animacy & self.animacy or entity.animacy
            entity.named = entity.named or bool(self.name)
            entity.speaks = entity.speaks or self.speaks
            entity.modifiers = self.modifiers or entity.modifiers

"""What makes a language: its rules, word lists and models. No other package tells languages apart."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from importlib import import_module
from pathlib import Path

from estante.errors import EstanteError, UnknownNameError
from estante.messages import Message

#: The languages of documents. Each is a package here, with a `PROFILE`, its word lists and its vectors.
LANGUAGES = ("pt", "en")

#: The commonest words of some other languages, under their codes, so that those can be named and refused.
FOREIGN_WORDS = Path(__file__).with_name("foreign.txt")

Stemmer = Callable[[str], str]


@dataclass(frozen=True, kw_only=True)
class Grammar:
    """What anaphora resolution must know of a language, beside its word lists."""

    #: Nouns have a gender, which articles show and which a list takes from its masculine member.
    gendered_nouns: bool
    #: A finite verb may leave its subject out.
    drops_subjects: bool
    #: Names often take an article, those of people less often than others.
    articles_before_names: bool
    #: An office is capitalised as a part of the name that follows it, as in "President Ann Lee".
    capitalised_offices: bool
    #: Its parser makes the slips that ``discourse.finding.mending`` repairs.
    mend_parses: bool


@dataclass(frozen=True, eq=False, kw_only=True)
class Profile:
    """One language. No field has a default, so a new language inherits nothing by accident."""

    #: Its ISO 639-1 code, which also names its package and its Snowball stemmer.
    code: str
    #: The spaCy model that parses it. Without one it can be sorted and searched, and not parsed.
    spacy_model: str | None
    #: Whether that model lists its words by falling frequency, each in its usual case.
    ranked_vocabulary: bool
    #: The function, as ``module:name``, from that model's rows to Universal Dependencies, if they are not so.
    to_universal: str | None
    #: The file in ``entities/data`` of its own name tagger; without one, the spaCy model's is used.
    tagger: str | None
    #: From a folded word and the Snowball stemmer to the word's stem.
    stem: Callable[[str, Stemmer], str]
    #: None if its anaphors cannot be resolved.
    grammar: Grammar | None
    #: Letters that none of the other languages uses.
    own_letters: str
    #: The word that "§" stands for, and the word for a thesaurus.
    section_word: str
    thesaurus_word: str

    @property
    def name(self) -> Message:
        """Its name in the language of the interface."""
        return Message(f"language.name.{self.code}")

    @cached_property
    def folder(self) -> Path:
        """Its package's folder, which holds its lists and vectors."""
        return Path(import_module(f"{__package__}.{self.code}").__path__[0])

    @cached_property
    def stop_words(self) -> frozenset[str]:
        """Function words only, in lower case with their accents: nothing that could name a topic."""
        return frozenset(self.word_list("stop"))

    def word_list(self, name: str) -> tuple[str, ...]:
        """The entries of its file ``NAME.txt``."""
        return read_word_list(_list_file(self.code, name))

    def sections(self, *names: str) -> dict[str, list[str]]:
        """The entries of these files under each ``heading:``."""
        return read_sections(*(_list_file(self.code, name) for name in names))

    def singulars(self, word: str) -> list[str]:
        """What the word's singular could be if it is a plural, by its ending alone; the likeliest first."""
        endings = plural_endings(self.code)
        return [word.removesuffix(plural) + singular for plural, singular in endings if word.endswith(plural)]


@cache
def profile(code: str) -> Profile:
    """The profile of one of `LANGUAGES`."""
    if code not in LANGUAGES:
        raise UnknownNameError("unknown.language", code, LANGUAGES)
    found: Profile = import_module(f"{__package__}.{code}").PROFILE
    return found


@cache
def phrases_of_all_languages(name: str, section: str) -> tuple[str, ...]:
    """The entries under a heading of ``NAME.txt``, in each language that has that file; ``_`` is a space."""
    paths = (profile(code).folder / f"{name}.txt" for code in LANGUAGES)
    lists = (read_sections(path).get(section, []) for path in paths if path.is_file())
    return tuple(entry.replace("_", " ") for entries in lists for entry in entries)


@cache
def plural_endings(code: str, kind: str | None = None) -> list[tuple[str, str]]:
    """Each plural ending with its singular: all in the order of ``plurals.txt``, or those of one section."""
    entries = _headed(_list_file(code, "plurals"))
    return [entry.partition(">")[::2] for heading, entry in entries if kind in (None, heading)]


@cache
def irregular_forms(code: str) -> dict[str, str]:
    """The base of each folded form that no rule for endings would find."""
    entries = (entry.split(":") for entry in profile(code).word_list("irregular"))
    return {form: base for base, forms in entries for form in forms.split(",")}


@cache
def read_word_list(path: Path) -> tuple[str, ...]:
    """A file's entries: separated by white space, ``#`` starting a comment line."""
    lines = path.read_text("utf-8").splitlines()
    return tuple(word for line in lines if not line.startswith("#") for word in line.split())


def read_sections(*paths: Path) -> dict[str, list[str]]:
    """The entries of some files under each ``heading:``, in order."""
    sections: dict[str, list[str]] = {}
    for path in paths:
        sections |= {entry[:-1]: [] for entry in read_word_list(path) if _is_heading(entry)}
        for heading, entry in _headed(path):
            sections[heading].append(entry)
    return sections


@cache
def _list_file(code: str, name: str) -> Path:
    if not (path := profile(code).folder / f"{name}.txt").is_file():
        raise EstanteError("language.no-word-list", language=profile(code).name, file=path.name)
    return path


def _headed(path: Path) -> Iterator[tuple[str, str]]:
    heading = ""
    for entry in read_word_list(path):
        if _is_heading(entry):
            heading = entry[:-1]
        else:
            yield heading, entry


def _is_heading(entry: str) -> bool:
    return entry.endswith(":") and entry[:-1].replace("-", "").isalpha()

"""Rebuild the tables of inflections: ``python -m tools.compile_lexicons PT_PT_DIC INFL_LU_CSV_GZ``.

The sources, and the file's format, are in src/estante/language/LEXICONS.md. Word frequencies come from
``pip install --no-deps wordfreq``.
"""

import gzip
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass, field
from importlib.util import find_spec
from itertools import takewhile
from pathlib import Path
from statistics import median

import msgpack

from estante.language.profile import profile
from estante.text.inflection import FOLLOWS, LEXICON
from estante.text.words import fold

#: A verb keeps a form that it shares with another word if it accounts for this much of the form's use.
#: English makes nouns and adjectives of its participles so freely that all stay.
KEEPS = {"pt": 0.2, "en": 0.0}
#: Whoever types such a form is taken to mean the verb too from this share.
LEADS = 0.7
#: About how much commoner a verb's third person is in the singular.
SINGULARS_PER_PLURAL = 3
#: Below this share a reading is all but never meant.
RARE = 0.05
#: The frequency of a word that the list lacks, and the least from which a word is taken to exist.
UNSEEN, ATTESTED = 5e-9, 3e-8

#: Words whose forms the sources list apart, or not at all. The first is the lemma.
PT_WORDS = [
    *("bom bons boa boas", "mau maus má más", "meu meus minha minhas", "teu teus tua tuas"),
    *("seu seus sua suas", "réu réus ré rés", "juiz juízes juíza juízas", "qualquer quaisquer"),
    *("o os", "a", "as"),  # "a" is as often a preposition as it is the feminine
]
#: Forms of the commonest verbs, which are used too unlike the rest for their shares to be estimated.
PT_VERBS, PT_NOT_VERBS = {"irão", "vão", "vi"}, {"fora"}
#: The irregular participles that the dictionary lists only as adjectives, by the ending of the infinitive.
PT_PARTICIPLES = {
    "abrir": "aberto",
    "cobrir": "coberto",
    "screver": "scrito",
    "eleger": "eleito",
    "morrer": "morto",
    "prender": "preso",
    "entregar": "entregue",
    "imprimir": "impresso",
    "extinguir": "extinto",
    "suspender": "suspenso",
    "expulsar": "expulso",
    "ver": "visto",
}
EN_VERBS = ["be am is are was were been being", "have has had having", "do does did done doing"]
EN_WORDS = [
    "new newer newest",
    "good better best",
    "person persons people",
    "this these",
    "that those",
    "a an",
    "can could",
    "will",
    "may",
    "must",
]

Frequencies = dict[str, float]


@dataclass(eq=False)
class Lexeme:
    lemma: str
    #: Each form, with the cell of the paradigm that it fills if this is a verb.
    forms: dict[str, str] = field(default_factory=dict)
    verb: bool = False
    #: The forms that it finds, but that stand for another word when they are typed.
    follows: set[str] = field(default_factory=set)


def word(forms: Iterable[str], *, verb: bool = False) -> Lexeme:
    cells = dict.fromkeys(forms, "")
    return Lexeme(next(iter(cells)), cells, verb)


def frequencies(language: str) -> Frequencies:
    path = Path(find_spec("wordfreq").origin).with_name("data") / f"large_{language}.msgpack.gz"
    _, *bins = msgpack.unpackb(gzip.decompress(path.read_bytes()))
    return {each: 10 ** (-centibels / 100) for centibels, words in enumerate(bins) for each in words}


class Affixes:
    """A Hunspell ``.aff`` file's prefixes, and the suffixes that inflect or derive nouns."""

    def __init__(self, path: Path) -> None:
        self._rules = defaultdict(list)
        for cells in map(str.split, path.read_text("utf-8").splitlines()):
            if len(cells) == 6 and cells[0] in ("PFX", "SFX") and "-" not in cells[3]:
                kind, flag, strip, add, condition, features = cells
                pattern = re.compile(f"^{condition}" if kind == "PFX" else f"{condition}$")
                if kind == "SFX" and not re.fullmatch(r"\+(?:[GNPT]=\w+,?)+", features):
                    kind = "derives" if re.search("FSEM=(cao|mento|nte|vel|dade|is[mt])", features) else ""
                if kind:
                    self._rules[kind, flag].append((strip.strip("0"), add.strip("0"), pattern, features[1:]))

    def inflected(self, entry: str, flags: str, kind: str = "SFX") -> dict[str, str]:
        rules = (rule for flag in flags for rule in self._rules[kind, flag])
        return {entry.removesuffix(old) + new: cell for old, new, fits, cell in rules if fits.search(entry)}

    def prefixed(self, lexeme: Lexeme, flags: str) -> Iterator[Lexeme]:
        for old, new, fits, _ in (rule for flag in flags for rule in self._rules["PFX", flag]):
            if fits.search(lexeme.lemma):
                forms = {new + form.removeprefix(old): cell for form, cell in lexeme.forms.items()}
                yield Lexeme(new + lexeme.lemma.removeprefix(old), forms, lexeme.verb)


def portuguese(path: Path, frequency: Frequencies) -> list[Lexeme]:
    affixes, prefixes = Affixes(path.with_suffix(".aff")), defaultdict(str)
    found: dict[tuple[str, bool], Lexeme] = {}
    names, others = set(), []
    entry = re.compile(r"(\w+)(?:/(\w+))?\t\[(?:\$(\w+)\$)?([^$\]]*)\$?([^\]]*)\]")
    for match in filter(None, map(entry.match, path.read_text("utf-8").splitlines())):
        form, flags, base, features, cell = match.groups("")
        if not form.islower():
            names.add(form.lower())
            continue
        verb = re.search(r"CAT=v\b", features) is not None
        lemma = base if base and (verb or not re.search("GR=|SEM=|ABR=", features + cell)) else form
        lexeme = found.setdefault((lemma, verb), Lexeme(lemma, {lemma: "T=inf"}, verb))
        lexeme.forms = affixes.inflected(form, flags) | {form: cell} | lexeme.forms
        prefixes[lexeme] += flags
        derived = affixes.inflected(form, flags, "derives")
        others += (word([x]) for x, cell in derived.items() if "N=p" not in cell)
        if (spelling := re.search(r"PREAO90=(\w+)", features)) and not base:
            others.append(Lexeme(spelling[1], {spelling[1]: "T=inf"}, verb))
            others[-1].forms |= affixes.inflected(spelling[1], flags)
    made = [x for lexeme, flags in prefixes.items() for x in affixes.prefixed(lexeme, "".join(set(flags)))]
    for lexeme in [*others, *made, *map(brazilian, [*found.values(), *others])]:
        if lexeme.lemma in frequency:
            found.setdefault((lexeme.lemma, lexeme.verb), lexeme)
    for forms in map(str.split, PT_WORDS):
        found = {key: x for key, x in found.items() if x.verb or x.lemma not in forms}
        found[forms[0], False] = word(forms)
    for verb in (x for x in found.values() if x.verb):
        for ending, irregular in PT_PARTICIPLES.items():
            if verb.lemma.endswith(ending) and (
                x := found.get((verb.lemma.removesuffix(ending) + irregular, False))
            ):
                verb.forms = dict.fromkeys(x.forms, "T=ppa") | verb.forms
    lexemes = [*found.values(), *attested_verbs(found, affixes, frequency)]
    nominal = {form for lexeme in lexemes if not lexeme.verb for form in lexeme.forms}
    for lexeme in lexemes:
        complete(lexeme, affixes, frequency, nominal)
    taken = {fold(form) for lexeme in lexemes if not lexeme.verb for form in lexeme.forms}
    # No verb has a form in -os that is its first person and an s: "registros" shows a noun.
    persons = {form for x in lexemes if x.verb for form, cell in x.forms.items() if cell == "P=1,N=s,T=p"}
    nouns = {x for x in persons if fold(x) not in taken and in_use(f"{x}s", x, frequency)}
    nouns |= {x for x in names - nominal if x[-1] not in "aeios" and in_use(f"{x}s", x, frequency)}  # "gols"
    return [*lexemes, *(word([x, f"{x}s"]) for x in nouns), *(word([x]) for x in names - nominal - nouns)]


def brazilian(lexeme: Lexeme) -> Lexeme:
    """Brazil's spelling: "econômico" for "económico"."""

    def closed(form: str) -> str:
        return re.sub("[éó](?=[mn][aeiou])", lambda vowel: "ê" if vowel[0] == "é" else "ô", form)

    return Lexeme(closed(lexeme.lemma), {closed(x): cell for x, cell in lexeme.forms.items()}, lexeme.verb)


def attested_verbs(
    known: Container[tuple[str, bool]], affixes: Affixes, frequency: Frequencies
) -> Iterator[Lexeme]:
    """Regular verbs that the dictionary lacks, such as Brazil's "planejar", if three forms are in use."""
    for each in frequency:
        if (
            each.endswith(("ar", "er", "ir"))
            and len(each) > 4
            and each.isalpha()
            and (each, True) not in known
        ):
            forms = {each: "T=inf"} | affixes.inflected(each, "XY")
            telling = [x for x in forms if x.endswith(("ndo", "ou", "eu", "iu", "ram", "do", "am"))]
            if sum(x in frequency for x in telling) >= 3 and f"{each[:-1]}ndo" in frequency:
                yield Lexeme(each, forms, verb=True)


def complete(lexeme: Lexeme, affixes: Affixes, frequency: Frequencies, nominal: set[str]) -> None:
    """Add a verb's form before "-lo", and a plural or a feminine that is not listed."""
    lemma = lexeme.lemma
    if lexeme.verb:
        if (form := lemma[:-2] + {"a": "á", "e": "ê", "i": "í"}.get(lemma[-2], "ô")) in frequency:
            lexeme.forms.setdefault(form, "clitic")
    elif len(lemma) > 2 and lemma not in profile("pt").stop_words:
        flags = "pf" if lemma.endswith(("ado", "eiro", "dor", "ário", "logo")) else "p"
        plurals = affixes.inflected(lemma, "p") if len(lexeme.forms) == 1 else {}
        others = {f"{lemma}s", *affixes.inflected(lemma, flags)} - nominal | plurals.keys()
        used = {x for x in others if in_use(x, lemma, frequency)} | plurals.keys() - nominal
        lexeme.forms |= dict.fromkeys(sorted(used | ({f"{x}s" for x in used} & others)), "")


def in_use(form: str, beside: str, frequency: Frequencies) -> bool:
    """Whether a form is too common to be a slip for another."""
    return frequency.get(form, 0) > max(ATTESTED, frequency.get(beside, 0) / 100)


def english(path: Path, frequency: Frequencies) -> list[Lexeme]:
    rows = [line.split(",") for line in gzip.decompress(path.read_bytes()).decode().splitlines()]
    own = [*(word(x.split(), verb=True) for x in EN_VERBS), *(word(x.split()) for x in EN_WORDS)]
    stops = profile("en").stop_words
    found = {(x.lemma, x.verb): x for x in own}
    taken = {x.lemma for x in own}
    for lemma, kind, *cells in rows:
        verb = kind == "verb"
        if lemma in taken or not (lemma.isalpha() and lemma.islower()) or (lemma in stops and not verb):
            continue
        forms = {x: str(at) for at, cell in enumerate(cells) for x in cell.split("/") if x.isalpha()}
        if kind in ("adj", "adv") and not any(frequency.get(x, 0) > ATTESTED for x in cells[-1].split("/")):
            forms = {}  # without a superlative in use, "owner" and "number" are no comparatives
        if lemma.endswith("ing") and not verb and in_use(f"{lemma}s", lemma, frequency):
            forms[f"{lemma}s"] = ""
        lexeme = found.setdefault((lemma, verb), Lexeme(lemma, {lemma: "base"}, verb))
        lexeme.forms = {x: cell for x, cell in forms.items() if x not in stops} | lexeme.forms
    known = {form for lexeme in own for form in lexeme.forms}
    return [*found.values(), *(word([x]) for x in stops - known)]


def verb_counts(lexemes: list[Lexeme], frequency: Frequencies) -> dict[tuple[Lexeme, str], float]:
    """For each form that a verb shares with another word, how often it is to be expected as the verb's.

    f(verb, cell) ≈ size(verb) · weight(cell). Both are medians over the forms that no other word has.
    """
    lemmas = defaultdict(set)
    for lexeme in lexemes:
        for form in lexeme.forms:
            lemmas[fold(form)].add(lexeme.lemma)
    verbs = [x for x in lexemes if x.verb]
    clear = {
        verb: [
            (x, frequency.get(form, UNSEEN)) for form, x in verb.forms.items() if len(lemmas[fold(form)]) == 1
        ]
        for verb in verbs
    }
    ratios = defaultdict(list)
    for verb in (verb for verb in verbs if frequency.get(verb.lemma, 0) > 5e-6):
        for cell, count in clear[verb]:
            ratios[cell].append(count / frequency[verb.lemma])
    weight = {cell: median(found) for cell, found in ratios.items()}
    counts = {}
    for verb in verbs:
        if sizes := [count / weight[cell] for cell, count in clear[verb] if weight.get(cell, 0) > 0.02]:
            for form, cell in verb.forms.items():
                if len(lemmas[fold(form)]) > 1 and cell in weight:
                    # "deve" is far commoner than the rest of "dever" suggests, and "devem" shows it.
                    plural = frequency.get(f"{form}m", 0) * (lemmas.get(fold(f"{form}m")) == {verb.lemma})
                    counts[verb, form] = max(median(sizes) * weight[cell], SINGULARS_PER_PLURAL * plural)
    return counts


def disambiguate(lexemes: list[Lexeme], frequency: Frequencies, language: str) -> None:
    """Decide which word each shared form belongs to, and which it stands for when it is typed."""
    expected, holders, accented = verb_counts(lexemes, frequency), defaultdict(list), Counter()
    for lexeme in lexemes:
        for form in lexeme.forms:
            holders[form].append(lexeme)
    for form in holders:
        accented[fold(form)] += frequency.get(form, 0) * (form != fold(form))
    stops = profile(language).stop_words
    for form, rivals in holders.items():
        nominal = [x for x in rivals if not x.verb]
        used = {x: expected.get((x, form), 1.0) for x in rivals if x.verb}
        # "publico" is "público" without its accent more often than it is "I publish".
        strongest = max([accented[form] * KEEPS[language] / RARE, *used.values()])
        for verb, count in used.items():
            participle = "T=ppa" in verb.forms[form]
            share, keeps = count / frequency.get(form, UNSEEN), KEEPS[language]
            if participle and any(len(x.forms) >= 4 for x in nominal):  # an adjective, as "aberto" is
                keeps = 0
            if form == verb.lemma or verb.lemma in (x.lemma for x in nominal):
                continue
            if form in PT_NOT_VERBS:
                del verb.forms[form]
            elif verb.lemma in stops and form in stops:
                for other in nominal:  # "são" and "era"
                    other.follows.add(form)
            elif form not in PT_VERBS and (share < keeps if nominal else count < RARE * strongest):
                del verb.forms[form]
            elif nominal and (share < LEADS or participle):
                verb.follows.add(form)
        for lexeme in nominal:  # "política" is a noun of its own before it is the feminine of "político"
            if any(x.forms.keys() < lexeme.forms.keys() and x.lemma != lexeme.lemma for x in nominal):
                lexeme.follows |= {form} - {lexeme.lemma}


def write(language: str, lexemes: list[Lexeme], frequency: Frequencies) -> None:
    disambiguate(lexemes, frequency, language)
    roots, paradigms = defaultdict(set), defaultdict(set)
    for lexeme in lexemes:
        columns = zip(*lexeme.forms, strict=False)
        root = "".join(x[0] for x in takewhile(lambda letters: len(set(letters)) == 1, columns))
        marked = (FOLLOWS * (x in lexeme.follows) + "-" + x.removeprefix(root) for x in lexeme.forms)
        paradigms[" ".join(sorted(marked))].add(root)
    lines = []
    for number, endings in enumerate(sorted(paradigms, key=lambda x: (-len(paradigms[x]), x))):
        lines.append(f"#{number}\t{endings}")
        for root in paradigms[endings]:
            roots[fold(root)].add(f"{root * (root != fold(root))}#{number}")
    lines += (f"{key}\t{' '.join(sorted(entries))}" for key, entries in roots.items())
    (profile(language).folder / LEXICON).write_bytes(b"".join(sorted(f"{x}\n".encode() for x in lines)))
    print(f"{language}: {len(lexemes):,} words, {len(paradigms):,} paradigms")


if __name__ == "__main__":
    for code, read, source in zip(("pt", "en"), (portuguese, english), sys.argv[1:], strict=True):
        counts = frequencies(code)
        write(code, read(Path(source), counts), counts)

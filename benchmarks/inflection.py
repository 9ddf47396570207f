"""The forms that a word finds, against the lemmas of a treebank and of a dictionary.

``python -m benchmarks.inflection [FILE.conllu ...]``; a CoNLL-U file is taken to be Portuguese. Each lemma is
typed, and the corpus's words that it finds are compared with those that have that lemma.
"""

import json
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path

import simplemma
from simplemma.strategies import DefaultDictionaryFactory

from benchmarks.measure import DATA, print_table
from estante.text.analyser import analyser_for
from estante.text.inflection import inflections, inflects
from estante.text.words import fold, split

#: How often each form has each lemma.
Gold = Counter[tuple[str, str]]
#: From a typed word to the forms that it finds.
Finder = Callable[[str], set[str]]

TEXTS = {"pt": "categorize/folha-1994/docs.jsonl", "en": "categorize/bbc/docs.jsonl"}


def summ_it() -> Iterator[tuple[str, str]]:
    """Nouns, adjectives and verbs, with the lemmas that PALAVRAS gave them in context."""
    for path in sorted(DATA.glob("anaphora/summ-it/*/*.pos.xml")):
        words = path.with_name(path.name.replace(".pos.", ".words.")).read_text("latin-1")
        forms = dict(re.findall(r'<word id="(\w+)"[^>]*>([^<]*)', words))
        tagged = re.findall(r'<word id="(\w+)">\s*<(?:n|adj|v) canon="([^"]*)"', path.read_text("latin-1"))
        yield from ((forms[name], lemma) for name, lemma in tagged)


def conllu(path: str) -> Iterator[tuple[str, str]]:
    rows = (line.split("\t") for line in Path(path).read_text("utf-8").splitlines())
    return ((row[1], row[2]) for row in rows if len(row) == 10 and row[3] in ("NOUN", "ADJ", "VERB", "AUX"))


def dictionary(language: str) -> Iterator[tuple[str, str]]:
    """Each different word of some news texts that simplemma's dictionary has, stop words apart."""
    lemmas, stops = DefaultDictionaryFactory().get_dictionary(language), analyser_for(language).stop_forms
    with (DATA / TEXTS[language]).open(encoding="utf-8") as lines:
        words = {word for line in lines for word in split(json.loads(line)["text"])}
    return ((word, lemmas[word]) for word in words - stops if word in lemmas)


def by_key(forms: set[str], key: Callable[[str], str]) -> Finder:
    groups = defaultdict(set)
    for form in forms:
        groups[key(form)].add(form)
    return lambda word: groups[key(word)]


def finders(forms: set[str], language: str) -> dict[str, Finder]:
    alike = by_key(forms, fold)

    def lexicon(word: str) -> set[str]:
        return {x for form in inflections(word, language) for x in alike(form) if inflects(word, x, language)}

    return {
        "Estante": lexicon,
        "stems": by_key(forms, analyser_for(language).stem),
        "simplemma": by_key(forms, lambda word: simplemma.lemmatize(word, language)),
    }


def score(gold: Gold, find: Finder) -> tuple[float, float]:
    """Precision and recall over the words found for all the lemmas."""
    totals = Counter[str]()
    for (form, _), count in gold.items():
        totals[form] += count
    found = [(form, lemma) for lemma in {lemma for _, lemma in gold} for form in find(lemma)]
    right = sum(gold[pair] for pair in found)
    return right / sum(totals[form] for form, _ in found), right / gold.total()


def counted(pairs: Iterator[tuple[str, str]]) -> Gold:
    return Counter((form.lower(), lemma.lower()) for form, lemma in pairs if (form + lemma).isalpha())


def main(paths: list[str]) -> None:
    sets = [("Summ-it, running words", "pt", summ_it()), *((Path(x).name, "pt", conllu(x)) for x in paths)]
    sets += [(f"simplemma's dictionary, {code}", code, dictionary(code)) for code in TEXTS]
    rows = []
    for name, language, pairs in sets:
        gold = counted(pairs)
        for method, find in finders({form for form, _ in gold}, language).items():
            if not name.startswith(method):
                rows.append([name, f"{gold.total():,}", method, *(f"{x:.3f}" for x in score(gold, find))])
    print_table(["lemmas", "words", "matched by", "precision", "recall"], rows)


if __name__ == "__main__":
    main(sys.argv[1:])

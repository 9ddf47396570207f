"""A language is a package and a code in `LANGUAGES`: it gets its own rules or a clear error."""

import json
import subprocess
import sys

import numpy as np
import pytest

from estante.text.vectors import index_spellings, quantise

PACKAGE = """
from estante.language.profile import Profile

PROFILE = Profile(
    code="es", spacy_model=None, ranked_vocabulary=False, to_universal=None, tagger=None, grammar=None,
    stem=lambda word, snowball: snowball(word),
    own_letters="ñ", section_word="párrafo", thesaurus_word="Tesauro",
)
"""
# In a process of its own, since the languages are fixed once Estante has been used.
PROGRAM = """
import json, sys
import estante.language.profile

estante.language.__path__.append(".")
estante.language.profile.LANGUAGES += ("es",)

def refusal(work):
    try:
        work()
    except estante.EstanteError as error:
        return [error.code, str(error)]

with estante.open_collection(workers=1) as collection:
    estante.add_documents(collection, ["texts"])
    from estante.discourse.lexicon import lexicon_for
    from estante.entities.name_lists import name_lists

    json.dump({
        "sorted": [label.category for label in estante.sort_documents(collection, ["salud", "deporte"])],
        "found": [hit.id for hit in estante.search_collection(collection, "curaron").hits],
        "parser": refusal(lambda: list(estante.analyse_discourse(collection))),
        "tagger": refusal(lambda: estante.list_entities(collection)),
        "grammar": refusal(lambda: lexicon_for("es")),
        "list": refusal(lambda: name_lists("es")),
    }, sys.stdout)
"""
TEXTS = [
    "Los médicos del hospital curan a los pacientes con una vacuna.",
    "El equipo y los jugadores ganan el partido con un gol.",
    "La vacuna llega al hospital para los pacientes y las enfermeras.",
    "Los jugadores del equipo marcan un gol en el estadio.",
]
TOPICS = ["salud médicos hospital pacientes vacuna", "deporte equipo jugadores partido gol"]


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder = tmp_path_factory.mktemp("spanish")
    files = {f"texts/{number}.txt": text for number, text in enumerate(TEXTS)} | {
        "es/__init__.py": PACKAGE,
        "es/stop.txt": "el la los las un una del al a con y en para",
        "es/plurals.txt": "added: s> es>",
        "es/irregular.txt": "",
        "es/boilerplate.txt": "given-names: surnames: towns:",
    }
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text, "utf-8")
    random, words = np.random.default_rng(0), " ".join(TOPICS).split()
    vectors = random.normal(size=(2, 32)).repeat(5, axis=0) + random.normal(0, 0.2, (10, 32))
    keys, rows = index_spellings(words, range(len(words)))
    np.savez(folder / "es" / "vectors.npz", keys=keys, rows=rows, codes=quantise(vectors))
    done = subprocess.run([sys.executable, "-c", PROGRAM], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def test_it_is_recognised_sorted_and_searched_by_its_own_rules(results):
    assert results["sorted"] == ["salud", "deporte", "salud", "deporte"]
    assert results["found"] == ["0.txt"]


@pytest.mark.parametrize(
    ("lacked", "code"),
    [
        ("parser", "language.no-parser"),
        ("tagger", "entities.no-tagger-for"),
        ("grammar", "discourse.no-grammar"),
        ("list", "language.no-word-list"),
    ],
)
def test_what_it_lacks_is_refused_by_name(results, lacked, code):
    assert results[lacked][0] == code
    assert "Spanish" in results[lacked][1]

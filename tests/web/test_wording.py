import re
from pathlib import Path

import pytest

import estante
from estante import web
from estante.discourse.tree import SEGMENT_TYPES
from estante.entities.harem import TYPES
from estante.search.concordance import ORDERS
from estante.thesaurus.contexts import ROLES
from estante.thesaurus.exports import EXPORTERS
from estante.thesaurus.judging.files import VERDICTS
from estante.thesaurus.methods import METHODS
from estante.thesaurus.model import RELATIONS
from estante.web.builds import BUILDS
from estante.web.pages.thesaurus import EXTENSIONS
from estante.web.wording import Wording, strings


def places(code):
    return {
        f"{section}.{key}": (type(text), sorted(re.findall(r"\{(\w+)\}", str(text))))
        for section, texts in strings(code).items()
        for key, text in texts.items()
    }


def test_both_languages_have_the_same_strings_and_places():
    assert places("pt") == places("en")
    for problem in strings("problems")["problem"]:
        groups = {str(number) for number in range(re.compile(problem["pattern"]).groups)}
        assert [set(re.findall(r"\{(\d)\}", problem[code])) for code in ("pt", "en")] == [groups, groups]


def test_every_string_that_a_template_names_exists():
    templates = " ".join(path.read_text("utf-8") for path in Path(web.__file__).parent.glob("templates/*"))
    named = set(re.findall(r"""\bt\(["'](\w+\.\w+)["'][,)]""", templates))
    assert len(named) > 100
    assert named - set(places("en")) == set()


@pytest.mark.parametrize(
    ("section", "names"),
    [
        ("kind", TYPES),
        ("method", METHODS),
        ("format", EXPORTERS),
        ("format", EXTENSIONS),
        ("relation", RELATIONS),
        ("role", ROLES),
        ("order", ORDERS),
        ("verdict", VERDICTS),
        ("segment", SEGMENT_TYPES[1:]),
    ],
)
def test_every_name_of_the_api_is_translated(section, names):
    assert set(names) == set(strings("pt")[section])


def test_every_build_has_its_words():
    assert {f"build.{kind}{end}" for kind in BUILDS for end in ("", "_why", "_do")} <= set(places("pt"))
    assert set(BUILDS) <= set(strings("pt")["jobs"])


@pytest.mark.parametrize(
    ("header", "code"),
    [
        ("pt-BR,pt;q=0.9,en;q=0.8", "pt"),
        ("es, en;q=0.4, PT-pt;q=0.5", "pt"),
        ("pt;q=0", "en"),
        ("fr", "en"),
        (";q=x,", "en"),
    ],
)
def test_the_browser_chooses_the_language(empty, header, code):
    assert f'<html lang="{code}">' in empty.get("/", headers={"accept-language": header}).text


def test_the_switch_outweighs_the_browser(empty):
    page = empty.get("/language/pt?then=/categories", headers={"accept-language": "en"})
    assert (page.url.path, "Ainda não há documentos" in page.text) == ("/categories", True)


def test_numbers_and_plurals():
    assert [Wording("pt")("search.found", n=n) for n in (1, 1200)] == ["1 documento", "1.200 documentos"]
    assert (Wording("pt").percent(0.125, 1), Wording("en").number(1234.5, 1)) == ("12,5%", "1,234.5")


def busy(collection):
    with collection.locks.hold("sorting"), estante.open_collection(collection.path) as other:
        estante.sort_documents(other, ["Saúde", "Escola"])


@pytest.mark.parametrize(
    ("mistake", "said"),
    [
        (lambda c: estante.sort_documents(c, ["Saúde"]), "duas categorias"),
        (lambda c: estante.sort_documents(c, ["Saúde", "saude"]), "aparece duas vezes"),
        (lambda c: estante.sort_documents(c, {"": "a", "b": "c"}), "não tem nome"),
        (lambda c: c.documents["nenhum"], "não tem documento chamado 'nenhum'"),
        (estante.build_thesaurus, "pouco texto"),
        (busy, "Outro trabalho"),
    ],
)
def test_common_mistakes_are_translated(tmp_path, monkeypatch, mistake, said):
    monkeypatch.setattr("estante.collection.locks.WAIT_SECONDS", 0)
    with estante.open_collection(tmp_path, create=True, language="pt") as collection:
        estante.add_documents(collection, [estante.Document("a", "O hospital abriu.")])
        with pytest.raises(estante.EstanteError) as caught:
            mistake(collection)
    assert said in Wording("pt").problem(str(caught.value))


def test_another_message_loses_its_advice_for_the_terminal():
    message = "It went wrong. Add --flag to it. Or run: estante add x. Ask for help."
    assert Wording("en").problem(message) == "It went wrong. Ask for help."

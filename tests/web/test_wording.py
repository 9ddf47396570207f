import errno
import re
import threading
from pathlib import Path

import pytest

import estante
from estante.api import choices, page
from estante.api.names import KINDS
from estante.messages import Message, speaking
from estante.progress import track, warn
from estante.tabulation.columns import FOLDER_DEPTH
from estante.thesaurus.contexts import ROLES
from estante.thesaurus.exports import EXPORTERS
from estante.thesaurus.model import RELATIONS
from estante.web import endpoints
from estante.web.builds import ALLOWANCES
from estante.web.pages.search import MATCHES
from estante.web.pages.thesaurus import EXTENSIONS
from estante.web.responses import NEWS
from estante.web.wording import explained, figure, named, percent, said
from estante.web.workflow import ADDRESSES
from tools.compile_messages import sections

SOURCE = Path(estante.__file__).parent
EDITOR = (SOURCE / "web/templates/categories.html").read_text("utf-8")
PORTUGUESE = {"accept-language": "pt"}
CODES = {
    entry.context
    for name, section in sections("pt").items()
    for entry in section
    if name.startswith("web") and entry.id
}
#: The codes that are put together from a closed set of names: each stem, with what may follow it.
FAMILIES = {
    "web.nav.": [*ADDRESSES, "search", "names", "thesaurus", "judging"],
    "web.stage.go-": list(ADDRESSES)[1:],
    "web.stage.why-": list(ADDRESSES)[1:],
    "web.news.": NEWS,
    "web.tab.": ["search", "concordance", "duplicates"],
    "web.jobs.": [*ALLOWANCES, "add", "undo", "remove", "sort", "relearn", "study", "discover", "split"],
    "web.intake.blank.": ["empty-text", "fits-nothing", "not-sorted", "category-removed", "category-divided"],
    "web.job.": ["waiting", "running", "done", "failed"],
    "web.build.": [kind + end for kind in ALLOWANCES for end in ("", "-why", "-do")],
    "web.missing.": [x + end for x in ("documents", "sorting", "judgements") for end in ("", "-why", "-do")],
    "web.start.go-": [x + end for x in ("search", "thesaurus") for end in ("", "-why")],
    "web.blank.": ["empty-text", "fits-nothing", "not-sorted", "category-removed", "category-divided"],
    "web.categories.do-": ["inside", "move", "merge", "up", "down"],
    "web.categories.say-": re.findall(r'"([\w-]+)"', re.search(r"for phrase in \((.*)\)", EDITOR)[1]),
    "web.categories.example-name": ["1", "2"],
    "web.categories.example-words": ["1", "2"],
    "web.search.placeholder-": ["search", "concordance"],
    "web.discourse.rules.": {*choices.discourse_rules(), "learned", "neural"},
    "web.document.": ["text", "names", "links", "tree"],
    "web.thesaurus.": ["alternatives", "broader", "approve", "reject", "take-back"],
    "web.judging.": ["up", "down"],
    "web.judging.tab-": ["setup", "judge", "results", "judges"],
    "web.api.call.": [route.name for route in endpoints.router.routes],
}
#: The API's values that have words of their own.
NAMES = {
    "kind": KINDS,
    "method": choices.thesaurus_methods(),
    "format": [*EXPORTERS, *EXTENSIONS],
    "relation": RELATIONS,
    "role": ROLES,
    "order": page.ORDERS,
    "match": MATCHES,
    "verdict": page.VERDICTS,
    "column": ["sender", "to", "date", "subject", *(f"folder {n + 1}" for n in range(FOLDER_DEPTH))],
    "file": [
        "audit",
        "categories",
        "concordance",
        "discourse",
        "documents",
        "doubts",
        "duplicates",
        "groups",
        "judgements",
        "labels",
        "names",
        "report",
        "results",
        "table",
        "terms",
        "thesaurus",
        "thesaurus-workbook",
    ],
}


def test_every_code_that_is_used_exists_and_none_is_orphaned():
    files = [*SOURCE.glob("web/templates/*"), *SOURCE.glob("web/**/*.py"), *SOURCE.glob("api/*.py")]
    written = re.findall(r"""["'](web\.[\w.-]+)["']( ~)?""", " ".join(x.read_text("utf-8") for x in files))
    assert {stem for stem, joined in written if joined} == set(FAMILIES)
    used = {code for code, joined in written if not joined}
    used |= {stem + name for stem, names in FAMILIES.items() for name in names}
    used |= {f"web.name.{kind}.{name}".replace(" ", "-") for kind, names in NAMES.items() for name in names}
    assert used == CODES


@pytest.mark.parametrize(
    ("header", "code"),
    [
        ("pt-BR,pt;q=0.9,en;q=0.8", "pt"),
        ("es, en;q=0.4, PT-pt;q=0.5", "pt"),
        ("pt, en", "pt"),
        ("pt;q=0", "en"),
        ("fr", "en"),
        (";q=x,", "en"),
    ],
)
def test_the_browser_chooses_the_language(empty, header, code):
    assert f'<html lang="{code}">' in empty.get("/", headers={"accept-language": header}).text


def test_the_switch_outweighs_the_browser(empty):
    shown = empty.get("/language/pt?then=/categories", headers={"accept-language": "en"})
    assert (shown.url.path, "Ainda não há documentos" in shown.text) == ("/categories", True)
    assert ">English</a>" in shown.text


def test_numbers_plurals_and_names():
    with speaking("pt"):
        assert [Message("web.search.found", n=n) for n in (1, 1200)] == ["1 documento", "1.200 documentos"]
        assert (percent(0.125, 1), figure(1234.5, 1), figure(None)) == ("12,5%", "1.234,5", "–")
        assert (named("kind", "PESSOA"), named("kind", "NAVIO")) == ("Pessoa", "NAVIO")


def test_a_job_speaks_to_whoever_looks_at_it(empty):
    begun, go_on = threading.Event(), threading.Event()

    def work(collection):
        with track("web.start.reading", 1):
            warn("language.page.count", n=25, language=Message("language.name.en"))
            begun.set()
            go_on.wait(60)
            estante.search_collection(collection, "a")

    address = f"/jobs/{empty.site.jobs.start('index', work, '/').id}"
    begun.wait(60)
    english, portuguese = empty.get(address).text, empty.get(address, headers=PORTUGUESE).text
    go_on.set()
    assert "Reading the files" in english and "25 in English" in english
    assert "Lendo os arquivos" in portuguese and "25 em inglês" in portuguese
    assert "Add documents first" in empty.finish(address).text
    assert "Adicione documentos primeiro" in empty.get(address, headers=PORTUGUESE).text


def test_a_skipped_file_is_explained_in_the_language_of_the_moment(empty):
    assert "does not read this kind" in empty.upload({"a.psd": "x"}).text
    assert "não lê este tipo" in empty.get("/", headers=PORTUGUESE).text


def test_a_failure_has_one_code_in_every_language(empty):
    english, portuguese = (empty.get("/api/search?q=a", headers=x).json() for x in ({}, PORTUGUESE))
    assert english["code"] == portuguese["code"] == "text.empty-collection"
    assert ("is empty" in english["detail"], "está vazia" in portuguese["detail"]) == (True, True)


def test_a_fault_of_our_own_is_told_in_the_visitors_language(empty, monkeypatch):
    monkeypatch.setattr("estante.web.pages.start.last_addition", lambda collection: 1 / 0)
    monkeypatch.setattr(empty._transport, "raise_server_exceptions", False)
    response = empty.get("/", headers=PORTUGUESE)
    assert response.status_code == 500
    assert Message("web.refused.unexpected").translated("pt") in response.text


@pytest.mark.parametrize(
    ("error", "words"),
    [
        (OSError(errno.ENOSPC, "No space left on device"), "Veja se há espaço"),
        (OSError(errno.EACCES, "Permission denied"), "não tem permissão"),
        (OSError(errno.EIO, "Input/output error"), "gravar um arquivo (EIO)"),
        (MemoryError(), "Faltou memória"),
    ],
)
def test_the_systems_errors_are_translated(error, words):
    message = explained(error)
    with speaking("pt"):
        assert words in said(message)

"""The analyst's job in Firefox, through WebDriver. The other browser tests use Chromium."""

import shutil

import pytest
from selenium import webdriver
from selenium.common.exceptions import StaleElementReferenceException
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.wait import WebDriverWait

import estante

FIREFOX, DRIVER = shutil.which("firefox-esr") or shutil.which("firefox"), shutil.which("geckodriver")
PATIENCE_SECONDS = 120
#: Beside those that geckodriver sets, which stop updates.
OFF = [
    "app.normandy.enabled",
    "datareporting.healthreport.uploadEnabled",
    "datareporting.policy.dataSubmissionEnabled",
    "datareporting.usage.uploadEnabled",
    "network.captive-portal-service.enabled",
    "network.connectivity-service.enabled",
    "toolkit.telemetry.enabled",
    "toolkit.telemetry.unified",
    "dom.ipc.processPrelaunch.enabled",
]

pytestmark = pytest.mark.skipif(not (FIREFOX and DRIVER), reason="needs Firefox and geckodriver on PATH")


class Tab(webdriver.Firefox):
    def until(self, condition):
        """Loading is checked last, as the page may be a new one. A click misses on one half laid out."""
        waiting = WebDriverWait(self, PATIENCE_SECONDS, 0.1, [StaleElementReferenceException])
        return waiting.until(lambda _: (found := condition()) and self._loaded() and found)

    def _loaded(self):
        return self.execute_script("return document.readyState") == "complete"

    def find(self, selector, text=""):
        """The first such element that holds the text, once there is one."""
        return self.until(
            lambda: next(
                (x for x in self.find_elements("css selector", selector) if not text or text in x.text), None
            )
        )

    def type(self, *keys):
        ActionChains(self).send_keys(*keys).perform()


@pytest.fixture
def firefox(monkeypatch, tmp_path):
    """With both programs named, Selenium fetches neither. A script's error fails the test."""
    monkeypatch.setenv("SE_OFFLINE", "true")
    monkeypatch.setenv("SE_AVOID_STATS", "true")
    options, errors = webdriver.FirefoxOptions(), []
    options.binary_location, options.enable_bidi = FIREFOX, True
    options.add_argument("-headless")
    downloads = {"browser.download.folderList": 2, "browser.download.dir": str(tmp_path)}
    for name, value in (dict.fromkeys(OFF, False) | downloads | {"intl.accept_languages": "pt-BR"}).items():
        options.set_preference(name, value)
    with Tab(options, webdriver.FirefoxService(DRIVER)) as tab:
        tab.script.add_javascript_error_handler(lambda error: errors.append(error.text))
        yield tab
    assert errors == []


def test_from_a_spreadsheet_to_the_report(serve, firefox, tmp_path):
    rows = [
        f"{n};{('O hospital tem vacina', 'A escola tem aula')[n % 2]} {n};{'NS'[n % 2]}" for n in range(12)
    ]
    (tmp_path / "pedidos.csv").write_text("\n".join(["id;texto;região", *rows]), "cp1252")
    firefox.get(serve(tmp_path / "new")[1])
    firefox.find("#files").send_keys(str(tmp_path / "pedidos.csv"))
    firefox.find(".question .primary").click()
    firefox.find(".ways .first", "Classificar em categorias").click()

    firefox.find("#scheme [name=name]").click()
    firefox.type("Saúde", Keys.TAB, "hospital", Keys.ENTER, "Ensino", Keys.TAB, "escola")
    firefox.find("#sort .primary").click()
    assert firefox.find("#distribution tbody").text.split() == ["Saúde", "6", "50,0%", "Ensino", "6", "50,0%"]

    firefox.find("#onward a").click()
    first = firefox.find("#reviewed").text
    for keys, said in (("2", f"{first} → Ensino"), ("u", "Desfeito"), (f"+12{Keys.ENTER}", "Saúde; Ensino")):
        firefox.type(keys)
        firefox.find("#saved", said)

    firefox.find("#stage-audit").click()
    firefox.find("[name=size]").send_keys(Keys.BACKSPACE * 2, "1", Keys.ENTER)
    firefox.find("a.primary", "Responder").click()
    firefox.find("#text")
    firefox.type("n")
    firefox.find("#stage-audit", "1 de 1")

    firefox.find("#stage-tables").click()
    firefox.find("[name=by]").send_keys(Keys.DOWN)
    firefox.type(Keys.ENTER)
    assert firefox.find(".crosstab thead").text.split() == ["categoria", "N", "S", "total"]
    firefox.find("form.hand-in .primary").click()
    firefox.until(lambda: any("Ensino" in x.read_text("utf-8") for x in tmp_path.glob("*relatório.html")))
    with estante.open_collection(tmp_path / "new") as collection:
        label = collection.labels.of([first])[first]
        assert (label.category, label.also, label.corrected) == ("Saúde", ("Ensino",), True)

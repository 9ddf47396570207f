import re

import pytest

from estante.errors import EstanteError
from estante.messages import Message, speaking
from estante.reports.plots import draw_bars, figure, save_figure, short
from estante.reports.report import Bar, Chips, Percent, Quotation, Report, Section, bar_chart


@pytest.mark.parametrize("name", ["bars.png", "bars.SVG"])
def test_the_same_figure_gives_the_same_bytes(tmp_path, name):
    for folder in "ab":
        with figure(3, 2) as drawing:
            # As a formula this label would be a syntax error.
            draw_bars(drawing.subplots(), [r"R$ 5 \x{ US$", "書"], {"one": [1, 2], "two": [2, 1]})
            save_figure(drawing, tmp_path / folder / name)
    assert (tmp_path / "a" / name).read_bytes() == (tmp_path / "b" / name).read_bytes()


def test_an_unknown_extension_is_refused(tmp_path):
    with figure() as drawing, pytest.raises(EstanteError, match=r"\.png, \.svg"):
        save_figure(drawing, tmp_path / "plot.gif")


def test_a_long_label_is_cut_in_the_middle():
    assert short("abcd\x1bef\nghijkl", 8) == "abcd…jkl"


def test_a_page_keeps_text_as_text_and_fetches_nothing(tmp_path):
    awkward = "--></svg><script>x</script>"
    sections = [
        Section(
            name, awkward, [awkward], [[awkward]], awkward, bar_chart(name, [awkward], {"n": [1]}, "{:g}")
        )
        for name in "ab"
    ]
    Report(awkward, awkward, sections, {awkward: awkward}, [awkward]).write_page(tmp_path / "page.html")
    page = (tmp_path / "page.html").read_text("utf-8")
    assert "<script" not in page
    assert page.count("</svg>") == 2
    ids = re.findall(r' id="([^"]+)"', page)
    assert len(ids) == len(set(ids))
    assert {link[1:] for link in re.findall(r'(?:href|src)="([^"]+)"', page)} <= set(ids)


def test_a_page_follows_the_locale_and_a_file_stays_english(tmp_path):
    with speaking("pt"):
        header = [Message("evaluation.column.figure"), Message("evaluation.column.value"), "n"]
        rows = [[Message("evaluation.column.recall"), 0.25, 1234]]
        chart = bar_chart("", ["Lei 8.112"], {"": [0.75]}, "{:.2f}")
        report = Report("", "", [Section("a", "", header, rows, chart=chart, digits=2, detail=True)])
        report.write_page(tmp_path / "page.html")
        report.write_folder(tmp_path)
    page = (tmp_path / "page.html").read_text("utf-8")
    for shown in ('<html lang="pt">', ">indicador<", ">abrangência<", ">0,25<", ">1.234<", "(1 linha)"):
        assert shown in page
    assert (tmp_path / "a.csv").read_text("utf-8-sig").split() == ["figure,value,n", "recall,0.25,1234"]


def test_a_plots_numbers_follow_the_locale_and_its_names_do_not(tmp_path):
    with speaking("pt"), figure() as drawing:
        axes = drawing.subplots()
        draw_bars(axes, ["Lei 8.112"], {"": [0.75]}, "{:.2f}")
        axes.set_xticks([0, 0.5])
        save_figure(drawing, tmp_path / "plot.svg")
    texts = [*axes.texts, *axes.get_xticklabels(), *axes.get_yticklabels()]
    assert [text.get_text() for text in texts] == ["0,75", "0,0", "0,5", "Lei 8.112"]


def test_rich_cells_are_drawn_on_a_page_and_plain_in_a_file(tmp_path):
    row = [Bar(0.5), Percent(0.25), Quotation("<b>", "pt"), Chips(["a", "<i>"], "pt"), None]
    report = Report("", "", [Section("a", "", list("abcde"), [row])])
    with speaking("pt"):
        report.write_page(tmp_path / "page.html")
    report.write_folder(tmp_path)
    page = (tmp_path / "page.html").read_text("utf-8")
    for shown in ("width: 50.0%", ">25,0%<", 'lang="pt">&lt;b&gt;<', '"chip">&lt;i&gt;<'):
        assert shown in page
    assert (tmp_path / "a.csv").read_text("utf-8-sig").splitlines()[1] == '0.5,0.25,<b>,"a, <i>",'

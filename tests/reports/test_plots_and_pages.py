import re

import pytest

from estante.errors import EstanteError
from estante.reports.plots import draw_bars, figure, save_figure, short
from estante.reports.report import Report, Section, bar_chart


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

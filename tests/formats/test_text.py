import io
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import given
from hypothesis import strategies as st

from estante.errors import InputError
from estante.formats import limits
from estante.formats.text import lines, open_text, read_text, shorten, typed_key

TEXT = "“A eleição” não é amanhã – disse o juiz.\r\nFim.\n"


def decode(data):
    with TemporaryDirectory() as folder:
        Path(folder, "a").write_bytes(data)
        return read_text(Path(folder, "a"))


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_every_encoding_gives_the_same_text(encoding):
    assert decode(TEXT.encode(encoding)) == TEXT


@given(st.text("aeãçé\u0301“€😀 \r\n\t"))
def test_utf8_comes_back_as_given(text):
    assert decode(text.encode()) == text


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_an_accent_far_into_a_file_is_read(tmp_path, encoding):
    text = "plain words\n" * 100_000 + TEXT
    (tmp_path / "a.txt").write_bytes(text.encode(encoding))
    assert read_text(tmp_path / "a.txt") == text


@pytest.mark.parametrize("before", [5, 100_000])
def test_a_stray_byte_in_utf8_is_reported_with_its_line(tmp_path, before):
    (tmp_path / "a.txt").write_bytes("ação\n".encode() * before + b"caf\xe9 quente\n")
    with pytest.raises(InputError, match=f"line {before + 1}: .*another encoding"):
        read_text(tmp_path / "a.txt")


def test_binary_data_is_refused():
    with pytest.raises(InputError, match="binary"):
        decode(bytes(range(32)) * 10)


def test_a_dash_is_the_standard_input(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(TEXT.encode("cp1252"))))
    assert read_text("-") == TEXT


def test_limits_of_size(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", 10)
    monkeypatch.setattr(limits, "RECORD_CHARACTERS", 10)
    (tmp_path / "a.txt").write_text("short\na line past the limit\n")
    with pytest.raises(InputError, match="larger than"):
        read_text(tmp_path / "a.txt")
    with (
        open_text(tmp_path / "a.txt") as stream,
        pytest.raises(InputError, match="line 2: the line is longer"),
    ):
        list(lines(stream, "a.txt"))


def test_fold_ignores_case_accents_and_spacing():
    assert typed_key(" SAU\u0301DE\xa0 Pública") == "saude publica"


def test_a_last_byte_that_could_begin_a_utf8_character_is_not_taken_for_one():
    assert decode("Bebi um café".encode("cp1252")) == "Bebi um café"


@pytest.mark.parametrize("shift", range(3))
def test_utf8_needs_no_detector_wherever_the_sample_cuts_it(shift, monkeypatch):
    monkeypatch.setitem(sys.modules, "chardet", None)
    text = "a" * shift + "€" * 50_000
    assert decode(text.encode()) == text


@pytest.mark.parametrize(
    ("text", "limit", "expected"),
    [
        pytest.param("posto de saúde", 14, "posto de saúde", id="fits"),
        pytest.param("posto de saúde", 13, "posto de…", id="in-a-word"),
        pytest.param("posto de saúde", 8, "posto de…", id="at-a-word-s-end"),
        pytest.param("posto\n\nde saúde", 8, "posto…", id="lines"),
        pytest.param("hospitalização", 8, "hospital…", id="one-word"),
        pytest.param("ver " + "x" * 99, 50, "ver " + "x" * 46 + "…", id="overlong-word"),
    ],
)
def test_a_long_text_is_cut_between_words(text, limit, expected):
    assert shorten(text, limit) == expected

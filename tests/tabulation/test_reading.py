"""Dates and numbers as people and spreadsheets write them."""

from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from estante import EstanteError
from estante.tabulation.dates import DateColumn
from estante.tabulation.numbers import NumberColumn


def days(*values, order=None):
    column = DateColumn("data", values, order)
    spans = column.spans()
    return [spans[day] and tuple(map(str, spans[day])) for day in column.days]


@pytest.mark.parametrize(
    "value",
    [
        *("2024-03-25", "2024/3/25", "25/03/2024", "3/25/2024", "25.03.24", "25-3-2024", " 25/03/2024 "),
        *("25 de março de 2024", "25 DE MARCO DE 2024", "segunda-feira, 25 de março de 2024 às 14h30"),
        *("March 25, 2024", "25th of March 2024", "Mar. 25, 2024 at 2:05 p.m. EST", "25-Mar-24", "25mar2024"),
        *("2024-03-25T23:59:59.123-03:00", "2024-03-25 00:00:00Z", "25/03/2024 14:30", "3/25/24 2:30 PM"),
        *("Mon, 25 Mar 2024 23:10:00 -0300 (BRT)", "Mon Mar 25 14:03:00 UTC 2024", "25/03/2024 - 9h"),
        *(45376, 45376.75, "45376,75", 20240325, "25032024", "D:20240325101500-03'00'", 1711368000000),
    ],
)
def test_a_day(value):
    assert days(value) == [("2024-03-25", "2024-03-25")]


@pytest.mark.parametrize(
    ("values", "span"),
    [
        (["mar/24", "Mar-24", "03/2024", "2024-03", "março de 2024", 202403], ("2024-03-01", "2024-03-31")),
        (["2024-Q2", "2º trimestre de 2024", "2T24", "Q2 2024"], ("2024-04-01", "2024-06-30")),
        ([2024, 2024.0, "2024"], ("2024-01-01", "2024-12-31")),
        (
            ["31/02/2024", "9999-12-31", "March 24", "5-Mar", "n/d", "", 2024.5, 7, "123/2024", "T9 2024"],
            None,
        ),
    ],
)
def test_longer_spans_and_what_is_no_date(values, span):
    assert days(*values) == [span] * len(values)


def test_the_whole_column_decides_between_day_and_month():
    assert days("01/02/2024", "13/02/2024")[0][0] == "2024-02-01"
    assert days("01/02/2024", "02/13/2024")[0][0] == "2024-01-02"
    assert days("01/02/2024", order="mdy")[0][0] == "2024-01-02"
    assert days("24-03-05", order="ymd")[0][0] == "2024-03-05"


@pytest.mark.parametrize(
    "values",
    [
        pytest.param(["01/02/2024", "03/03/2024"], id="nothing-shows"),
        pytest.param(["01/02/2024", "13/02/2024", "02/13/2024"], id="both-orders"),
        pytest.param([f"24-03-{day:02}" for day in range(1, 20)], id="year-first"),
    ],
)
def test_a_column_in_doubt_names_a_value_and_the_option(values):
    with pytest.raises(EstanteError, match=f"'{values[0]}'.*--date-order"):
        days(*values)


@pytest.mark.parametrize(
    ("values", "numbers"),
    [
        (["1.234", "R$ 1.234,56", "-2,5", "(3,00)", "7,5-"], [1234, 1234.56, -2.5, -3, -7.5]),
        (["1,234", "$1,234.56", "12.5%", ".5", "1e3", "-R$ 4"], [1234, 1234.56, 12.5, 0.5, 1000, -4]),
        (
            ["1\xa0234,5 €", "0,125", "３,０", "", "n/d", "1.2.3", "nan", "1e999"],
            [1234.5, 0.125, 3, *[None] * 5],
        ),
    ],
)
def test_numbers(values, numbers):
    assert list(NumberColumn("valor", values).numbers().values()) == numbers


def test_numbers_in_doubt():
    with pytest.raises(EstanteError, match=r"'1\.234'.*--decimal"):
        NumberColumn("valor", ["12", "1.234"]).numbers()
    assert NumberColumn("valor", ["1.234"], "comma").numbers() == {"1.234": 1234}


@settings(max_examples=100, derandomize=True, deadline=None)
@given(
    st.dates(date(1950, 1, 1), date(2049, 12, 31)),
    st.sampled_from(["%d/%m/%Y", "%m-%d-%y %H:%M", "%b %d, %Y"]),
)
def test_any_day_is_read_back(day, form):
    assert days(day.strftime(form), date(2024, 12, 31).strftime(form))[0][0] == str(day)


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.text("0123456789/-.,: ()TQhmar²٣", max_size=24))
def test_no_text_breaks_the_readers(text):
    assert len(days(text, order="dmy")) == len(NumberColumn("valor", [text], "comma").numbers()) == 1

"""Identifiers, laws, money and dates found by rule."""

import json
from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import estante
from estante.entities.rules import with_rules
from estante.formats.entities import Entity, EntityLabel

PORTUGUESE = {
    "CPF [529.982.247-25] ou CPF nº [52998224725]": "529.982.247-25",
    "a firma [16.727.230/0001-97], isto é, [16727230000197]": "16.727.230/0001-97",
    "[12.ABC.345/01DE-35] e CNPJ [12ABC34501DE35]": "12.ABC.345/01DE-35",
    "NIF [501 964 843], ou [PT501964843]": "501964843",
    "CPF 529.982.247-26, CPF 111.111.111-11, lote 52998224726": None,
    "foram 501 964 843 votos e 52998224725 bytes": None,
    "Processo [0001234-56.2019.8.26.0100] e [1234-56.2019.826.0100].": "0001234-56.2019.8.26.0100",
    "autos [00008323520184013202]": "0000832-35.2018.4.01.3202",
    "Proc. [1234/19.5T8LSB.L1.S1]": "1234/19.5T8LSB.L1.S1",
    "o [REsp 1.234.567/SP], ou [Recurso Especial nº 1234567]": "REsp 1234567",
    "Processo nº [123/20] e processo [123/2020]; o processo 2024": "123/2020",
    "[Lei nº 8.666/93], [lei 8666/1993] e [LEI N.º 8.666, de 21 de junho de 1993],": "Lei 8666/1993",
    "o [Decreto-Lei n.º 10-A/2020, de 13 de março], e o [DL 10-A/2020]": "Decreto-Lei 10-A/2020",
    "o [Decreto-lei nº 2.848, de 1940] e o [Decreto-Lei 2.848, de 7.12.40]": "Decreto-Lei 2848/1940",
    "[art. 5º, inciso II, da Constituição Federal] e [artigo 5.º da CF/88]": "Constituição Federal, art. 5",
    "[art. 24, § 1º, da Lei 8.666/93]": "Lei 8666/1993, art. 24",
    "o [art. 1.022 do CPC]": "Código de Processo Civil, art. 1022",
    "o [art. 7º] diz; violou a lei 3 vezes": "art. 7",
    "[Ana.Sa@Exemplo.gov.br]. <[ana.sa@exemplo.gov.br]>": "ana.sa@exemplo.gov.br",
    "[(11) 91234-5678], [+55 11 91234-5678] ou tel. [11912345678]": "+5511912345678",
    "[+351 912 345 678] ou telemóvel [912345678]": "+351912345678",
    "[R$ 1,5 milhão], [R$1.500.000,00] e [um milhão e quinhentos mil reais]": "BRL 1500000",
    "[2 500,50 €], [€2.500,5] e [2500 euros e 50 cêntimos]": "EUR 2500.50",
    "[US$ 106 mi] ou [106 milhões de dólares]": "USD 106000000",
    "[2 mil milhões de euros]": "EUR 2000000000",
    "[3 de maio de 2024], [03/05/2024], [2024-05-03], [3/mai/24] e [3 DE MAIO\nDE 2024]": "2024-05-03",
    "[1º de março] e [primeiro de Março]": "--03-01",
    "em [maio de 2024] e [mai/2024]": "2024-05",
    "desde [1994] o; em 1500 casos": "1994",
    "7,[529.982.247-25],[529.982.247\u201125],30 CPF[52998224725] nº[529.982.\n247-\n25]": "529.982.247-25",
    "Autos n. [00012345620198260100] e nº[0001234-56.2019.8.26.0100]": "0001234-56.2019.8.26.0100",
    "[Decreto-\nLei 200/67], [decreto-\nlei 200/\n67]; a lei 100 vezes": "Decreto-Lei 200/1967",
    "[R$ 2 milho\u0303es], [R$ 2 mi\xadlhões] e [2 mi-\nlhões de reais]": "BRL 2000000",
    "[R$ 1 milhão e 500 mil], [R$ 1 milhão e meio], [um milhão e meio de reais]": "BRL 1500000",
    "entre 500 mil e [1 milhão de euros]; 500 mil e [1 milhão de euros]": "EUR 1000000",
    "entre dez e [vinte mil reais]; 10 mil e [20 mil reais]; [R$ 20 mil] e 30 mil votos": "BRL 20000",
    "[03/05/1994]-[03/05/1994],[1994-05-03] [3 de maio de 94] e [3 de maio de 1.994]": "1994-05-03",
    "[3 de marc\u0327o] de 40%, o código 1/03/05/2024 e 1-03-05-2024": "--03-03",
    "25, 31/02/2024, versão 1.2.10, 3 mar e problemas reais": None,
}
ENGLISH = {
    "[3 May 2024], [May 3rd, 2024] and the [3rd of May, 2024]": "2024-05-03",
    "[$1.2m], [US$1,200,000] and [1.2 million dollars]": "USD 1200000",
    "[half a million dollars]": "USD 500000",
    "[two and a half million dollars]": "USD 2500000",
    "[£3.5bn]": "GBP 3500000000",
    "The [Human Rights Act 1998] and the [Human Rights Act of 1998]": "Human Rights Act 1998",
    "[section 3(1) of the Human Rights Act 1998]": "Human Rights Act 1998, s. 3",
    "[42 U.S.C. § 1983]": "42 USC 1983",
    "[Regulation (EU) 2016/679]": "Regulation EU 2016/679",
    "Case No. [1:20-cv-01234]": "1:20-CV-01234",
    "[(202) 456-1111] or [+1 202 456 1111]": "+12024561111",
    "call [020 7946 0958]": "+442079460958",
    "these 25 may march": None,
}


def found(text, language="pt", tagged=()):
    return [(each.text, each.value) for each in with_rules(text, tagged, language)]


def tagged(text, written, category):
    start = text.index(written)
    return Entity(start, start + len(written), written, (EntityLabel(category),))


@pytest.mark.parametrize(
    ("language", "marked", "value"),
    [(code, *row) for code, rows in (("pt", PORTUGUESE), ("en", ENGLISH)) for row in rows.items()],
)
def test_spellings_of_one_value(language, marked, value):
    spans = [part.partition("]")[0] for part in marked.split("[")[1:]]
    assert found(marked.replace("[", "").replace("]", ""), language) == [(span, value) for span in spans]


@pytest.mark.parametrize(
    ("language", "text", "values"),
    [
        ("pt", "de R$ 2 a 3 milhões", ["BRL 2000000", "BRL 3000000"]),
        ("pt", "entre R$ 2 e R$ 2,5 bi", ["BRL 2000000000", "BRL 2500000000"]),
        ("pt", "de R$ 500 a R$ 2 mil", ["BRL 500", "BRL 2000"]),
        ("en", "$5-10m", ["USD 5000000", "USD 10000000"]),
        ("en", "it cost $5 and 10 million bought it", ["USD 5"]),
        ("pt", "NIF 501964843, telemóvel 912345675", ["501964843", "+351912345675"]),
    ],
)
def test_neighbouring_numbers(language, text, values):
    assert [value for _, value in found(text, language)] == values


def test_each_law_of_a_list():
    text = "as Leis nºs 8.212, de 24 de julho de 1991, e 8.213/91, e 30 outras; a Portaria GM/MS nº 596"
    assert [value for _, value in found(text)] == ["Lei 8212/1991", "Lei 8213/1991", "Portaria GM/MS 596"]


def test_the_order_of_an_english_date_comes_from_its_document():
    assert found("03/04/2024", "en") == [("03/04/2024", None)]
    assert found("03/04/2024 and 12/25/2024", "en")[0][1] == "2024-03-04"
    assert found("03/04/2024 and 25/12/2024", "en")[0][1] == "2024-04-03"


def test_rules_correct_the_tagger():
    text = "Eram 25 na Rua 25 de Abril, 1974, processo 0001234-56.2019.8.26.0100."
    spans = [("25", "TEMPO"), ("Rua 25 de Abril", "LOCAL"), ("0001234-56", "TEMPO"), ("2019.8", "TEMPO")]
    assert found(
        text.replace(", 1974", ""), tagged=[tagged(text.replace(", 1974", ""), *x) for x in spans]
    ) == [
        ("Rua 25 de Abril", None),
        ("0001234-56.2019.8.26.0100", "0001234-56.2019.8.26.0100"),
    ]
    assert found("Era 1974.", tagged=[tagged("Era 1974.", "1974", "TEMPO")]) == [("1974", "1974")]


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.dates(date(1500, 1, 1), date(2100, 1, 1)), st.integers(1, 10**12))
def test_any_date_and_sum_is_read_back(day, cents):
    amount = f"{cents // 100:,}".replace(",", ".") + f",{cents % 100:02}"
    (_, when), (_, paid) = found(f"Em {day:%d/%m/%Y}, pagou R$ {amount}.")
    assert (when, paid) == (day.isoformat(), f"BRL {cents // 100}.{cents % 100:02}".removesuffix(".00"))


@settings(max_examples=150, derandomize=True, deadline=None)
@given(
    st.lists(
        st.sampled_from(
            [
                *" .,/-\n0159٣²ºİſ$€@\xad\u0301\u2011",
                "R$",
                "lei ",
                "art. ",
                " de ",
                "maio",
                "mil",
                "reais",
                "tel",
            ]
        )
    )
)
def test_any_text_gives_spans_in_order(pieces):
    text, end = "".join(pieces), 0
    for each in with_rules(text, (), "pt"):
        assert end <= each.start < each.end
        assert text[each.start : (end := each.end)] == each.text


def test_only_the_plain_guidelines_have_them(run, tmp_path):
    (note := tmp_path / "nota.txt").write_text("A empresa de Ana Costa tem o CNPJ 16727230000197.", "utf-8")
    plain, harem = (json.loads(run("entities", note, "--guidelines", x).stdout) for x in ("plain", "harem"))
    last = plain["entities"][-1]
    assert (last["category"], last["type"], last["value"]) == ("IDENTIFICADOR", "CNPJ", "16.727.230/0001-97")
    assert not any("value" in each for each in harem["entities"])
    run("entities", note, "--guidelines", "plain", "--output", tmp_path / "names.csv")
    assert (tmp_path / "names.csv").read_text("utf-8").rstrip().endswith("16.727.230/0001-97")
    assert estante.tag_texts(["Em 3/5/2024."], language="pt", guidelines="plain")[0][0].value == "2024-05-03"

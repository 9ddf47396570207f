import json

import pytest

import estante

LABELS = "id,category\n1,Saúde > Vacinas\n2,Saúde > Leitos\n3,Ensino > Escolas\n4,Ensino > Escolas\n"


@pytest.fixture
def evaluate(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def evaluate(labels, gold, **options):
        (tmp_path / "l.csv").write_text(labels, "utf-8")
        (tmp_path / "g.csv").write_text(gold, "utf-8")
        return estante.evaluate_labels("l.csv", "g.csv", **options)

    return evaluate


@pytest.mark.parametrize(
    "gold",
    [
        pytest.param(
            "id,category\n1,saude>VACINAS\n2,Saúde > Vacinas\n3,Ensino > Escolas\n4,Saúde > Leitos",
            id="paths",
        ),
        pytest.param("id,category\n1,vacinas\n2,Vacinas\n3,Escolas\n4,Leitos", id="leaves"),
        pytest.param(
            "id;Nível 1;Nível 2\n1;Saúde;Vacinas\n2;Saúde;Vacinas\n3;Ensino;Escolas\n4;Saúde;Leitos",
            id="columns",
        ),
        pytest.param(
            "id,category,level 1,level 2\n1,Vacinas,Saúde,Vacinas\n2,Vacinas,Saúde,Leitos\n"
            "3,Escolas,Ensino,Escolas\n4,Saúde > Leitos,Ensino,Escolas",
            id="corrected-copy",
        ),
    ],
)
def test_every_level_is_scored(evaluate, gold):
    result = evaluate(LABELS, gold)
    assert [(level.level, level.accuracy) for level in result.levels] == [(1, 0.75), (2, 0.5)]
    assert result.levels[0].macro_f1 == pytest.approx((0.8 + 2 / 3) / 2)
    assert (result.accuracy, result.macro_f1, result.micro_f1) == (0.5, result.levels[1].macro_f1, None)


def test_the_command_gives_the_levels(evaluate, run):
    evaluate(LABELS, LABELS)
    command = ["evaluate", "l.csv", "--gold", "g.csv"]
    assert "level  categories  accuracy" in run(*command).stdout
    assert json.loads(run(*command, "--json").stdout)["levels"][0]["accuracy"] == 1


def test_a_name_of_two_leaves_is_refused(evaluate):
    with pytest.raises(estante.InputError, match="A > Outros, B > Outros"):
        evaluate("id,category\n1,A > Outros\n2,B > Outros", "id,category\n1,Outros")


def test_the_scheme_places_codes_and_unused_leaves(evaluate, caplog):
    gold = "id,category\n1,Filas\n2,Leitos"
    assert evaluate(LABELS, gold).levels[0].accuracy == 0.5
    assert "--categories" in caplog.text
    scheme = {"Saúde": {"Vacinas": [], "Filas": [], "Leitos": {"code": "7"}}, "Ensino": {"Escolas": []}}
    result = evaluate(LABELS, gold.replace("Leitos", "7"), categories=scheme)
    assert [level.accuracy for level in result.levels] == [1, 0.5]


def test_several_categories(evaluate, tmp_path):
    (tmp_path / "r.csv").write_text("id,category\n1,A\n2,A\n3,C")
    labels = "id,category,categories\n1,B,B;A\n2,A,A;C\n3,A,A"
    result = evaluate(labels, "id,category\n1,A; B\n2,A\n3,B;C", against="r.csv")
    assert (result.micro_precision, result.micro_recall, result.micro_f1) == pytest.approx((0.6, 0.6, 0.6))
    assert (result.against["accuracy"].a, result.against["accuracy"].b) == pytest.approx((2 / 3, 1))
    assert (result.accuracy, result.levels) == (pytest.approx(2 / 3), [])


def test_a_corrected_category_overrules_the_list_beside_it(evaluate):
    result = evaluate("id,category,categories\n1,A,A;B", "id,category,categories\n1,B,A;B")
    assert (result.accuracy, result.micro_precision, result.micro_recall) == (0, 0.5, 1)


def test_a_name_with_a_semicolon_stays_whole(evaluate):
    result = evaluate(
        "id,category\n1,Água; esgoto\n2,Lixo", "id,category\n1,Água; esgoto\n2,água;esgoto;Lixo"
    )
    assert (result.accuracy, result.micro_recall) == (1, pytest.approx(2 / 3))

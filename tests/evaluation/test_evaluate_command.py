import json

import pytest

GOLD = "id,category\n1,Saúde\n2,Saúde\n3,Arte\n4,Arte\n"


@pytest.fixture
def evaluate(tmp_path, monkeypatch, run):
    monkeypatch.chdir(tmp_path)

    def invoke(labels, *options, gold=GOLD, other="", status=0):
        for name, text in {"labels.csv": labels, "gold.csv": gold, "other.csv": other}.items():
            (tmp_path / name).write_text(text, "utf-8")
        return run("evaluate", "labels.csv", "--gold", "gold.csv", *options, status=status)

    return invoke


@pytest.mark.parametrize(
    "labels",
    [
        pytest.param("id,category,confidence\n1,Saúde,0.9\n2,Arte,0.6\n3,Arte,0.9\n4,,\n", id="clean"),
        pytest.param("ID;Categoria;Confiança\n3;arte;0,9\n2;ARTE;60%\n1;SAUDE;0,9\n9;Arte;1\n", id="retyped"),
    ],
)
def test_figures(evaluate, labels):
    result = json.loads(evaluate(labels, "--json").stdout)
    assert (result["documents"], result["unlabelled"], result["accuracy"]) == (4, 1, 0.5)
    assert result["macro_f1"] == pytest.approx((1 / 2 + 2 / 3) / 2)
    assert result["calibration_error"] == pytest.approx((0.2 + 0.6) / 3)
    assert result["confusion"] == {
        "categories": ["Arte", "Saúde", None],
        "counts": [[1, 0, 1], [1, 1, 0], [0, 0, 0]],
    }
    assert [each["recall"] for each in result["categories"]] == [0.5, 0.5]


def test_against_another_labelling(evaluate):
    other = "id,category\n1,Arte\n2,Arte\n3,Saúde\n4,Arte\n"
    tests = json.loads(evaluate(GOLD, "--against", "other.csv", "--json", other=other).stdout)["against"]
    assert (tests["accuracy"]["a"], tests["accuracy"]["b"], tests["macro_f1"]["b"]) == pytest.approx(
        (1, 0.25, 0.2)
    )
    # Three documents differ, all one way: two of the eight swaps are as extreme.
    assert tests["accuracy"]["p"] == pytest.approx(0.25, abs=0.015)
    table = evaluate(GOLD, "--against", "other.csv", other=GOLD).stdout
    assert "accuracy 1.0000 1.0000 0.0000 1.0000" in " ".join(table.split())


def test_what_is_left_out_is_counted(evaluate):
    result = evaluate("id,category,confidence\n1,Sport,7\n", gold=GOLD + "5,\n")
    for notice in ["left out (1)", "count as wrong (3", "never uses: Sport", "line 2: '7'"]:
        assert notice in result.stderr
    assert "calibration" not in result.stdout


def test_many_categories_list_their_confusions(evaluate):
    gold = "id,category\n" + "".join(f"{n},c{n}\n" for n in range(30))
    assert evaluate(gold.replace("7,c7\n", "7,c8\n"), gold=gold).stdout.split()[-3:] == ["c7", "c8", "1"]


@pytest.mark.parametrize(
    ("labels", "gold", "message"),
    [
        ("id,category\n1.txt,Arte\n", GOLD, "none of the gold's ids"),
        (GOLD, "id,category\n1,\n", "no document has"),
    ],
)
def test_nothing_to_score_is_refused(evaluate, labels, gold, message):
    assert message in evaluate(labels, gold=gold, status=2).stderr

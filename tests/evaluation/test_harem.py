import csv
import json
import re
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from estante.errors import EstanteError
from estante.evaluation.harem.blocks import blocks, ledgers
from estante.evaluation.harem.editions import recognise_edition
from estante.evaluation.harem.measures import MEASURES
from estante.evaluation.harem.scoring import align_run, prepare_gold, score_run
from estante.formats.entities import parse_annotated

GOLD = "[Lia Sá/PESSOA/INDIVIDUAL] saiu do [Museu do Sal/LOCAL/HUMANO/CONSTRUCAO] em [1984/TEMPO]."
RUN = "[Lia Sá/PESSOA/CARGO] [saiu/OBRA] do [Museu/LOCAL/HUMANO] do Sal em 1984."


def xml(*texts):
    """Documents d0, d1... in which ``[Lia/PESSOA/CARGO/-/F,S]`` is an entity."""

    def element(match):
        text, *values = match[1].split("/")
        pairs = zip(("CATEG", "TIPO", "SUBTIPO", "MORF"), values, strict=False)
        return (
            "<EM" + "".join(f' {name}="{value}"' for name, value in pairs if value != "-") + f">{text}</EM>"
        )

    marked = [re.sub(r"\[(.*?)\]", element, text) for text in texts]
    return "".join(f'<DOC DOCID="d{number}">{text}</DOC>\n' for number, text in enumerate(marked))


def scored(gold, run, by=(), **options):
    golden = prepare_gold(parse_annotated(gold), **options)
    return score_run(golden, align_run(golden, parse_annotated(run, "run")), by)


ALT = "<ALT>[Coro de Faro/PESSOA]|[Coro/PESSOA] de [Faro/LOCAL]|Coro de Faro</ALT>"


@pytest.mark.parametrize(
    ("gold", "run", "measure", "expected"),
    [
        pytest.param(GOLD, RUN, "identification", (7 / 6, 3, 3), id="partial-credit"),
        pytest.param(GOLD, RUN, "exact", (1, 3, 3), id="exact"),
        pytest.param(GOLD, RUN, "flat-relative", (1 / 6, 2, 2), id="flat"),
        pytest.param(GOLD, RUN, "combined", (1 + 1.8 / 6, 11 / 6 + 1 + 1.8, 11 / 6 + 1.8 + 1), id="combined"),
        pytest.param(
            "[Lia/PESSOA/CARGO]", "[Lia/LOCAL]", "classification-penalised", (0.9, 1.9, 2.3375), id="penalty"
        ),
        pytest.param(
            "[Rio de Sá] de [Rui]", "Rio de Sá [de] Rui", "identification", (0, 1, 2), id="stop-word"
        ),
        pytest.param("[Casa do Sal]", "[Casa de o Sal]", "identification", (0.2, 1, 1), id="changed-text"),
        pytest.param("[Sa\u0301]", "[Sá]", "exact", (1, 1, 1), id="decomposed-accent"),
        pytest.param("[Rui] e [Ana]", "[Rui e Ana]", "identification", (1 / 3, 2, 2), id="one-spans-two"),
        pytest.param(ALT, "Coro de [Faro]", "identification", (1, 1, 2), id="best-reading"),
        pytest.param(ALT, "Coro de Faro", "identification", (0, 0, 0), id="empty-reading"),
        pytest.param(ALT, "Coro de [Faro]", "exact", (0.5, 0.5, 1.5), id="strict-alt"),
        pytest.param(ALT, "[Coro de] [Faro]", "exact-relaxed", (1, 1, 2), id="relaxed-alt"),
        pytest.param(
            "[Faro]", "<ALT>[Faro]|Faro</ALT> <ALT>[x]|x</ALT>", "exact", (1, 2, 1), id="alt-in-the-run"
        ),
        pytest.param(
            "<OMITIDO>The [End]</OMITIDO> [Rui]", "[The] End Rui", "strict", (0, 0, 1), id="omitted"
        ),
        pytest.param("[Rui/PESSOA].", "[Rui./PESSOA]", "strict", (0, 1, 1), id="strict-minds-punctuation"),
        pytest.param("[Faro/LOCAL|PESSOA]", "[Faro/PESSOA]", "strict", (1, 1, 1), id="strict-vague-gold"),
        pytest.param("[Faro/LOCAL]", "[Faro/PESSOA|LOCAL]", "strict", (0, 1, 1), id="strict-allows-no-hedge"),
        pytest.param(
            "[Rio Sá/-/-/-/M,S]", "[Rio/-/-/-/M,P] Sá", "morphology-gender", (0.5, 1, 1), id="gender"
        ),
        pytest.param(
            "[Rio Sá/-/-/-/M,S]", "Rio [Sá/-/-/-/M,S]", "morphology-number", (0, 1, 1), id="other-first-word"
        ),
    ],
)
def test_sums_worked_by_hand(gold, run, measure, expected):
    score = scored(xml(gold), xml(run)).measures[measure]
    assert (score.earned, score.system, score.gold) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("scenario", "expected"),
    [
        ("pessoa : local", (1.5, 3, 3)),
        ("PESSOA(*)", (1, 1.4375, 1.4375)),
        ("PESSOA(INDIVIDUAL;POVO)", (0, 0, 1.25)),
        ("LOCAL(HUMANO{RUA;CONSTRUCAO};FISICO{*}):TEMPO", (0, 1.75, 1.875 + 1.5)),
    ],
)
def test_scenarios(scenario, expected):
    score = scored(xml(GOLD), xml(RUN), scenario=scenario).measures["classification"]
    assert (score.earned, score.system, score.gold) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("scenario", "message"),
    [
        ("PESOA", "No category .* PESSOA"),
        ("VALOR(X)", "type of VALOR"),
        ("PESSOA(", "Cannot read"),
        ("", "Cannot read"),
    ],
)
def test_a_mistyped_scenario_is_refused(scenario, message):
    with pytest.raises(EstanteError, match=message):
        scored(xml(GOLD), xml(RUN), scenario=scenario)


@pytest.mark.parametrize(
    ("text", "edition"),
    [
        ('<DOC><DOCID>a</DOCID><OBRA TIPO="PRODUTO">x</OBRA></DOC>', 2005),
        ('<DOC><DOCID>a</DOCID><OBRA TIPO="ARTE">x</OBRA></DOC>', 2006),
        (xml("[x/OBRA/ARTE]"), 2008),
        ('{"id": 1, "entities": [{"start": 0, "end": 1, "category": "TEMPO", "type": "DATA"}]}', 2006),
        ("x B-OBRA", 2008),
    ],
)
def test_editions(text, edition):
    assert recognise_edition(parse_annotated(text)) == edition


def offsets(*entities):
    keys = ("start", "end", "text", "category")
    return json.dumps({"id": "d0", "entities": [dict(zip(keys, each, strict=True)) for each in entities]})


LIA = (0, 3, "Lia", "PESSOA")


@pytest.mark.parametrize(
    ("run", "sums", "warning"),
    [
        pytest.param(xml("[Lia/PESSOA] e Rui"), (1, 1), "count as missing: 1 (d1)", id="missing-document"),
        pytest.param(
            xml("[Lia/PESSOA] e Rui", "Ovar", "[x]"), (1, 1), "gold lacks, ignored: 1", id="extra-document"
        ),
        pytest.param(
            xml("[Lia/PESSOA] e Rui") * 2, (1, 1), "repeat an id, ignored: 1", id="repeated-document"
        ),
        pytest.param(xml("Ah, [Lia/PESSOA] e Rui"), (1, 1), "text differs", id="changed-text"),
        pytest.param(xml("[Lia/GENTE] e Rui"), (0, 1), "nor the gold has: 1 (GENTE)", id="unknown-label"),
        pytest.param(
            xml("[Lia] e [Rui]").replace("<EM", '<EM ID="7"'), (0, 2), "repeat an ID", id="repeated-entity-id"
        ),
        pytest.param(offsets(LIA, LIA), (1, 1), "repeat a span", id="repeated-span"),
        pytest.param(offsets(LIA, (7, 10, "Rui", "PESSOA")), (2, 2), "moved", id="shifted-offsets"),
        pytest.param(
            offsets(LIA, (900, 903, "Ana", "PESSOA")), (1, 2), "counted as spurious: 1", id="lost-entity"
        ),
        pytest.param(
            "Lia B-PER\ne O\nRui O\nOvar B-LOC\n", (2, 2), "PER as PESSOA", id="conll-with-no-documents"
        ),
    ],
)
def test_a_faulty_run_is_scored_with_a_warning(run, sums, warning):
    result = scored(xml("[Lia/PESSOA] e [Rui/PESSOA]", "[Ovar/LOCAL]"), run)
    strict = result.measures["strict"]
    assert (strict.earned, strict.system, strict.gold) == (*sums, 3)
    assert warning in " ".join(result.warnings)


WORDS = ["Rio", "Faro", "de", "1984", "-", "Rio", "Sá", "O", "Tejo"]
tags = st.lists(st.sampled_from(["O", "B-LOCAL", "I-LOCAL", "B-PESSOA", "I-PESSOA"]), min_size=9, max_size=9)


@given(st.lists(st.tuples(tags, tags), min_size=1, max_size=3))
def test_strict_agrees_with_seqeval(sentences):
    from seqeval.metrics.v1 import precision_recall_fscore_support
    from seqeval.scheme import IOB2

    # Enough proper entities for the scheme to be taken as BIO.
    sides = [[*side, *[["B-LOCAL"] * 9] * 3] for side in zip(*sentences, strict=True)]
    gold, run = (
        "\n\n".join("\n".join(map(" ".join, zip(WORDS, one, strict=True))) for one in side) for side in sides
    )
    strict = scored(gold, run).measures["strict"]
    expected = precision_recall_fscore_support(*sides, average="micro", scheme=IOB2)[:3]
    assert (strict.precision, strict.recall, strict.f) == pytest.approx(expected)


labels = st.sampled_from(["PESSOA/CARGO/-/M,S", "LOCAL|PESSOA/HUMANO|POVO/RUA|/?,P", "OBRA/OUTRO"])


@st.composite
def marking(draw, words):
    """The words in consecutive groups, some of them entities."""
    cuts = sorted(draw(st.sets(st.integers(0, len(words)))) | {0, len(words)})
    groups = (" ".join(words[cuts[at] : cuts[at + 1]]) for at in range(len(cuts) - 1))
    return " ".join(f"[{group}/{draw(labels)}]" if draw(st.booleans()) else group for group in groups)


NAMES = ["Rio", "Faro", "1984", "Rio"]
plain = marking(NAMES * 2)
with_alt = st.tuples(marking(NAMES), marking(NAMES), marking(NAMES)).map(
    lambda x: "{} <ALT>{}|{}</ALT>".format(*x)
)


@given(st.lists(with_alt, max_size=3))
def test_a_collection_against_itself_scores_one(texts):
    collection = xml("[Lia/PESSOA/CARGO/-/F,S]", *texts)
    figures = {name: score.f for name, score in scored(collection, collection).measures.items()}
    assert figures == pytest.approx(dict.fromkeys(MEASURES, 1))


@given(st.lists(st.tuples(with_alt, plain), min_size=2, max_size=3))
def test_the_order_of_documents_does_not_matter(pairs):
    gold, run = (xml(*side) for side in zip(*pairs, strict=True))
    backwards = "\n".join(gold.splitlines()[::-1])
    assert scored(backwards, run).measures == scored(gold, run).measures


def blocks_of(gold, runs, measure="identification"):
    golden = prepare_gold(parse_annotated(xml(gold)))
    aligned = [align_run(golden, parse_annotated(xml(run))) for run in runs]
    books = [ledgers(at, run.aligned, golden.scenario, MEASURES[measure]) for at, run in enumerate(aligned)]
    return blocks(*books), [
        score_run(golden, replace(run, measures=(measure,))).measures[measure] for run in aligned
    ]


def test_the_blocks_of_the_slides_example():
    gold = "Segundo o presidente da [Fundação para o Desenvolvimento da Produção], [Costa e Silva]"
    a = "[Segundo] o presidente da [Fundação para o Desenvolvimento da Produção], [Costa e Silva]"
    b = "[Segundo o presidente] da [Fundação] para o [Desenvolvimento da Produção], [Costa] e [Silva]"
    (ours, theirs), _ = blocks_of(gold, [a, b])
    assert ours.tolist() == [[0, 1, 0], [1, 1, 1], [1, 1, 1]]
    assert theirs.ravel().tolist() == pytest.approx([0, 1, 0, 1 / 3, 2, 1, 1 / 3, 2, 1])


@given(with_alt, plain, plain, st.sampled_from(list(MEASURES)))
def test_blocks_add_up_to_the_scores(gold, a, b, measure):
    for rows, score in zip(*blocks_of(gold, [a, b], measure), strict=True):
        assert rows.sum(0).tolist() == pytest.approx([score.earned, score.system, score.gold])


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in {"gold.xml": GOLD, "run.xml": RUN}.items():
        (tmp_path / name).write_text(xml(*[text] * 12), "utf-8")
    (tmp_path / "meta.csv").write_text("id,genre\nd0,carta\n", "utf-8")
    return tmp_path


def test_the_score_command(run, files):
    options = [
        "--by",
        "genre",
        "--by",
        "category",
        "--meta",
        "meta.csv",
        "--errors",
        "errors.csv",
        "--report",
        "r.html",
    ]
    result = json.loads(run("harem", "score", "gold.xml", "run.xml", "--json", *options).stdout)
    assert result["measures"]["identification"]["combined_error"] == pytest.approx((2 + 5 / 6) / 4)
    assert {name: each["exact"]["gold"] for name, each in result["by"]["genre"].items()} == {
        "carta": 3,
        "(not stated)": 33,
    }
    assert [each["strict"]["f"] for each in result["by"]["category"].values()] == [0, 0, 1, 0]
    with (files / "errors.csv").open(encoding="utf-8-sig") as stream:
        outcomes = [row["outcome"] for row in csv.DictReader(stream)]
    assert outcomes == ["correct", "spurious", "partial by shortage", "missing"] * 12
    assert "Museu do Sal" in (files / "r.html").read_text("utf-8")
    printed = run("harem", "score", "gold.xml", "run.xml", "--edition", "2006", "--errors").stdout
    assert "Edition 2006" in printed and "0.167" in printed and "classification" not in printed


def test_the_compare_command(run, files):
    arguments = [
        "gold.xml",
        "run.xml",
        "gold.xml",
        "run.xml",
        "--iterations",
        "999",
        "--output",
        "out",
        "--json",
    ]
    result = json.loads(run("harem", "compare", *arguments).stdout)
    assert result["groups"] == [["gold.xml"], ["run.xml", "run.xml (2)"]]
    assert result["p_values"] == [[1, 0.001, 0.001], [0.001, 1, 1], [0.001, 1, 1]]
    assert result["corrected_p_values"][0] == [1, 0.003, 0.003]
    assert [each["f"]["blocks"] for each in result["blocks_study"]] == [48, 25]
    assert {path.stem for path in (files / "out").glob("*.png")} == {
        "ranking",
        "p-by-blocks",
        "p-by-iterations",
    }


def test_the_stats_command(run, files):
    result = json.loads(run("harem", "stats", "gold.xml", "run.xml", "--meta", "meta.csv", "--json").stdout)
    gold = result["collections"][0]
    assert (gold["size"]["words"], gold["size"]["entities"], gold["distinct"]) == (108, 36, 3)
    assert (gold["genres"]["carta"]["density"], gold["length"]["mean"]) == pytest.approx((6 / 9, 2))
    assert (result["overlaps"][0]["entities"], result["overlaps"][0]["distinct"]) == (12, 1)
    assert (
        "Density by genre"
        in run("harem", "stats", "gold.xml", "--meta", "meta.csv", "--report", "r.html").stdout
    )


def test_the_convert_command_lends_texts_to_offsets(run, files):
    (files / "run.jsonl").write_text(offsets(LIA), "utf-8")
    printed = run("harem", "convert", "run.jsonl", "--format", "conll", "--texts", "gold.xml").stdout
    assert printed.startswith("# newdoc id = d0\nLia B-PESSOA\nSá O\n")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("score gold.xml run.xml --by genre", "--meta"),
        ("score gold.xml run.xml --by colour", "category, genre, variety"),
        ("score gold.xml run.xml --edition 2007", "2005, 2006, 2008"),
        ("score gold.xml run.xml --errors run.xml", "among the inputs"),
        ("compare gold.xml run.xml", "at least two"),
        ("compare gold.xml run.xml gold.xml --blocks 49", "48 blocks"),
        ("compare gold.xml run.xml gold.xml --measure morphology-gender", "identification, exact"),
        ("convert run.xml --format pdf", "jsonl, harem"),
    ],
)
def test_mistakes_on_the_command_line(run, files, arguments, message):
    assert message in run("harem", *arguments.split(), status=2).stderr


def test_options_as_people_type_them(run, tmp_path):
    gold, other = tmp_path / "gold.conll", tmp_path / "gold.xml"
    gold.write_text("Lia B-PESSOA\nsaiu O\n")
    run("harem", "convert", gold, "--output", other)
    assert 'CATEG="PESSOA"' in other.read_text()
    assert "correct" in run("harem", "score", "--errors", gold, other).stdout
    run("harem", "score", "--errors", tmp_path / "errors.csv", gold, other)
    assert "correct" in (tmp_path / "errors.csv").read_text("utf-8-sig")
    assert "compared on strict" in run("harem", "compare", gold, gold, other, "--measure", "Strict").stdout

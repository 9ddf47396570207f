import json
import shutil
from dataclasses import astuple, replace
from pathlib import Path

import pytest
from lxml import etree

import estante
from estante import EstanteError
from estante.api import judging
from estante.api.synonyms import rejected_pairs
from estante.evaluation.thesaurus import RankingScore, RelationScore, score_ranking, score_types
from estante.thesaurus.judging.store import Judgements

TABLE = """term\trelated\tthesauri\tranks\tAna\tAna_rank\tRui\tRui_rank
lei\tnorma\tt1,t3\t1 2\tsimilar\t2\tsimilar\t1
lei\tregra\tt3\t1\tsimilar\t1\tnot similar\t
lei\tjuiz\tt1\t2\tnot sure\t\tnot similar\t
lei\tpena\tt1\t3\t\t\t\t
"""


def results_of(tmp_path, text):
    (tmp_path / "study.tsv").write_text(text, "utf-8")
    return judging.judging_results(tmp_path / "study.tsv")


def test_a_small_study(tmp_path):
    results = results_of(tmp_path, TABLE)
    ana = results.judges["Ana"]
    assert (results.pairs, results.proposed) == (4, {"t1": 3, "t3": 2})
    assert astuple(ana.verdicts["t1"]) == (1, 0, 1, 2, 0.5)
    assert astuple(ana.settled["t1"]) == (1, 1, 0, 2, 0.5)
    assert (ana.cumulative["t1"][:3], ana.cumulative["t3"][:3]) == ([0, 1, 1], [1, 2, 2])
    assert (results.union["t3"].similar, results.intersection["t3"].similar) == (2, 1)
    assert results.precision == {"t1": [1, 0.5, 0.5], "t3": [0.5, 0.75]}
    assert results.agreement[0].kappa == pytest.approx((1 / 3 - 2 / 9) / (1 - 2 / 9))


def test_granadas_appendix(data):
    results = judging.judging_results(data / "thesaurus" / "judgements.tsv")
    first = results.judges["judge1"]
    assert list(results.proposed.values()) == [102, 84, 88, 90, 90]
    assert [[each.similar for each in judge.verdicts.values()] for judge in results.judges.values()] == [
        [46, 22, 52, 29, 29],
        [64, 41, 62, 33, 43],
        [38, 29, 63, 41, 42],
    ]
    assert [each.total for each in first.not_sure.values()] == [20, 11, 9, 14, 19]
    assert astuple(first.not_sure["t1"])[:3] == (3, 4, 13)  # Table 6.7
    assert first.cumulative["t3"][9] == 44  # Figure 6.2
    assert max(results.intersection, key=lambda method: results.intersection[method].share) == "t3"
    assert results.fleiss_kappa_similar == pytest.approx(0.37, abs=0.005)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("not sure", "maybe", "line 4: 'maybe' is no verdict"),
        ("similar\t2", "similar\tfirst", "line 2: 'first' is no rank"),
        ("thesauri", "other", "lacks the column 'thesauri'"),
        ("lei\tregra", "lei\tnorma", "line 3: Rui has another verdict"),
        ("lei\tjuiz", "\tjuiz", "line 4: a row needs a term"),
    ],
)
def test_bad_tables(tmp_path, old, new, message):
    with pytest.raises(EstanteError, match=message):
        results_of(tmp_path, TABLE.replace(old, new))


@pytest.fixture
def study(collection):
    judging.set_up_study(collection, ["Hospitais", "escola"], ["default", "t1"], top=5)
    return collection


def test_a_judge_sees_the_pool_once_in_an_order_of_their_own(study):
    lists = [estante.open_thesaurus(study, method).entry("hospital", 5).links for method in ("default", "t1")]
    ana, rui = (
        [item.related for item in judging.judging_sheet(study, name, "hospital")] for name in ("Ana", "Rui")
    )
    assert sorted(ana) == sorted(rui) == sorted({link.key for links in lists for link in links})
    assert ana != rui


def test_verdicts_order_and_comments_are_there_on_coming_back(study):
    a, b, c = (item.related for item in judging.judging_sheet(study, "João", "hospital")[:3])
    for related in (a, b, c):
        judging.record_verdict(study, "João", "hospital", related, "similar", f"on {related}")
    judging.order_similar(study, "João", "hospital", [c])
    judging.record_verdict(study, " joao", "hospital", a, "not sure")
    with estante.open_collection(study.path) as again:
        sheet = judging.judging_sheet(again, "JOÃO", "hospital")
        assert [(item.verdict, item.rank, item.comment) for item in sheet[:4]] == [
            ("not sure", None, f"on {a}"),
            ("similar", 2, f"on {b}"),
            ("similar", 1, f"on {c}"),
            (None, None, ""),
        ]
        assert [(each.term, each.judged) for each in judging.judging_progress(again, "João")] == [
            ("escola", 0),
            ("hospital", 3),
        ]


def test_the_majority_curates_the_thesaurus_and_outlives_it(study):
    made = [link.key for link in estante.open_thesaurus(study).entry("hospital").links]
    missed = next(
        item.related
        for item in judging.judging_sheet(study, "Ana", "hospital")
        if item.related not in made[:5]
    )
    for judge, related, verdict in [
        ("Ana", made[0], "not similar"),
        ("Ana", made[1], "not similar"),
        ("Rui", made[1], "similar"),
        ("Rui", missed, "similar"),
    ]:
        judging.record_verdict(study, judge, "hospital", related, verdict)
    shutil.rmtree(study.derived(""))
    thesaurus = estante.open_thesaurus(study)
    assert [(link.key, link.rank, link.approved) for link in thesaurus.entry("hospital", 2).links] == [
        (missed, 1, True),
        (made[1], 2, False),
    ]
    assert "hospital" not in [link.key for link in thesaurus.entry(made[0]).links]
    assert thesaurus.uncurated().entry("hospital").links[0].key == made[0]


def test_exports_hold_the_whole_study(study, tmp_path):
    related = judging.judging_sheet(study, "Ana", "escola")[0].related
    judging.record_verdict(study, "Ana", "escola", related, "similar", '=1\t<b>"a"\nb\x07')
    for name in ("study.tsv", "study.xlsx"):
        judging.export_judgements(study, tmp_path / name)
        assert judging.judging_results(tmp_path / name) == judging.judging_results(study)
    judging.export_judgements(study, tmp_path / "study.xml")
    (said,) = etree.parse(tmp_path / "study.xml").xpath("seed[@term_name='escola']/term/judgement")
    assert (dict(said.attrib), said.text) == (
        {"judge": "Ana", "verdict": "similar", "rank": "1"},
        '=1\t<b>"a"\nb ',
    )
    assert "Ana" in judging.judges(study)
    assert judging.results_plot(judging.judging_results(study), "pt").startswith("<svg")


def test_only_an_unjudged_term_can_be_withdrawn(study):
    judging.record_verdict(study, "Ana", "escola", "ensino", "similar")
    judging.withdraw_term(study, "hospital")
    with pytest.raises(EstanteError, match="never discarded"):
        judging.withdraw_term(study, "escola")
    assert [each.term for each in judging.judging_progress(study)] == ["escola"]


def test_mistakes_record_nothing(study):
    for arguments, message in [
        (("", "escola", "ensino", "similar"), "cannot be called"),
        (("term", "escola", "ensino", "similar"), "cannot be called"),
        (("Ana", "juiz", "ensino", "similar"), "not a key term"),
        (("Ana", "escola", "xyzzy", "similar"), "not among the terms"),
        (("Ana", "escola", "ensino", "yes"), "similar, not similar, not sure"),
        (("Ana", "escola", "ensino", "similar", "x" * 5001), "Shorten"),
    ]:
        with pytest.raises(EstanteError, match=message):
            judging.record_verdict(study, *arguments)
    assert judging.judges(study) == []


def test_scores_against_pairs():
    gold = {
        "a": {"b": {"synonym"}},
        "b": {"a": {"synonym"}},
        "c": {"a": {"related"}},
        "d": {"a": {"broader"}},
    }
    neighbours = {"a": ["b"], "b": ["c", "a"], "c": [*"efghijklmn", "a"]}
    assert score_ranking(neighbours, gold, list(gold)) == RankingScore(4, 1.5 / 4, 1 / 4, 2 / 4)
    links = [("a", "b", 1, "synonym"), ("c", "a", 1, "broader"), ("a", "z", 1, "synonym")]
    links += [("b", "c", 1, "related"), ("d", "a", 1, "related"), ("b", "a", 2, "related")]
    assert score_types(links, gold)["all"] == RelationScore(2, 1, 0.5, 0.5)


def review(collection, *arguments):
    with estante.open_thesaurus(collection) as thesaurus:
        judging.review_link(collection, thesaurus, *arguments)


def approvals(collection):
    return {link.key: link.approved for link in estante.describe_term(collection, "escola").links}


def test_reviews_curate_and_leave_the_study_alone(study, tmp_path):
    judging.record_verdict(study, "Ana", "escola", "ensino", "similar")
    before = judging.judging_results(study), judging.judging_progress(study, "Ana")
    review(study, "ANA", "ensino", "escolas", "not similar")
    review(study, "Rui", "escola", "ensino", "not similar")
    review(study, "Rui", "escola", "ensino", None)
    review(study, "Rui", "escola", "hospital", "similar")
    assert ("ensino" in approvals(study), approvals(study)["hospital"]) == (False, True)
    assert (judging.judging_results(study), judging.judging_progress(study, "Ana")) == before
    assert (judging.judges(study), judging.study_methods(study)) == (["Ana"], ["default", "t1"])
    estante.export_table(study, tmp_path / "all.csv", "judgements")
    assert "Rui (thesaurus review)" in (tmp_path / "all.csv").read_text("utf-8")
    assert judging.judging_results(tmp_path / "all.csv") == before[0]
    review(study, "Ana", "escola", "ensino", None)
    assert approvals(study)["ensino"]


def test_withdrawing_a_term_keeps_its_reviews(study):
    review(study, "Ana", "escola", "ensino", "similar")
    judging.withdraw_term(study, "escola")
    assert approvals(study)["ensino"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("Ana (thesaurus review)", "escola", "ensino", "similar"), "cannot be called"),
        (("Ana", "escola", "escolas", "similar"), "same term"),
        (("Ana", "escola", "xyzzy", "similar"), "no term"),
        (("Ana", "escola", "ensino", "not sure"), "similar, not similar"),
    ],
)
def test_a_mistaken_review_is_refused(collection, arguments, message):
    with pytest.raises(EstanteError, match=message):
        review(collection, *arguments)


def comments(collection):
    return {x.related: x.comment for x in judging.judging_sheet(collection, "Ana", "escola") if x.comment}


def test_a_comment_needs_no_verdict_counts_as_none_and_travels(study, tmp_path):
    judging.record_verdict(study, "Rui", "escola", "ensino", "similar")
    before = judging.judging_results(study)
    judging.record_comment(study, "Ana", "escola", "ensino", " depende ")
    review(study, "Ana", "escola", "hospital", "similar")
    before = replace(before, comments=[estante.JudgeComment("escola", "ensino", "Ana", "", "depende")])
    assert (judging.judging_results(study), judging.judges(study)) == (before, ["Rui"])
    assert sum(each.judged for each in judging.judging_progress(study, "Ana")) == 0
    for name in ("study.xml", "study.csv"):
        judging.export_judgements(study, tmp_path / name)
        assert "depende" in (tmp_path / name).read_text("utf-8")
    assert judging.judging_results(tmp_path / "study.csv") == before
    estante.export_collection(study, tmp_path / "export")
    with estante.open_collection() as copy:
        estante.add_documents(copy, tmp_path / "export")
        assert Judgements(copy.database).rows() == Judgements(study.database).rows()
        judging.record_verdict(copy, "ANA", "escola", "ensino", "not sure")
        assert comments(copy) == {"ensino": "depende"}


def test_a_commented_term_stays_in_the_study(study):
    judging.record_comment(study, "Ana", "escola", "ensino", "depende")
    with pytest.raises(EstanteError):
        judging.withdraw_term(study, "escola")
    judging.record_comment(study, "Ana", "escola", "ensino", "")
    judging.withdraw_term(study, "escola")


def test_an_edit_keeps_what_it_did_not_see(study):
    for stored, seen, edited, expected in [
        ("a", "a", "b", "b"),
        ("a", "a", "", ""),
        ("a\r\nb", "a\nb", "c", "c"),
        ("theirs", "a", "mine", "theirs\nmine"),
        ("theirs", "", "mine", "theirs\nmine"),
        ("theirs", "a", "", "theirs"),
        ("theirs", "a", "a", "theirs"),
        ("theirs\nmine", "a", "mine", "theirs\nmine"),
        ("theirs\nmine", "mine", "mine too", "theirs\nmine too"),
        ("half", "", "half typed", "half typed"),
    ]:
        judging.record_comment(study, "Ana", "escola", "ensino", stored)
        judging.record_comment(study, "Ana", "escola", "ensino", edited, seen=seen)
        assert comments(study).get("ensino", "") == expected


@pytest.mark.parametrize("source", ["collection", "export"])
def test_reviews_and_comments_of_format_1_are_in_their_own_tables(source, tmp_path):
    """The code of format 1 wrote the folder; its verdicts are model-written."""
    old = shutil.copytree(Path(__file__).parents[1] / "fixtures/format-1/reviewed", tmp_path / "old")
    with estante.open_collection(old / source if source == "collection" else None) as collection:
        store, manifest = (
            Judgements(collection.database),
            json.loads((old / "export/estante.json").read_bytes()),
        )
        if source == "export":
            assert store.lacking(manifest) == 6
            estante.add_documents(collection, old / source)
        assert store.lacking(manifest) == 0
        assert list(map(astuple, store.reviews())) == [
            ("Model 2", "preço", "custo", "preços", "custo", "similar", "as built"),
            ("Model 2", "time", "equipe", "time", "equipe", "similar", "as built"),
            ("Model", "valor", "preço", "valor", "preços", "not similar", "as built"),
        ]
        assert (judging.judges(collection), judging.study_methods(collection)) == (["Model"], ["t1"])
        assert store.comments("Model", "preço") == {"custo": "quase sinônimo"}
        assert {min(pair) for pair in rejected_pairs(collection) if max(pair) == "valor"} == {
            "preço",
            "preços",
        }
        assert not any("custo" in pair for pair in rejected_pairs(collection))
        estante.export_table(collection, tmp_path / "all.csv", "judgements")
    tables = (
        path.read_text("utf-8").splitlines() for path in (tmp_path / "all.csv", old / "export/judgements.csv")
    )
    assert next(tables) == next(tables)

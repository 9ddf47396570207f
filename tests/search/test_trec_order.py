import random

import pytest

import estante

NAMES = {
    "ndcg_cut_10": "ndcg@10",
    "map": "map",
    "recip_rank": "mrr",
    "P_10": "p@10",
    "recall_100": "recall@100",
}


def test_equal_scores_go_by_falling_id(tmp_path):
    (tmp_path / "run").write_text("q Q0 a 1 1.0 x\nq Q0 b 2 1.0 x\nq Q0 c 3 1.0 x\n", "utf-8")
    (tmp_path / "qrels").write_text("q 0 a 1\n", "utf-8")
    assert estante.evaluate_run(tmp_path / "run", tmp_path / "qrels").measures["map"] == pytest.approx(1 / 3)


def test_a_run_full_of_ties_scores_as_in_trec_eval(tmp_path):
    pytrec_eval, rng = pytest.importorskip("pytrec_eval"), random.Random(0)
    ids = [f"{prefix}{n}" for prefix in ("", "d", "D", "é") for n in range(40)]
    scores = [-1.5, 0.0, 1.0, 2.0, 100.000001, 100.000002]  # the last two are equal in single precision
    run = {f"q{n}": {doc: rng.choice(scores) for doc in rng.sample(ids, 120)} for n in range(20)}
    qrels = {query: {doc: rng.randint(0, 3) for doc in rng.sample(ids, 30)} for query in run}
    lines = (f"{query} 0 {doc} {grade}\n" for query in qrels for doc, grade in qrels[query].items())
    (tmp_path / "qrels").write_text("".join(lines), "utf-8")
    listed = {query: list(scored.items()) for query, scored in run.items()}
    estante.write_run(tmp_path / "run", listed.items())
    expected = pytrec_eval.RelevanceEvaluator(qrels, set(NAMES)).evaluate(run)
    for given in (listed, tmp_path / "run"):
        for query, ours in estante.evaluate_run(given, tmp_path / "qrels").by_query.items():
            assert ours == pytest.approx({NAMES[name]: value for name, value in expected[query].items()})

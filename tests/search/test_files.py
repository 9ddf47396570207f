import pytest

from estante.errors import InputError
from estante.evaluation.ranking import compare_scores, score_rankings
from estante.formats.table_writers import write_table
from estante.search.trec import read_qrels, read_queries, read_run, write_run
from estante.thesaurus.synonym_files import read_synonyms

PAIR = {"carro": ["automóvel"], "automóvel": ["carro"]}


@pytest.fixture
def saved(tmp_path):
    def save(text, encoding="utf-8"):
        (tmp_path / "file").write_bytes(text.encode(encoding))
        return tmp_path / "file"

    return save


@pytest.mark.parametrize(
    "text",
    [
        "carro\tautomóvel",
        "# mine\r\n\r\nCarro ; Automóvel;;\r\n",
        "carro automóvel\n",
        "carro: automóvel\n",
        "carro => automóvel\n",
        '"carro","automóvel"\n',
        "My list\nTermo;Sinônimo;Nota\ncarro;automóvel;comum\n",
        "term,related,relation\ncarro,automóvel,synonym\ncarro,roda,related\n",
        '{"term": "carro", "synonym": "automóvel"}\n',
        "1. [Substantivo] {carro, automóvel} <7>\n2. [Substantivo] {só} \n",
        "UTF-8\ncarro|2\n(subst.)|automóvel|peão (antônimo)\n"
        "-|veículo (generic term)\nautomóvel|1\n(Sinônimo)carro|carro\n",
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252"])
def test_synonym_formats(saved, text, encoding):
    assert read_synonyms(saved(text, encoding)) == PAIR


@pytest.mark.parametrize("rows", [[["carro", "automóvel"]], [["termo", "sinônimo"], ["carro", "automóvel"]]])
def test_synonyms_in_a_spreadsheet(tmp_path, rows):
    write_table(tmp_path / "s.xlsx", rows[0], rows[1:])
    assert read_synonyms(tmp_path / "s.xlsx") == PAIR


@pytest.mark.parametrize(
    "text",
    [
        "1 0 d1 2\n1 0 d2 0\n",
        "query\tdoc\tgrade\n1\td1\t2\n1\td2\t0\n",
        "query doc grade\n1 d1 2\n1 d2 0\n",
        "1\td1\t2\n1\td2\t0\n",
    ],
)
def test_qrels_formats(saved, text):
    assert read_qrels(saved(text)) == {"1": {"d1": 2, "d2": 0}}


def test_queries_keep_their_quotation_marks(saved):
    assert read_queries(saved('id\ttext\n1\t"lei seca\n2\t-voto, "sim"\n')) == {
        "1": '"lei seca',
        "2": '-voto, "sim"',
    }


def test_a_run_has_six_columns_whatever_the_ids(tmp_path):
    write_run(tmp_path / "run", [("q 1", [("z b.txt", 2.0), ("a", 2.0)])])
    assert read_run(tmp_path / "run") == {"q%201": [("z%20b.txt", 2.0), ("a", 2.0)]}


@pytest.mark.parametrize(
    ("read", "text", "said"),
    [
        (read_synonyms, "just one long sentence\n", "holds no synonyms"),
        (read_synonyms, "1. [Verbo] {a, b}\n2. [Verbo] {c, d\n", "line 2: a line of TeP"),
        (read_queries, "id\ttext\n1\ta\n1\tb\n", "line 3: two queries"),
        (read_queries, "id\ttext\n", "no query"),
        (read_qrels, "1 0 d1 yes\n", "line 1: the grade 'yes'"),
        (read_qrels, "1 0 d1 1\n1 0 d1 2\n", "line 2: 'd1' has two grades"),
        (read_qrels, "1 0 d1 0\n", "no document has a grade above 0"),
        (read_run, "1 Q0 d1 1 nan x\n", "line 1: the score"),
        (read_run, "1 d1 1\n", "line 1: the line has 3 columns"),
    ],
)
def test_bad_files(saved, read, text, said):
    with pytest.raises(InputError, match=said):
        read(saved(text))


def test_measures():
    qrels = {"q": {"a": 2, "b": 1, "c": 1, "x": 0}, "missed": {"a": 1}, "hopeless": {"a": 0}}
    score = score_rankings({"q": ["x", "a", "a", "b"], "unjudged": ["a"]}, qrels)
    ndcg = (2 / 1.58496 + 1 / 2) / (2 + 1 / 1.58496 + 1 / 2)
    expected = {"ndcg@10": ndcg, "map": (1 / 2 + 2 / 3) / 3, "mrr": 1 / 2, "p@10": 0.2, "recall@100": 2 / 3}
    assert score.by_query["q"] == pytest.approx(expected, abs=1e-5)
    assert (score.queries, score.unanswered, score.measures["mrr"]) == (2, 1, 0.25)


def test_three_wins_in_three_queries_happen_by_chance_one_time_in_four():
    qrels = {query: {"a": 1} for query in "123"}
    good, bad = (score_rankings(dict.fromkeys(qrels, ranked), qrels) for ranked in (["a"], ["b", "a"]))
    tests = compare_scores(good, bad)
    assert (tests["mrr"].difference, tests["mrr"].p) == (0.5, pytest.approx(0.25, abs=0.02))
    assert tests["p@10"].p == 1

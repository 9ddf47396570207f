import json
from itertools import product

import numpy as np
import pytest

import estante
from estante.api.entities import tag_texts
from estante.entities import harem
from estante.entities.augmentation import Augmentation, Augmenter
from estante.entities.examples import GoldSpan, distributions, example, scheme_of, with_targets
from estante.entities.model_file import FORMAT, load_tagger
from estante.entities.scheme import TagSet
from estante.formats.entities import parse_annotated

DRUGS = ["aspirina", "insulina", "morfina", "penicilina", "dipirona", "codeína"]
FRAMES = ["O doente tomou {} em casa .", "A médica receitou {} ao rapaz .", "Sem {} , a dor volta ."]


def harem_documents(body):
    return parse_annotated(f'<colHAREM><DOC DOCID="d">{body}</DOC></colHAREM>').documents


def marked(each):
    return [
        (" ".join(each.words.forms[span.start : span.end]), span.category, span.type) for span in each.spans
    ]


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    path = tmp_path_factory.mktemp("training") / "drugs.conll"
    sentences = [frame.format(drug).split() for frame, drug in product(FRAMES, DRUGS)]
    lines = [
        "".join(f"{word} {'B-FARMACO' if word in DRUGS else 'O'}\n" for word in words) for words in sentences
    ]
    path.write_text("\n".join(lines), "utf-8")
    return path


@pytest.fixture(scope="module")
def model(corpus):
    trained = estante.train_tagger(corpus, corpus.with_suffix(".tagger"))
    assert (trained.language, trained.words, trained.categories) == ("pt", 126, {"FARMACO": 18})
    return corpus.with_suffix(".tagger")


def test_own_categories_reach_words_not_seen(model):
    ((entity,),) = tag_texts(["O rapaz tomou amoxicilina em casa."], model=model)
    assert (entity.text, entity.category, entity.type, entity.gender) == (
        "amoxicilina",
        "FARMACO",
        None,
        None,
    )


def test_the_command_makes_the_same_file_and_lists_with_it(run, corpus, model, tmp_path):
    run("entities", "train", corpus, "--output", tmp_path / "again")
    assert (tmp_path / "again").read_bytes() == model.read_bytes()
    options = ["--collection", tmp_path / "c", "--kind", "fármaco", "--model", model]
    assert "morfina" in run("entities", "list", "-", *options, stdin="O doente tomou morfina.").stdout


def test_english_trains_from_its_vectors(tmp_path):
    lines = [
        f"The O\ndog O\nate O\nthe O\n{food} B-FOOD\n. O\n" for food in ("bread", "rice", "cheese", "soup")
    ]
    (tmp_path / "food.conll").write_text("\n".join(lines))
    assert estante.train_tagger(tmp_path / "food.conll", tmp_path / "m").language == "en"
    assert [entity.text for entity in tag_texts(["The dog ate the pasta."], model=tmp_path / "m")[0]] == [
        "pasta"
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        pytest.param("", "empty", id="empty"),
        pytest.param("A O\ncasa O\n", "mark no name", id="no-names"),
        pytest.param(
            '{"id": "a", "entities": [{"start": 0, "end": 3, "category": "X"}]}',
            "no text",
            id="offsets-alone",
        ),
        pytest.param("".join(f"a B-C{n}\n" for n in range(101)), "at most 100", id="too-many-categories"),
    ],
)
def test_files_with_nothing_to_learn(run, tmp_path, content, message):
    (tmp_path / "in").write_text(content)
    assert message in run("entities", "train", tmp_path / "in", "--output", tmp_path / "m", status=2).stderr
    assert not (tmp_path / "m").exists()


def rewritten(model, path, header=(), **changed):
    with np.load(model) as file, path.open("wb") as output:
        arrays = dict(file) | changed
        described = json.loads(arrays["header"].tobytes()) | dict(header)
        np.savez(output, **arrays | {"header": np.frombuffer(json.dumps(described).encode(), np.uint8)})


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        pytest.param(lambda model, path: path.write_text("words"), "not a tagger", id="text"),
        pytest.param(
            lambda model, path: path.write_bytes(model.read_bytes()[:9999]), "damaged", id="cut-short"
        ),
        pytest.param(
            lambda model, path: path.write_bytes(
                (data := model.read_bytes())[:99999] + bytes(9) + data[100008:]
            ),
            "damaged",
            id="changed-bytes",
        ),
        pytest.param(
            lambda model, path: rewritten(model, path, {"format": FORMAT + 1}), "newer Estante", id="newer"
        ),
        pytest.param(
            lambda model, path: rewritten(model, path, {"categories": ["A", "B"]}), "damaged", id="misfit"
        ),
        pytest.param(lambda model, path: rewritten(model, path, rows=np.array([{}])), "damaged", id="pickle"),
        pytest.param(lambda model, path: None, "no such file", id="missing"),
    ],
)
def test_a_bad_model_is_refused(model, tmp_path, spoil, message):
    spoil(model, tmp_path / "bad")
    with pytest.raises(estante.EstanteError, match=message):
        load_tagger(tmp_path / "bad")


def test_targets():
    (document,) = harem_documents(
        '<EM CATEG="P" TIPO="I" MORF="F,S">Ana de Sá</EM> e <OMITIDO>xx</OMITIDO> <EM CATEG="L">Rio</EM>s'
    )
    each = example(document, morphology=True)
    assert each.spans[1] == GoldSpan(4, 5, morphology=(None, None))
    assert with_targets(each, scheme_of([each])).targets[:, :4].tolist() == [
        [5, 0, 2, 1], [6, 0, 2, 1], [7, 0, 2, 1], [0, -1, -1, -1], [-1, -1, -1, -1], [4, -1, 0, 0],
    ]  # fmt: skip


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("em 19 de maio de 2006", [("19 de maio de 2006", "TEMPO", "DATA")]),
        ("no século XVI", [("século XVI", "TEMPO", "DATA")]),
        ("ontem", []),
        pytest.param("entre 1880 e 1890", [("entre 1880 e 1890", None, None)], id="left-open"),
    ],
)
def test_second_harem_dates_take_the_boundaries_of_the_first(expression, expected):
    body = f'Foi <EM CATEG="TEMPO" TIPO="TEMPO_CALEND" SUBTIPO="DATA">{expression}</EM>.'
    assert marked(*harem.second_examples(harem_documents(body))) == expected


def test_variations_keep_names_on_names():
    body = 'vi <EM CATEG="P">Ana de Sá</EM> e <EM CATEG="P">Rui</EM> em <EM CATEG="L">Faro</EM>. ' * 20
    original = example(*harem_documents(body))
    text = with_targets(original, scheme_of([original]))
    varied = Augmenter([text], np.random.default_rng(0), Augmentation())(text)
    assert varied.mentions != text.mentions
    assert len(varied.words.forms) == len(varied.words.gaps) == len(varied.targets)
    assert np.count_nonzero(varied.targets[:, 0]) == sum(end - start for start, end, _ in varied.mentions)
    assert {
        (" ".join(varied.words.forms[start:end]).lower(), *varied.targets[start:end, 0].tolist())
        for start, end, _ in varied.mentions
    } == {("ana de sá", 5, 6, 7), ("rui", 8), ("faro", 4)}


def test_the_annotation_outranks_the_teacher():
    scheme = TagSet(("A",), (), False, plain=("A",))
    teacher = np.full((1, scheme.outputs), 0.2)
    taught, untaught = distributions(
        np.array([[4, -1, -1, -1, -1, 0], [0, -1, -1, -1, -1, -1]]), scheme, teacher
    )
    assert taught == pytest.approx([0, 0, 0, 0, 1, *[0.2] * (scheme.outputs - 5)])
    assert untaught.tolist() == [1, *[0] * (scheme.outputs - 1)]


def test_a_tagger_of_an_earlier_format_looks_for_no_sentences(model, tmp_path):
    rewritten(model, tmp_path / "old", {"format": 2, "abbreviations": None})
    assert "ltda" in load_tagger(model).abbreviations
    assert load_tagger(tmp_path / "old").abbreviations is None
    assert tag_texts(["O doente tomou morfina."], model=tmp_path / "old")[0][0].text == "morfina"

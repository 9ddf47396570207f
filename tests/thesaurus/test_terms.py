"""From a parse to terms, their contexts and the cues between them."""

import numpy as np
import pyarrow as pa
import pytest
from arro3.core import RecordBatchReader

from estante.collection import Batch
from estante.collection.table import read_whole
from estante.language.models import Language
from estante.thesaurus.bloom import BloomFilter
from estante.thesaurus.cues import cue_layer
from estante.thesaurus.mentions import mention_layer
from estante.thesaurus.methods.kaji import cooccurrences, segment
from estante.thesaurus.phrases import disambiguate
from estante.thesaurus.spelling import abbreviates, of_one_family, spellings

PROTECTS = (
    "A/o/DET/1/det lei//NOUN/2/nsubj garante/garantir/VERB/2/root a/o/DET/4/det proteção//NOUN/2/obj "
    "de//ADP/7/case os/o/DET/7/det dados/dado/NOUN/4/nmod pessoais/pessoal/ADJ/7/amod"
)


def layer_table(table):
    return read_whole(RecordBatchReader.from_arrow(table))


def analyse(code, *documents):
    """The mentions and cues of one-sentence documents of ``form/lemma/POS/head/dep``."""
    rows, texts = [], []
    for doc, words in enumerate(documents):
        text = ""
        for word in words.split():
            form, lemma, pos, head, dep = word.split("/")
            text += form if not text or form in ",)" or text[-1] == "(" else f" {form}"
            place = {"doc": doc, "sentence": 0, "start": len(text) - len(form), "end": len(text)}
            tags = {"pos": pos, "feats": "PronType=Art" * (pos == "DET"), "dep": dep, "head": int(head)}
            rows.append(place | {"form": form, "lemma": lemma or form} | tags)
        texts.append(text)
    tables = {"tokens": layer_table(pa.Table.from_pylist(rows))}
    for layer in (mention_layer(Language(code)), cue_layer(Language(code))):
        tables[layer.name] = layer.compute(Batch(range(len(texts)), texts, [None] * len(texts), tables))
    return tables["mentions"].to_pylist(), tables["cues"].to_pylist()


def test_nouns_and_the_phrases_around_them_are_candidates():
    mentions, _ = analyse("pt", PROTECTS)
    assert [(each["key"], each["written"], each["head"], each["whole"]) for each in mentions] == [
        ("lei", "lei", 0, 1),
        ("proteção", "proteção", 0, 1),
        ("proteção de dado", "proteção de os dados", 0, 0),
        ("proteção de dado pessoal", "proteção de os dados pessoais", 0, 1),
        ("dado", "dados", 0, 1),
        ("dado pessoal", "dados pessoais", 0, 1),
    ]


@pytest.mark.parametrize(
    ("key", "expected"),
    [
        ("lei", {"subject garantir", "near garantir", "near proteção"}),
        (
            "dado",
            {"adjective pessoal", "modifies de proteção", "near proteção", "near garantir", "near pessoal"},
        ),
        ("proteção de dado pessoal", {"object garantir", "near garantir", "near lei"}),
    ],
)
def test_contexts_lie_outside_the_term(key, expected):
    mentions, _ = analyse("pt", PROTECTS)
    assert next(set(each["contexts"]) for each in mentions if each["key"] == key) == expected


@pytest.mark.parametrize(
    ("words", "key"),
    [
        (
            "a/o/DET/1/det dispensa/dispensa/ADJ/1/root de//ADP/3/case licitação//NOUN/1/obl",
            "dispensa de licitação",
        ),
        ("medida//NOUN/0/root cautelar//VERB/0/xcomp", "medida cautelar"),
        ("juros/juro/NOUN/0/root de//ADP/0/compound mora//NOUN/0/compound", "juro de mora"),
        ("compra//NOUN/0/root e//CCONJ/2/cc venda//NOUN/0/conj", "compra e venda"),
        ("São//PROPN/0/root Paulo//PROPN/0/flat:name", "são paulo"),
        ("Sistema//NOUN/0/root S//PROPN/0/flat:name", "sistema s"),
    ],
)
def test_a_wrong_tag_loses_no_candidate(words, key):
    assert [each["closed"] for each in analyse("pt", words)[0] if each["key"] == key] == [1]


@pytest.mark.parametrize(
    ("code", "words", "closed"),
    [
        pytest.param(
            "pt",
            "por//ADP/1/case parte//NOUN/1/root de//ADP/4/case o//DET/4/det órgão//NOUN/1/nmod",
            ["órgão"],
            id="a-preposition-of-several-words",
        ),
        pytest.param(
            "pt",
            "sociedade//NOUN/0/root de//ADP/2/case economia//NOUN/0/nmod mista//ADJ/2/amod",
            ["sociedade", "sociedade de economia mista", "economia", "economia mista"],
            id="short-of-an-adjective",
        ),
        pytest.param(
            "en",
            "data//NOUN/1/compound protection//NOUN/2/compound officer//NOUN/2/root",
            ["data protection", "data protection officer", "officer"],
            id="a-compound",
        ),
    ],
)
def test_only_whole_phrases_are_closed(code, words, closed):
    assert [each["key"] for each in analyse(code, words)[0] if each["closed"]] == closed


def test_a_written_form_is_tidied():
    mentions, _ = analyse("pt", "elei\xadc\u0327a\u0303o/eleição/NOUN/0/root")
    assert mentions[0]["written"] == "eleição"


def test_a_conjunct_shares_its_partners_verb():
    mentions, _ = analyse(
        "en", "Pay/pay/VERB/0/root taxes/tax/NOUN/0/obj and//CCONJ/3/cc fees/fee/NOUN/1/conj"
    )
    assert {"object pay", "with tax"} <= set(mentions[-1]["contexts"])


@pytest.mark.parametrize("words", ["42//NUM/0/root", "Chove/chover/VERB/0/root", "XIV/xiv/NOUN/0/root"])
def test_text_without_nouns_has_no_mention(words):
    assert analyse("pt", words) == ([], [])


def test_a_setting_ignores_numbers_but_not_words():
    notice = "Lei/lei/NOUN/2/nsubj {}//NUM/0/nummod {}//VERB/2/root"
    mentions, _ = analyse(
        "pt", notice.format(8, "vigorar"), notice.format(9, "vigorar"), notice.format(8, "caducar")
    )
    settings = np.array([each["setting"] for each in mentions], dtype=np.uint64)
    repeats = BloomFilter(1000)
    assert repeats.fresh(settings).tolist() == [True, False, True]
    assert not repeats.fresh(settings).any()


@pytest.mark.parametrize(
    ("code", "words", "expected"),
    [
        pytest.param(
            "pt",
            "tributos/tributo/NOUN/0/root ,//PUNCT/0/punct tais//PRON/4/det como//ADP/4/case "
            "taxas/taxa/NOUN/0/nmod e//CCONJ/6/cc impostos/imposto/NOUN/4/conj",
            [("tributo", "narrower", "taxa"), ("tributo", "narrower", "imposto")],
            id="such-as-with-a-list",
        ),
        pytest.param(
            "en",
            "cars/car/NOUN/0/root and//CCONJ/3/cc other//ADJ/3/amod vehicles/vehicle/NOUN/0/conj",
            [("car", "broader", "vehicle")],
            id="and-other",
        ),
        pytest.param(
            "en",
            "board//NOUN/1/nsubj consists/consist/VERB/1/root of//ADP/3/case members/member/NOUN/1/obl",
            [("board", "part", "member")],
            id="consists-of",
        ),
        pytest.param(
            "en",
            "European//PROPN/1/compound Union//PROPN/1/root (//PUNCT/3/punct "
            "EU//PROPN/1/appos )//PUNCT/3/punct",
            [("european union", "acronym", "eu")],
            id="acronym",
        ),
        pytest.param(
            "en",
            "European//PROPN/1/compound Union//PROPN/1/root (//PUNCT/3/punct "
            "Brussels//PROPN/1/appos )//PUNCT/3/punct",
            [],
            id="a-note-is-no-acronym",
        ),
        pytest.param(
            "en",
            "EU//PROPN/0/root (//PUNCT/3/punct European//PROPN/3/compound "
            "Union//PROPN/0/appos )//PUNCT/3/punct",
            [("european union", "acronym", "eu")],
            id="the-acronym-first",
        ),
    ],
)
def test_cues(code, words, expected):
    _, cues = analyse(code, words)
    assert [(cue["left"], cue["relation"], cue["right"]) for cue in cues] == expected


def test_the_more_frequent_of_two_crossing_phrases_is_preferred():
    # data protection (9), data protection officer (2), protection officer (3)
    first, last, frequency = np.array([[0, 0, 1], [1, 2, 2], [9, 2, 3]])
    assert disambiguate(first, last, frequency).tolist() == [True, True, False]


def test_kajis_terms_share_no_word():
    # data, data protection, data protection officer, protection, protection officer, officer
    first, last, frequency = np.array([[0, 0, 0, 1, 1, 2], [0, 1, 2, 1, 2, 2], [20, 9, 2, 12, 3, 4]])
    assert segment(first, last, frequency).tolist() == [False, True, False, False, False, True]


@pytest.mark.parametrize(("global_counts", "pair"), [(False, (0, 2)), (True, (1, 2))])
def test_t1_chooses_phrases_by_the_document_or_by_the_collection(global_counts, pair):
    class Corpus:
        """Terms 0 and 1 overlap, with 2 in their window; 0 comes again, and 1 is commoner overall."""

        frequency = np.array([2, 50, 5])

        def __len__(self):
            return 3

        def mentions(self, *columns):
            yield (
                np.array([0, 1, 2, 0]),
                layer_table(pa.table({"doc": [1] * 4, "first": [0, 1, 30, 60], "last": [1, 2, 30, 61]})),
            )

    counts = cooccurrences(Corpus(), global_counts=global_counts)
    assert (counts[pair], counts.sum()) == (1, 2)


@pytest.mark.parametrize(
    ("text", "code", "reading"),
    [
        ("ELEIÇÕES", "pt", "eleicao"),
        ("direitos dos animais", "pt", "direito de animal"),
        ("Supervisory Authorities", "en", "supervisory authority"),
        ("children", "en", "child"),
    ],
)
def test_spellings_reach_the_singular(text, code, reading):
    assert reading in spellings(text, code)


@pytest.mark.parametrize(
    ("acronym", "phrase", "expected"),
    [
        ("SUS", "Sistema Único de Saúde", True),
        ("Contran", "Conselho Nacional de Trânsito", True),
        ("PMEs", "pequena média empresa", True),
        ("EPP", "empresa de pequeno", False),
        ("ICMS", "Intermunicipal e de Comunicação", False),
        ("SS", "Sistema Único de Saúde", False),
        ("Brasil", "Banco Central", False),
    ],
)
def test_acronyms(acronym, phrase, expected):
    assert abbreviates(acronym, phrase, "pt") is expected


@pytest.mark.parametrize(
    ("word", "other", "expected"),
    [
        ("candidato", "candidatura", True),
        ("employer", "employee", True),
        ("forca", "força", True),
        ("organisation", "organization", False),
        ("dano", "prejuízo", False),
    ],
)
def test_words_of_one_family_are_no_synonyms(word, other, expected):
    assert of_one_family(word, other, "pt") is expected


@pytest.mark.parametrize(
    ("code", "words", "piece"),
    [
        (
            "pt",
            "omissão//NOUN/0/root em//ADP/2/case dever//NOUN/0/nmod de//SCONJ/4/mark prestar//VERB/2/acl",
            "omissão em dever",
        ),
        (
            "pt",
            "contrato//NOUN/0/root por//ADP/2/case prazo//NOUN/0/nmod determinado//ADJ/2/amod",
            "contrato por prazo",
        ),
        (
            "en",
            "sale//NOUN/0/root of//ADP/5/case genetic//ADJ/5/amod ,//PUNCT/2/punct old//ADJ/5/amod "
            "data//NOUN/0/nmod",
            "sale of genetic",
        ),
        (
            "en",
            "wording//NOUN/0/root of//ADP/2/case Article//PROPN/0/nmod 5//NUM/2/nummod",
            "wording of article",
        ),
    ],
)
def test_a_phrase_that_is_cut_short_is_not_closed(code, words, piece):
    mentions, _ = analyse(code, words)
    assert [each["closed"] for each in mentions if each["key"] == piece] == [0]

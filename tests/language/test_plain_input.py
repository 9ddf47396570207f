"""What the tagger and the parser take: frames with gaps, and words with invisible characters."""

import pyarrow as pa
import pytest

import estante

TEXTS = {"pt": "Conceição Araújo vive em Luanda.", "en": "Barack Obama lives in Chicago."}
ROWS = [{"id": "a", "body": None}, {"id": "b", "body": TEXTS["pt"]}]


def words(language, texts, **options):
    table = estante.parse_texts(estante.Language(language), texts, **options)
    return table.select(["doc", "form", "lemma", "pos", "head"]).to_pylist()


@pytest.mark.parametrize("library", [None, "pandas", "polars"])
def test_frames_and_columns_are_texts_and_a_missing_value_is_empty(library):
    frame = pytest.importorskip(library).DataFrame(ROWS) if library else ROWS
    column = frame["body"] if library else pa.array([None, TEXTS["pt"]])
    plain = ["", TEXTS["pt"]]
    names = estante.tag_texts(plain)
    assert [len(found) for found in names] == [0, 2]
    assert estante.tag_texts(frame, text_column="body") == estante.tag_texts(column) == names
    assert words("pt", frame, text_column="body") == words("pt", column) == words("pt", plain)


@pytest.mark.parametrize("language", TEXTS)
@pytest.mark.parametrize(
    "mark", ["\xad", "\xad\n", "\u200b", "\u200c", "\u200d", "\u200e", "\u2060", "\ufeff"]
)
def test_an_invisible_character_does_not_split_a_word(language, mark):
    clean = TEXTS[language]
    marked = clean[:3] + mark + clean[3:-4] + mark + clean[-4:]
    expected, found = estante.tag_texts([clean, marked], language=language)
    assert len(expected) == 2
    assert [(marked[it.start : it.end].replace(mark, ""), it.category) for it in found] == [
        (it.text, it.category) for it in expected
    ]
    if "\n" not in mark:  # the parser ends a passage at a short line
        assert words(language, [marked]) == words(language, [clean])


def test_the_parser_joins_a_word_that_a_soft_hyphen_broke_at_a_wrapped_line():
    text = "A vacina contra a gripe chegou ontem ao hos\xad\npital da cidade, segundo a médica de serviço."
    assert words("pt", [text]) == words("pt", [text.replace("\xad\n", "")])

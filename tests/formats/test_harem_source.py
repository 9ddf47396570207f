import pytest

from estante.formats.sources import read_documents

SGML = "<DOC>\n<DOCID>a-1</DOCID>\n<TEXTO>Fui a <LOCAL>Évora</LOCAL> no verão.</TEXTO>\n</DOC>"
XML = '<c><DOC DOCID="a-1">Fui a <EM CATEG="LOCAL">Évora</EM> no verão.</DOC></c>'


@pytest.mark.parametrize(("name", "markup"), [("cd.txt", SGML), ("cd.sgml", SGML), ("cd.xml", XML)])
def test_a_harem_collection_gives_its_texts(tmp_path, name, markup):
    (tmp_path / name).write_text(markup, "latin-1")
    documents = read_documents([tmp_path / name], skipped=[])
    assert [(each.id, each.text) for each in documents] == [("a-1", "Fui a Évora no verão.")]

"""Each document's most telling terms."""

import csv
import json

import pytest
from click.testing import CliRunner

import estante
from estante import Document, EstanteError
from estante.cli.commands import cli

TEXT = "O SUS cresce. O Sistema Único de Saúde compra vacinas, e o SUS dá a vacina no ano que vem."


def counts(collection, document_id):
    found = next(each for each in estante.document_terms(collection) if each.id == document_id)
    return {term.label: term.count for term in found.terms}


def test_synonyms_count_as_one_and_edits_hold(collection):
    estante.add_documents(collection, [Document("new", TEXT), Document("blank", "")])
    found, thesaurus = counts(collection, "new"), estante.open_thesaurus(collection)
    assert list(found.values())[:2] == [3, 2]
    assert [thesaurus.term(label).key for label in found][1] == "vacina"
    assert not {"saúde", "sistema"} & set(found)
    assert counts(collection, "blank") == {}
    with estante.edit_thesaurus(collection) as editor:
        editor.rename("vacina", "imunizante")
        editor.delete("ano")
    edited = counts(collection, "new")
    assert (edited["imunizante"], len(edited)) == (2, len(found) - 1)


def test_the_command_writes_a_row_for_each_document(collection, built, tmp_path):
    arguments = ["thesaurus", "index", "--collection", built, "--top", 3, "-o", tmp_path / "t.csv", "--json"]
    printed = json.loads(CliRunner().invoke(cli, list(map(str, arguments))).stdout)["documents"]
    rows = list(csv.DictReader((tmp_path / "t.csv").read_text("utf-8-sig").splitlines()))
    assert [row["id"] for row in rows] == [document.id for document in collection.documents]
    assert [row["terms"].split("; ") for row in rows] == [
        [x["label"] for x in row["terms"]] for row in printed
    ]
    assert max(len(row["terms"]) for row in printed) == 3


def test_no_terms_at_all_is_refused(collection):
    with pytest.raises(EstanteError, match="at least 1"):
        estante.document_terms(collection, 0)

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from rdflib import SKOS, Graph, Literal, URIRef

import estante
from estante import EstanteError
from estante.api.synonyms import rejected_pairs
from estante.api.thesaurus import stored_thesaurus
from estante.formats.filesystem import delete
from estante.thesaurus import fields
from estante.thesaurus.curation import Curation
from estante.thesaurus.editing.editor import ThesaurusEditor
from estante.thesaurus.keeping import stored_file
from estante.thesaurus.model import INVERSE, RELATIONS


def edit(collection, action, *arguments, **options):
    with estante.edit_thesaurus(collection) as editor:
        getattr(editor, action)(*arguments, **options)
    return editor.revision


def edit_everything(collection):
    with estante.edit_thesaurus(collection) as editor:
        editor.add("sala de aula")
        editor.add("zepelim")
        editor.delete("teatro")
        editor.rename("hospitais", "Hospital geral")
        editor.merge("universidade", "escola")
        editor.describe("escola", note="Só a pública.", definition="Onde se <estuda>.", field="Ensino")
        editor.link("sala de aula", "escola", "part")
        editor.link("zepelim", "vacina", "broader")
        editor.unlink("hospital", "médico")


def check_everything(thesaurus):
    school = thesaurus.entry("universidades")
    assert (school.term.label, school.alternatives, school.term.field) == (
        "escola",
        ("universidade",),
        "Ensino",
    )
    assert (school.note, school.definition) == ("Só a pública.", "Onde se <estuda>.")
    assert (school.links[0].label, school.links[0].relation) == ("sala de aula", "part")
    assert ("teatro" in thesaurus, thesaurus.term("hospital").label) == (False, "Hospital geral")
    assert [link.label for link in thesaurus.dropped("médico")] == ["Hospital geral"]
    named = {link.label for entry in thesaurus.entries() for link in entry.links}
    assert named <= {term.label for term in thesaurus.terms()}
    assert len(thesaurus) == len(thesaurus.terms()) == len(list(thesaurus.entries()))
    assert thesaurus.field_sizes() == {name: len(terms) for name, terms in thesaurus.fields().items()}


def test_edits_survive_a_rebuild_and_travel_in_an_export(collection, tmp_path):
    edit_everything(collection)
    check_everything(before := stored_thesaurus(collection))
    assert before.term("sala de aula").frequency == 0
    uri = before.identifiers()[before.term("sala de aula").key]
    estante.export_collection(collection, tmp_path / "export")
    delete(collection.derived(""))
    check_everything(after := estante.open_thesaurus(collection))
    assert after.term("salas de aula").frequency > 0
    assert after.identifiers()[after.term("sala de aula").key] == uri
    assert "teatro" in after.uncurated()
    with estante.open_collection() as copy:
        for _ in range(2):
            estante.add_documents(copy, tmp_path / "export")
        assert estante.thesaurus_history(copy) == estante.thesaurus_history(collection)


def test_exports_state_the_edits(collection, tmp_path):
    edit_everything(collection)
    for kind in ("skos", "solr", "csv", "xml", "word2vec"):
        estante.export_thesaurus(stored_thesaurus(collection), tmp_path / kind, kind)
    graph, school = Graph().parse(tmp_path / "skos", format="turtle"), URIRef("urn:estante:term:escola")
    assert graph.value(school, SKOS.scopeNote) == Literal("Só a pública.", lang="pt")
    assert (school, SKOS.altLabel, Literal("universidade", lang="pt")) in graph
    assert graph.value(graph.value(None, SKOS.member, school), SKOS.prefLabel) == Literal("Ensino", lang="pt")
    assert graph.value(URIRef("urn:estante:term:zepelim"), SKOS.broader) == URIRef("urn:estante:term:vacina")
    assert "escola, universidade" in (tmp_path / "solr").read_text("utf-8").splitlines()
    assert ",synonym,escola,universidade" in (tmp_path / "csv").read_text("utf-8")
    assert "<definition>Onde se &lt;estuda&gt;.</definition>" in (tmp_path / "xml").read_text("utf-8")
    assert ("hospital", "médico") in rejected_pairs(collection)


def test_any_revision_can_be_undone_and_redone(collection):
    built = list(stored_thesaurus(collection).entries(3))
    first = edit(collection, "rename", "escola", "colégio estadual")
    assert edit(collection, "merge", "teatro", "escola").edits[0].other_label == "colégio estadual"
    estante.undo_revision(collection, first.id)
    assert stored_thesaurus(collection).term("teatro").label == "escola"
    estante.undo_revision(collection)
    assert list(stored_thesaurus(collection).entries(3)) == built
    with pytest.raises(EstanteError, match="no such change"):
        estante.undo_revision(collection)
    assert estante.undo_revision(collection, redo=True) == first
    assert stored_thesaurus(collection).term("escola").label == "colégio estadual"


def test_the_preferred_label(collection):
    edit(collection, "prefer", "SUS", "Sistema Único de Saúde")
    assert stored_thesaurus(collection).entry("SUS").alternatives == ("SUS",)
    edit(collection, "prefer", "SUS", "SUS")
    entry = stored_thesaurus(collection).entry("sistema unico de saude")
    assert (entry.term.label, entry.alternatives) == ("SUS", ("Sistema Único de Saúde",))
    assert stored_thesaurus(collection).synonyms("SUS")[0].label == "Sistema Único de Saúde"


def test_what_changes_nothing_is_no_revision(collection):
    for action in [("add", "Hospitais"), ("rename", "escola", "escola"), ("restore", "escola")]:
        assert edit(collection, *action) is None
    assert [bool(edit(collection, "merge", "universidade", "escola")) for _ in range(2)] == [True, False]


@pytest.mark.parametrize(
    ("action", "message"),
    [
        (("rename", "escola", "Hospitais"), "already names another term, 'hospital'"),
        (("add", " ?! "), "cannot be a label"),
        (("merge", "escola", "escolas"), "into itself"),
        (("link", "escola", "escolas"), "same term"),
        (("link", "escola", "hospital", "kind"), "related, synonym"),
        (("link", "vacina", "escola", "broader"), "already under"),
        (("delete", "hospitl"), "nearest spellings"),
    ],
)
def test_a_mistake_stores_nothing(collection, action, message):
    with pytest.raises(EstanteError, match=message), estante.edit_thesaurus(collection) as editor:
        editor.link("escola", "hospital", "broader")
        editor.link("hospital", "vacina", "broader")
        getattr(editor, action[0])(*action[1:])
    assert estante.thesaurus_history(collection) == []


def test_removing_a_document_erases_the_definition_taken_from_it(collection):
    passage = "Considera-se escola o lugar onde se guarda o segredo."
    estante.add_documents(collection, [estante.Document("lei", f"Art. 1. {passage}")])
    edit(collection, "describe", "escola", definition=passage, note="minha")
    estante.remove_documents(collection, ["lei"])
    assert [x.value for each in estante.thesaurus_history(collection) for x in each.edits] == ["minha"]


NAMES = st.sampled_from(["escola", "hospital", "vacina", "teatro", "zepelim", "dirigível"])
ACTIONS = st.one_of(
    st.tuples(st.sampled_from(["add", "delete", "restore"]), NAMES),
    st.tuples(st.sampled_from(["rename", "prefer", "merge", "unlink"]), NAMES, NAMES),
    st.tuples(st.just("link"), NAMES, NAMES, st.sampled_from(RELATIONS)),
)


@settings(max_examples=60, deadline=None, derandomize=True, suppress_health_check=list(HealthCheck))
@given(st.lists(ACTIONS, max_size=12), st.sets(st.integers(0, 11), max_size=3))
def test_any_edits_with_any_undone_leave_distinct_labels_and_mutual_links(collection, actions, undone):
    file = stored_file(collection, "default")
    editor = ThesaurusEditor(Curation(file))
    for name, *arguments in actions:
        try:
            getattr(editor, name)(*arguments)
        except EstanteError:
            continue
    curation = Curation(file, [each for at, each in enumerate(editor.edits) if at not in undone])
    listed = curation.listed()
    assert len({term.label for term in listed.values()}) == len(listed)
    for number in curation.terms.touched & listed.keys():
        assert curation.number(listed[number].label) == number
        for other, link in curation.links(number).items():
            assert other in listed and other != number
            if link.approved:
                assert curation.links(other)[number].relation == INVERSE.get(link.relation, link.relation)


def test_a_branch_as_categories(collection):
    with estante.edit_thesaurus(collection) as editor:
        for label in ("serviço comunitário", "creche municipal", "liceu"):
            editor.add(label)
        editor.describe("teatro", alternatives=["palco italiano"], definition="Onde há peças.")
        for below in ("liceu", "teatro"):
            editor.link(below, "serviço comunitário", "broader")
        for below in ("creche municipal", "universidade"):
            editor.link(below, "liceu", "broader")
    thesaurus = stored_thesaurus(collection)
    scheme = {each.path: each for each in estante.thesaurus_categories(thesaurus, "serviço comunitário")}
    assert set(scheme) == {"liceu", "liceu > creche municipal", "liceu > universidade", "teatro"}
    assert (scheme["teatro"].words[0], scheme["teatro"].definition) == ("palco italiano", "Onde há peças.")
    flat = estante.thesaurus_categories(thesaurus, "liceu", "teatro", depth=1)
    assert set(flat[0].words) == {"creche municipal", "universidade"}
    with pytest.raises(EstanteError, match="fewer than two"):
        estante.thesaurus_categories(thesaurus, "creche municipal")


def test_the_commands(run, collection, tmp_path):
    def thesaurus(*arguments, status=0):
        done = run("thesaurus", *arguments, "--collection", collection.path, status=status)
        return done.stdout + done.stderr

    assert "Renamed “escola” to “Escola”" in thesaurus(
        "edit", "escolas", "--rename", "Escola", "--note", "nota"
    )
    assert "broader than" in thesaurus("link", "universidade", "escola", "--as", "broader")
    assert "Note: nota" in thesaurus("show", "escola")
    assert "Say what to change" in thesaurus("edit", "escola", status=2)
    thesaurus("terms", "--output", tmp_path / "terms.csv")
    assert (
        len((tmp_path / "terms.csv").read_text("utf-8").splitlines()) == len(stored_thesaurus(collection)) + 1
    )
    assert "Escola > " not in thesaurus("categories", "escola", "hospital", "--depth", 1)
    thesaurus("workbook", "--output", tmp_path / "t.xlsx")
    assert "may hold edits" in thesaurus("workbook", "--output", tmp_path / "t.xlsx", status=2)
    assert "0 changes" in thesaurus("workbook", "--edits", tmp_path / "t.xlsx")
    assert "broader than" in thesaurus("undo")
    assert "undone" in thesaurus("history")


def test_the_command_adds_a_label_to_the_others(run, collection):
    for labels, expected in [(["liceu"], ("liceu",)), (["ginásio"], ("liceu", "ginásio")), ([""], ())]:
        run("thesaurus", "edit", "escola", "--collection", collection.path, "--alternative", *labels)
        with stored_thesaurus(collection) as thesaurus:
            assert thesaurus.entry("escola").alternatives == expected


def test_a_fields_name_follows_its_terms_and_has_one_spelling(collection, thesaurus):
    name, size = next(iter(thesaurus.field_sizes().items()))
    first, second, third = name.split(", ")
    outside = [term.label for term in thesaurus.terms() if term.field != name]
    with estante.edit_thesaurus(collection) as editor:
        editor.delete(first)
        editor.rename(second, "zepelim")
        editor.describe(outside[0], field=name.upper())
        editor.describe(outside[1], field="Órgãos")
        editor.describe(outside[2], field="orgaos")
    with stored_thesaurus(collection) as edited:
        sizes = edited.field_sizes()
        assert sizes == {field: len(terms) for field, terms in edited.fields().items()}
    assert (sizes[f"zepelim, {third}"], sizes["Órgãos"]) == (size, 2)
    with estante.edit_thesaurus(collection) as editor:
        editor.rename_field("Órgãos", "ÓRGÃOS")
    with stored_thesaurus(collection) as edited:
        assert edited.field_sizes()["ÓRGÃOS"] == 2


def test_a_moved_term_stays_with_a_field_that_a_rebuild_renames(collection, thesaurus, monkeypatch):
    name = next(iter(thesaurus.field_sizes()))
    moved = next(term.label for term in thesaurus.terms() if term.field != name)
    with estante.edit_thesaurus(collection) as editor:
        editor.describe(moved, field=name)
        editor.add("zepelim")
    monkeypatch.setattr(fields, "PARAMETERS", fields.FieldParameters(naming_terms=2))
    with estante.open_thesaurus(collection) as rebuilt:
        assert name != rebuilt.term(moved).field == rebuilt.term(name.split(", ")[0]).field

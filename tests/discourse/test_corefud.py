"""Udapi, which the CorefUD scorer is built on, reads back what was written."""

import io
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from udapi.core.document import Document

import estante
from estante.discourse import mentions as m
from estante.discourse.writers.corefud import write_corefud

PORTUGUESE = (
    "A ministra visitou uma escola. O telhado caiu. Estava cansada.\n\n"
    "Ela gostou da escola, e quer reformá-la. Dar-lhe-á  obras à noite."
)
ENGLISH = "Mary's brother bought a car. He doesn't like it. His well-known friends sold the car."


@pytest.fixture(scope="module")
def analyses(analyse):
    return [*analyse([PORTUGUESE], "pt", rules="full").values(), *analyse([ENGLISH], "en").values()]


def read_back(*analyses):
    write_corefud(analyses, stream := io.StringIO())
    document = Document()
    document.from_conllu_string(stream.getvalue())
    return document


def chains_of(document):
    """Each entity's mentions as (first, last, head, kind), in rows of words. An empty node is its verb."""
    rows = {}
    for row, word in enumerate(document.nodes):
        rows[word] = row
    for empty in (node for tree in document.trees for node in tree.empty_nodes):
        rows[empty] = rows[empty.root.descendants[int(empty.ord)]]
    return sorted(
        sorted((rows[it.words[0]], rows[it.words[-1]], rows[it.head], it.other["kind"]) for it in mentions)
        for entity in document.coref_entities
        if len(mentions := entity.mentions) > 1
    )


def expected(*analyses):
    chains, base = [], 0
    for analysis in analyses:
        found = analysis.structure
        for chain in analysis.chained():
            ends = ([base + rows[it] for rows in (found.first, found.last, found.head)] for it in chain)
            chains.append(
                sorted((*rows, analysis.span(it).kind) for it, rows in zip(chain, ends, strict=True))
            )
        base += len(analysis.tokens)
    return sorted(chains)


def test_several_documents_keep_their_chains_heads_and_kinds(analyses):
    document = read_back(*analyses, analyses[0])
    assert chains_of(document) == expected(*analyses, analyses[0])
    assert len(chains_of(document)) >= 6
    assert sum(bool(tree.newdoc) for tree in document.trees) == 3
    assert len({tree.sent_id for tree in document.trees}) == len(list(document.trees))


def test_contractions_are_multiword_tokens_and_the_text_is_kept(analyses):
    trees = list(read_back(*analyses).trees)
    tokens = {it.form: [word.form for word in it.words] for tree in trees for it in tree.multiword_tokens}
    assert tokens == {
        "da": ["de", "a"],
        "reformá-la": ["reformar", "a"],
        "Dar-lhe-á": ["Dará", "lhe"],
        "à": ["a", "a"],
        "Mary's": ["Mary", "'s"],
        "doesn't": ["does", "n't"],
    }
    assert [tree.text for tree in trees] == [tree.compute_text() for tree in trees]
    assert " ".join(tree.text for tree in trees).split() == f"{PORTUGUESE} {ENGLISH}".split()
    assert [tree.text[:3] for tree in trees if tree.newpar and not tree.newdoc] == ["Ela"]


def test_a_dropped_subject_is_an_empty_node_of_its_predicate(analyses):
    (empty,) = next(
        tree for tree in read_back(analyses[0]).trees if tree.text == "Estava cansada."
    ).empty_nodes
    (dependency,), (mention,) = empty.deps, empty.coref_mentions
    assert (empty.ord, dependency["deprel"], dependency["parent"].form) == (0.1, "nsubj", "cansada")
    assert mention.entity.mentions[0].head.form == "ministra"


def test_a_bridge_joins_two_entities(analyses):
    (mention,) = (it for it in read_back(analyses[0]).coref_mentions if it.bridging)
    (link,) = mention.bridging
    relation, target = link.relation, link.target
    assert (mention.head.form, relation, target.mentions[0].head.form) == ("telhado", "part", "escola")


def with_mentions(analysis, spans, chains):
    """The analysis with other mentions, each (first, last, head), and chains."""
    first, last, head = map(list, zip(*spans, strict=True))
    same = {"kind": m.DEFINITE, "form": m.FORMS.index("nominal"), "antecedent": -1, "confidence": 87}
    columns = {name: [value] * len(spans) for name, value in (same | {"start": 0, "end": 1}).items()}
    found = replace(analysis.structure, first=first, last=last, head=head, chain=chains, **columns)
    return replace(analysis, structure=found)


@settings(max_examples=60, deadline=None, derandomize=True)
@given(
    st.lists(
        st.lists(st.integers(0, 5), min_size=3, max_size=3).map(sorted),
        min_size=1,
        max_size=8,
        unique_by=lambda it: (it[0], it[2]),
    )
)
def test_mentions_may_nest_and_cross(analyses, drawn):
    """Each entity has one drawn mention in the first sentence, and one word of a later one."""
    spans = [(first, last, head) for first, head, last in drawn]
    later = [(6 + place,) * 3 for place in range(len(spans))]
    analysis = with_mentions(analyses[0], spans + later, [*range(len(spans))] * 2)
    document = read_back(analysis)
    assert chains_of(document) == expected(analysis)
    assert {it.other["confidence"] for it in document.coref_mentions} == {"0.87"}


@pytest.mark.parametrize(
    ("spans", "written"),
    [
        pytest.param([(0, 4, 1), (0, 2, 2)], [(0, 2, 2), (0, 4, 1)], id="nested"),
        pytest.param([(0, 2, 1), (2, 4, 4)], [(0, 2, 1), (4, 4, 4)], id="crossing"),
        pytest.param([(0, 2, 1), (0, 2, 2)], [(0, 2, 1), (2, 2, 2)], id="same-words"),
        pytest.param([(0, 1, 1), (3, 7, 4)], [(0, 1, 1), (3, 5, 4)], id="past-its-sentence"),
    ],
)
def test_mentions_of_one_entity(analyses, spans, written):
    (chain,) = chains_of(read_back(with_mentions(analyses[0], spans, [0, 0])))
    assert [mention[:3] for mention in chain] == written


def test_the_command_writes_it_by_the_extension_and_estante_reads_it(run, tmp_path):
    (source := tmp_path / "a.csv").write_text(f'id,text\num dois,"{ENGLISH}"\nvazio, \n', "utf-8")
    run("discourse", source, "--language", "en", "--output", output := tmp_path / "a.conllu")
    assert Document(str(output)).coref_entities
    with estante.open_collection() as collection:
        estante.add_documents(collection, output)
        assert [document.text.strip() for document in collection.documents] == [ENGLISH]

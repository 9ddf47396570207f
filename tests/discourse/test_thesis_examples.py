"""The examples of Bossois (2010), read from the thesis where it lies beside the data."""

import re

import pytest

#: The links that only the rules find.
MISSED_BY_THE_RANKER = {
    "3.7": {("pessoa", "multidão", "coreference")},
    "3.22": {("se", "guerreiro", "coreference")},
}


@pytest.fixture(scope="module")
def thesis(data):
    path = data.parent / "papers" / "bossois-2010-categorisation.txt"
    if not path.is_file():
        pytest.skip("needs the text of the thesis")
    return path.read_text("utf-8")


def head_links(analysis):
    """Links as (anaphor's term, antecedent's term, relation). A predicate is no anaphor in the thesis."""
    found = analysis.structure
    linked = [mention for mention, relation in enumerate(found.relation) if relation >= 0]
    return {
        (found.term[mention], found.term[found.antecedent[mention]], link.relation)
        for mention, link in zip(linked, analysis.links(), strict=True)
        if link.antecedent and link.anaphor.kind != "predicate"
    }


@pytest.fixture(scope="module")
def worked_example(thesis):
    return re.search("^“(.*)”$", thesis.rpartition("5.3 Exemplo de execução")[2], re.MULTILINE)[1]


@pytest.mark.parametrize("rules", ["thesis", "full"])
def test_section_5_3_from_the_printed_analysis(thesis, tmp_path, read, rules):
    printed = thesis[thesis.index("\n<s>\n") : thesis.rindex("\n</s>\n") + 6].splitlines()
    path = tmp_path / "example.cg"
    path.write_text("\n".join(line for line in printed if "[" in line or line in ("<s>", "</s>")), "utf-8")
    analysis = read(path, rules)
    assert head_links(analysis) == {("lhe", "Quaresma", "coreference"), ("refeição", "refeição", "member-of")}
    if rules == "thesis":
        types = {node.id: node.type for node in analysis.tree()}
        assert (types["SC1"], types["SC2"]) == ("topic-change", "topic-maintenance")


@pytest.mark.parametrize("rules", ["thesis", "full"])
def test_the_links_of_section_5_3_from_raw_text(worked_example, analyse, rules):
    assert head_links(analyse([worked_example], "pt", rules=rules)[worked_example]) >= {
        ("lhe", "Quaresma", "coreference"),
        ("refeição", "refeição", "member-of"),
        ("ela", "casa", "coreference"),
    }


def test_figure_5_6(worked_example, analyse):
    analysis = analyse([worked_example], "pt", rules="thesis")[worked_example]
    nodes = {node.id: node for node in analysis.tree()}
    assert nodes["SC1"].type == nodes["SC3"].type == "topic-change"
    assert [entity.term for entity in analysis.salient(3)] == ["Quaresma", "casa", "refeição"]
    holding = [
        sum(term in node.explicit + node.implicit for node in nodes.values())
        for term in ("Quaresma", "casa", "refeição")
    ]
    assert holding == [len(nodes) - 1, 3, 2]


def example(thesis, numbers):
    """The sentences of numbered examples. One without a letter runs on to its closing quotation mark."""
    lines = []
    for number in numbers.split():
        start = re.search(rf"^.*\({re.escape(number)}\)\s*$", thesis, re.MULTILINE).start()
        if number[-1].isalpha():
            lines.append(thesis[start:].partition("\n")[0])
        else:
            lines += re.match(r"[^\n]*\n.*?”", thesis[start:], re.DOTALL)[0].splitlines()
    return " ".join(re.sub(r"\(3\.\d+[a-d]?\)|[“”*θ]", " ", " ".join(lines)).split())


@pytest.mark.parametrize(
    ("numbers", "expected"),
    [
        ("3.1", "ele José coreference"),
        ("3.2", "doce bolo coreference"),
        ("3.3", "∅ enfeite coreference"),
        ("3.4", "recheio bolo part-of"),
        ("3.6a 3.6b", "ele Pedro coreference"),
        ("3.6a 3.6c", "∅ Pedro coreference"),
        ("3.6a 3.6d", "chato Pedro coreference"),
        ("3.7", "pessoa multidão coreference"),
        ("3.8", "presente presente member-of"),
        ("3.9", "pessoa multidão member-of"),
        ("3.10", "pavio vela part-of"),
        ("3.11", "brigadeiro cesta part-of"),
        ("3.12", "motorista limusine subcategorised-by"),
        ("3.13a 3.13b 3.13c", "empada cesta part-of, croquete cesta part-of"),
        ("3.13a 3.13b 3.13d", "empada cesta part-of, ela empada coreference"),
        (
            "3.22",
            "se guerreiro coreference, ele guerreiro coreference, "
            "virgem Iracema coreference, estrangeiro guerreiro coreference",
        ),
    ],
)
def test_the_examples_of_chapter_3(thesis, analyse, numbers, expected):
    text, links = example(thesis, numbers), {tuple(link.split()) for link in expected.split(",")}
    assert head_links(analyse([text], "pt", rules="full")[text]) == links
    assert head_links(analyse([text], "pt")[text]) == links - MISSED_BY_THE_RANKER.get(numbers, set())

import json
from xml.etree import ElementTree

import pytest
from scorch.conll import parse_file

import estante
from estante.api.discourse import analyse_discourse, discourse_of, stored_discourse, tree_svg
from estante.discourse.writers import WRITERS, svg

SVG = "{http://www.w3.org/2000/svg}"


@pytest.fixture
def discourse(run, write_conllu):
    """The command's output for the story, under the thesis's rules."""
    return lambda *options: run("discourse", write_conllu(), "--rules", "thesis", *options).stdout


def test_text(discourse):
    lines = [" ".join(line.split()) for line in discourse().splitlines()]
    assert lines[2].startswith("Tobias ")
    assert "A rede maior → As redes member-of" in lines
    assert lines[-1] == "Without an antecedent (accommodation): 2"


def test_json(discourse, story):
    record = json.loads(discourse("--format", "json"))
    assert record == json.loads(discourse("--json"))
    alone, first = record["links"][:2]
    assert (alone["anaphor"]["text"], alone["antecedent"], alone["relation"]) == (
        "As redes",
        None,
        "accommodation",
    )
    assert first["antecedent"] == {"start": 0, "end": 6, "text": "Tobias"}
    assert story.text[first["anaphor"]["start"] : first["anaphor"]["end"]] == "lhe"
    root = record["tree"]["segments"][0]
    assert (record["tree"]["root"], root["id"], root["left"], root["right"]) == ("SC3", "SC3", "SC1", "SC4")


def test_xml(discourse):
    document = ElementTree.fromstring(discourse("--format", "xml")).find("document")
    segment = document.find("segment[@id='SB2']")
    assert (document.get("root"), segment.get("sentence"), segment.find("explicit").get("focus")) == (
        "SC3",
        "1",
        "rede",
    )
    assert document.find("link[@relation='member-of']/antecedent").text == "As redes"


def test_conll_is_what_scorch_reads(discourse):
    ((_, chains),) = parse_file(discourse("--format", "conll").splitlines())
    assert chains == {
        "0": [(0, "0", "0"), (1, "2", "2"), (3, "3", "4"), (3, "6", "7")],
        "1": [(3, "0", "1"), (4, "0", "0"), (4, "2", "3")],
    }


def test_svg_has_a_box_for_each_segment_and_greys_the_visible(discourse, tmp_path):
    discourse("--output", tmp_path / "tree.svg")
    boxes = ElementTree.parse(tmp_path / "tree.svg").findall(f"{SVG}g/{SVG}g")
    grey = {box.find(f"{SVG}text").text for box in boxes if box.find(f"{SVG}rect").get("fill") == svg.VISIBLE}
    assert (len(boxes), grey) == (9, {"SC3", "SC4", "SB5"})


def test_svg_stops_at_its_limit_and_says_so(story, monkeypatch):
    monkeypatch.setattr(svg, "SENTENCES", 3)
    picture = tree_svg(story)
    assert "The first 3 of 5 sentences" in picture
    assert len(ElementTree.fromstring(picture).findall(f"{SVG}g/{SVG}g")) == 5


def test_rewritten(discourse, story):
    assert discourse("--format", "rewritten") == story.rewritten(4) + "\n"
    assert discourse("--format", "rewritten", "--text-mode", 2) == story.rewritten(2) + "\n"


@pytest.mark.parametrize("layout", WRITERS)
def test_odd_documents_are_written_in_every_format(run, tmp_path, layout):
    texts = {
        "no nouns": "Choveu muito. Depois parou.",
        "punctuation": "... !!!",
        "no sentence end": "o gato viu o rato e " * 100,
        "#(<b>&\x1b": 'O <script>"Zé"\x07 & Cia\x1b[2J chegou. Ele saiu ]]> \uffff cedo.',
    }
    source = tmp_path / "odd.jsonl"
    source.write_text("\n".join(json.dumps({"id": name, "text": text}) for name, text in texts.items()))
    output = run("discourse", source, "--language", "pt", "--format", layout).stdout
    count = {
        "text": lambda: output.count("Most salient"),
        "json": lambda: len([json.loads(line) for line in output.splitlines()]),
        "xml": lambda: len(ElementTree.fromstring(output)),
        "svg": lambda: len(ElementTree.fromstring(output).findall(f"{SVG}g")),
        "html": lambda: output.count("</discourse-view>"),
        "conllu": lambda: output.count("# newdoc id = "),
        "conll": lambda: len(list(parse_file(output.splitlines()))),
        "rewritten": lambda: output.count("==> "),
    }
    assert count[layout]() == len(texts)
    assert "\x1b" not in output


def test_a_deep_tree_is_read_back_by_ordinary_parsers(run, write_conllu):
    path = write_conllu(*[f"n{n}//NOUN/MS/0/root" for n in range(1500)])
    segments = json.loads(run("discourse", path, "--language", "pt", "--json").stdout)["tree"]["segments"]
    index = ElementTree.fromstring(run("discourse", path, "--language", "pt", "--format", "xml").stdout)
    assert segments[-1]["depth"] == int(index[0][-1].get("depth")) == 1499


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--id", "other"], "no document with the id 'other'"),
        (["--format", "xml", "--json"], "different things"),
        (["--format", "xml", "--text-mode", "3"], "goes with --format rewritten"),
    ],
)
def test_mistakes(run, write_conllu, options, message):
    assert message in run("discourse", write_conllu(), *options, status=2).stderr


def test_the_layer_is_stored_and_follows_its_documents(tmp_path, links):
    with estante.open_collection(tmp_path / "c", create=True, language="pt", workers=1) as collection:
        texts = {"a": "Paulo chegou. Ele sorriu.", "b": "Marta chegou. Ela sorriu."}
        estante.add_documents(collection, [estante.Document(*item) for item in texts.items()])
        assert links(discourse_of(collection, "b")) == ["Ela > Marta"]
        assert not collection.layers.product(stored_discourse(collection)).status().backlog
        estante.add_documents(collection, [estante.Document("a", "Jorge chegou. Ele sorriu.")], replace=True)
        assert list(map(links, analyse_discourse(collection))) == [["Ele > Jorge"], ["Ela > Marta"]]
        with pytest.raises(estante.EstanteError, match="learned, neural, full, thesis"):
            analyse_discourse(collection, rules="other")

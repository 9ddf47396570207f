import csv
import json
import random

import pytest
from click.testing import CliRunner

import estante
from estante.cli.commands import cli

LETTER = (
    "Venho pedir que a câmara rejeite o projeto que fecha a biblioteca do bairro, porque centenas de "
    "crianças estudam ali todas as tardes e muitos idosos não têm outro lugar onde ler os jornais. O "
    "prédio foi reformado há pouco tempo com dinheiro público, o acervo cresceu graças a doações dos "
    "moradores, e a economia prometida seria pequena diante do prejuízo causado."
)
HEAD = (
    "Prefeitura Municipal, secretaria de serviços urbanos, setor de atendimento ao cidadão. O pedido abaixo "
    "foi recebido pelo protocolo geral e será respondido dentro do prazo legal.\n\n{}\n\nEsta mensagem pode "
    "conter informação confidencial; quem a receber por engano deve avisar o remetente e apagar o conteúdo "
    "imediatamente. Antes de imprimir, pense no ambiente."
)
NOTES = [
    "Solicito a poda da árvore caída.",
    "Falta médico no posto desde março.",
    "O ônibus escolar chega sempre atrasado.",
    "Peço reparo urgente do esgoto aberto.",
]
FORMULA = (
    "Aprova o ato que outorga permissão à Rádio {} para explorar serviço de radiodifusão sonora em "
    "frequência modulada no município de {}, pelo prazo de dez anos."
)


def fill(collection, texts):
    estante.add_documents(collection, [estante.Document(*each) for each in texts.items()])


def copies(texts):
    with estante.open_collection() as collection:
        fill(collection, texts)
        return list(estante.find_duplicates(collection))


def groups(*texts):
    found = {}
    for copy in copies({str(place): text for place, text in enumerate(texts)}):
        found.setdefault(copy.group, set()).add(int(copy.id))
    return list(found.values())


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        pytest.param(LETTER, "exact", id="same"),
        pytest.param(LETTER.replace(" ", "\r\n", 5), "exact", id="respaced"),
        pytest.param(LETTER.upper(), "near", id="capitals"),
        pytest.param(f"{LETTER}\n\nAna Leite Campos, professora, Natal", "near", id="signed"),
        pytest.param(f"Eu, Rui Melo, CPF 123.456. {LETTER} 🙂", "near", id="named-and-not-western"),
        pytest.param(LETTER.replace("m", "rn", 4).replace("çõ", "co"), "near", id="scanned"),
        pytest.param(f"Veja isto, parece grave.\nDe: ana@example.org\n\n> {LETTER}", "near", id="forwarded"),
        pytest.param(LETTER.replace("pequena", "mínima").replace("pedir", "rogar"), "near", id="edited"),
    ],
)
def test_what_is_a_copy(text, kind):
    first, second = copies({"a": LETTER, "b": text, "c": HEAD})
    assert {first.id, second.id} == {"a", "b"}
    assert (first.kind, first.similarity, second.kind) == ("exact", 1, kind)


@pytest.mark.parametrize(
    "texts",
    [
        pytest.param([HEAD.format(note) for note in NOTES], id="letterhead"),
        pytest.param([HEAD.format(note) for note in NOTES[:2]], id="letterhead-of-two"),
        pytest.param([HEAD.format(note) for note in ["", *NOTES]], id="with-its-blank-form"),
        pytest.param([FORMULA.format(*x) for x in [("Sol", "Natal"), ("Mar", "Ijuí")]], id="formula"),
        pytest.param(["Gostei, recomendo", "Gostei, não recomendo"], id="tiny"),
        pytest.param(["", "", " ", "...", "...", LETTER], id="no-words"),
    ],
)
def test_what_is_no_copy(texts):
    assert groups(*texts) == []


def test_a_copy_is_found_among_notes_under_its_letterhead():
    notes = [HEAD.format(note) for note in NOTES]
    assert groups(*notes, notes[2].replace("sempre", "sernpre")) == [{2, 4}]


def test_drifting_texts_are_not_chained_and_order_does_not_matter():
    rng = random.Random(0)
    words = ["".join(rng.choices("abcdefghijklmnop", k=7)) for _ in range(600)]
    texts = {str(start): " ".join(words[start : start + 200]) for start in range(0, 400, 10)}
    texts |= {"x": LETTER, "y": LETTER, "z": LETTER}
    found = copies(texts)
    assert found == copies(dict(rng.sample(list(texts.items()), len(texts))))
    firsts = {copy.group: copy.id for copy in reversed(found)}
    assert max(abs(int(x.id) - int(firsts[x.group])) for x in found if x.id.isdigit()) in range(10, 80)
    sizes = [sum(copy.group == group for copy in found) for group in sorted(firsts)]
    assert sizes == sorted(sizes, reverse=True)


def test_groups_follow_the_documents_and_survive_damage(tmp_path):
    with estante.open_collection(tmp_path / "c", create=True) as collection:
        assert list(estante.find_duplicates(collection)) == []
        fill(collection, {"a": LETTER, "b": LETTER})
        assert len(estante.find_duplicates(collection)) == 1
        assert estante.build_status(collection, "duplicates").fresh
        fill(collection, {"c": f"{LETTER} Ana"})
        assert estante.find_duplicates(collection).group(1).near == 1
        (stored := tmp_path / "c/derived/duplicates.npz").write_bytes(stored.read_bytes()[:99])
        assert estante.find_duplicates(collection).group(1).size == 3
        estante.remove_documents(collection, ["a", "b"])
        assert not stored.exists()
        with pytest.raises(estante.EstanteError, match="no group 1"):
            estante.find_duplicates(collection).group(1)


def test_comparing_gives_both_texts_back():
    edited = LETTER.replace("seria pequena", "é mínima") + " Ana"
    with estante.open_collection() as collection:
        fill(collection, {"a": LETTER, "b": edited})
        passages = estante.compare_documents(collection, "a", "b")
    changes = [(x.where, x.text.strip()) for x in passages if x.where != "both"]
    assert changes == [("first", "seria pequena"), ("second", "é mínima"), ("second", "Ana")]
    assert "".join(x.text for x in passages if x.where != "first") == edited


def test_the_command_and_the_labels_agree(tmp_path):
    def run(*arguments):
        result = CliRunner().invoke(cli, list(map(str, arguments)))
        assert result.exit_code == 0, result.output
        return result.stdout

    folder, output = tmp_path / "pile", tmp_path / "pile/groups.csv"
    folder.mkdir()
    for name, text in zip("abcdef", [LETTER, *NOTES, LETTER], strict=True):
        (folder / f"{name}.txt").write_text(text, "utf-8")
    for _ in range(2):  # the first output is no document of the second run
        assert json.loads(run("duplicates", folder, "--output", output, "--json"))["documents"] == 6
    rows = [row[:3] for row in csv.reader(output.read_text("utf-8-sig").splitlines())]
    assert rows == [["id", "group", "kind"], ["a.txt", "1", "exact"], ["f.txt", "1", "exact"]]
    (scheme := tmp_path / "scheme.txt").write_text("cultura\nsaúde", "utf-8")
    labels = csv.reader(run("categorize", folder, "--categories", scheme).splitlines())
    assert [row[-1] for row in labels] == ["duplicate group", "1", "", "", "", "", "1"]
    (folder / "f.txt").unlink()
    assert "duplicate group" not in run("categorize", folder, "--categories", scheme)

"""The learned resolver, from raw text. The sentences are model-written."""

import json
import random
from pathlib import Path

import numpy as np
import pytest

import estante
from estante.discourse.finding.speakers import find_turns
from estante.discourse.lexicon import lexicon_for
from estante.discourse.ranking import pairs, resolver
from estante.discourse.ranking.chaining import softmax_with_none

#: Each text with its chains, as ``text/kind``; the kind is left out for a name or a nominal.
CASES = {
    "pt": {
        "gender": (
            "O João chegou cedo. A Maria abriu a porta. Ele agradeceu. Ela sorriu.",
            ["O João, Ele/pronoun", "A Maria, Ela/pronoun"],
        ),
        "possessive": ("Marta vendeu a sua bicicleta.", ["Marta, sua/possessive"]),
        "dropped": ("Os músicos estavam cansados. Dormiram no palco.", ["Os músicos, Dormiram/dropped"]),
        "apposition": (
            "A ministra Marta Nunes falou. Nunes pediu silêncio.",
            ["A ministra, Marta Nunes/apposition, Nunes"],
        ),
        "title": ("O Sr. Almeida chegou. Ele sorriu.", ["O Sr. Almeida, Ele/pronoun"]),
        "title-that-ends-a-sentence": (
            "Chegou a Dra. Ana Lima. Ela sorriu.",
            ["a Dra. Ana Lima, Ela/pronoun"],
        ),
        "impersonal": ("O músico saiu. Fazia frio. Pode haver festa, disseram, se houvesse luz.", []),
        "title-and-line-break": ("O Sr.\nAlmeida chegou. Ele sorriu.", ["O Sr.\nAlmeida, Ele/pronoun"]),
        "title-and-hard-space": ("O Sr.\xa0Almeida chegou. Ele sorriu.", ["O Sr.\xa0Almeida, Ele/pronoun"]),
        "two-titles": ("O Prof. Dr. Rui Costa chegou. Ele sorriu.", ["O Prof. Dr. Rui Costa, Ele/pronoun"]),
        "titles-in-a-list": (
            "A Profa. Ana Reis e o Eng. Mário Sá saíram. Eles voltam.",
            ["A Profa. Ana Reis e o Eng. Mário Sá, Eles/pronoun"],
        ),
        "no-title": ("Sim, senhor. Maria chegou. Ela sorriu.", ["Maria, Ela/pronoun"]),
        "idioms": (
            "O músico e os filhos saíram. Está frio. São três horas. Dá para ver. Ficou claro que chove.",
            [],
        ),
        "existential-ter": ("Minha mãe saiu cedo. Tinha muita gente na feira.", []),
        "chat": (
            "12/03/2024 10:15 - Ana Lima: eu levo\n12/03/2024 10:16 - Rui: você me leva?",
            ["Ana Lima, eu/pronoun, você/pronoun", "Rui, me/pronoun"],
        ),
        "bold-speakers": ("**Ana:** Eu fico.\n**Rui:** Eu saio.", ["Ana, Eu/pronoun", "Rui, Eu/pronoun"]),
        "object-is-not-subject": ("Pedro chegou. Rui viu-o.", ["Pedro, o/pronoun"]),
        "polite-you": ("ANA: O senhor aceita?\nRui Sá: Eu aceito.", ["O senhor, Rui Sá, Eu/pronoun"]),
        "your": (
            "ANA: Eu moro aqui.\nRui Sá: E o seu pai?",
            ["ANA, Eu/pronoun, seu/possessive"],
        ),
        "same-noun": ("Um navio chegou ontem. A polícia revistou o navio.", ["Um navio, o navio"]),
        "speakers": (
            "ANA: Eu trouxe o meu livro. Você quer?\nRui Sá: Você me empresta?\nANA: Eu empresto.",
            [
                "ANA, Eu/pronoun, meu/possessive, Você/pronoun, ANA, Eu/pronoun",
                "Você/pronoun, Rui Sá, me/pronoun",
            ],
        ),
    },
    "en": {
        "gender": (
            "Mary met Peter at the station. She gave him a book. He thanked her.",
            ["Mary, She/pronoun, her/pronoun", "Peter, him/pronoun, He/pronoun"],
        ),
        "weather": ("The table broke. It was raining. It snows.", []),
        "extraposed": ("The table broke. It is clear that Tom fell. It seems that Ann laughed.", []),
        "idioms": (
            "The car stopped. It is five o'clock. It's cold outside. It took three hours to get home. "
            "It is hard to say. It turns out that Ann lied. It's going to snow.",
            [],
        ),
        "no-idiom": ("The dog barked. It was cold.", ["The dog, It/pronoun"]),
        "wrapped-quotation": (
            'Tom Hill: Later on that night my wife said, "Well,\nas of now I agree."',
            ["Tom Hill, my/possessive", "my wife, I/pronoun"],
        ),
        "he-is-neither-party": (
            "Q. Did you see Peter?\nA. I saw him.\nQ. Where?\nA. Outside.",
            ["Q., Q.", "you/pronoun, A., I/pronoun, A.", "Peter, him/pronoun"],
        ),
        "quoted-speaker": (
            'Tom Hill: My wife said, "I agree."',
            ["Tom Hill, My/possessive", "My wife, I/pronoun"],
        ),
        "aside": (
            "Ann Lee: Go on.\nBob Ames: You know, work was hard. Do you know why?",
            ["Ann Lee, you/pronoun"],
        ),
        "a-firm-is-no-i": (
            'Acme Corp. closed. The company blamed demand. "I am sorry," chief executive Susan Park said.',
            ["Acme Corp., The company"],
        ),
        "reflexive": ("Peter hurt himself.", ["Peter, himself/reflexive"]),
        "predicate": ("Tom Clarke is the new chairman.", ["Tom Clarke, the new chairman/predicate"]),
        "inner-name": (
            "She read the Oxfam report. Later she joined Oxfam.",
            ["She/pronoun, she/pronoun", "Oxfam, Oxfam"],
        ),
        "speakers": (
            "Interviewer: Where were you born?\nMary Jones: I was born in Leeds.\nInterviewer: I was too.",
            ["Interviewer, Interviewer, I/pronoun", "you/pronoun, Mary Jones, I/pronoun"],
        ),
    },
}
BRIDGES = {
    "O carro parou. O motor estava quente.": "O motor > O carro: part-of",
    "Um avião pousou. O piloto acenou.": "O piloto > Um avião: subcategorised-by",
    "Lúcia leu muitos livros. O primeiro livro era russo.": "O primeiro livro > muitos livros: member-of",
    "A escola formou dois grupos. O segundo viajou.": "O segundo > dois grupos: member-of",
}


def described(analysis):
    return [
        ", ".join(it.text + f"/{it.kind}" * (it.kind not in ("name", "nominal")) for it in chain)
        for chain in analysis.chains()
    ]


@pytest.fixture(scope="module")
def analyses(analyse):
    return {code: analyse([text for text, _ in cases.values()], code) for code, cases in CASES.items()}


@pytest.mark.parametrize(("code", "case"), [(code, case) for code in CASES for case in CASES[code]])
def test_chains(analyses, code, case):
    text, expected = CASES[code][case]
    assert described(analyses[code][text]) == expected


def test_bridges(analyse, links):
    assert {text: links(it) for text, it in analyse(BRIDGES, "pt").items()} == {
        text: [link] for text, link in BRIDGES.items()
    }


def test_an_ordinal_picks_from_a_counted_set_in_english(analyse, links):
    (analysis,) = analyse(["Acme will close two plants. The first plant will shut in May."], "en").values()
    assert links(analysis) == ["The first plant > two plants: member-of"]


def test_what_a_person_has_is_no_part_of_them(analyse):
    (analysis,) = analyse(["O Sr. Almeida agradeceu. Almeida entregou o seu relatório."], "pt").values()
    assert analysis.bridges() == []


def test_the_json_has_kinds_and_confidences(run, tmp_path):
    (source := tmp_path / "a.txt").write_text("A médica chegou cedo. Ela abriu o seu consultório.", "utf-8")
    record = json.loads(run("discourse", source, "--language", "pt", "--json").stdout)
    assert [it["kind"] for it in record["chains"][0]] == ["nominal", "pronoun", "possessive"]
    sure = {link["anaphor"]["text"]: link["confidence"] for link in record["links"]}
    assert sure["A médica"] is None and 0.5 < sure["Ela"] <= 1


def shuffled_texts(seed):
    chance = random.Random(seed)
    words = " ".join(text for text, _ in CASES["pt"].values()).split(" ")
    return [" ".join(chance.choices(words, k=chance.choice([1, 8, 300]))) for _ in range(8)]


@pytest.mark.parametrize("seed", range(3))
def test_links_point_back_and_chains_are_their_closure(analyse, seed):
    for analysis in analyse(shuffled_texts(seed), "pt").values():
        found = analysis.structure
        for mention, (other, relation) in enumerate(zip(found.antecedent, found.relation, strict=True)):
            assert other < mention and (other >= 0) == (0 <= found.confidence[mention] <= 100)
            assert found.chain[mention] == (found.chain[other] if relation == 0 else mention)


def test_a_documents_links_do_not_depend_on_its_neighbours(analyse, links, monkeypatch):
    texts = shuffled_texts(3)
    together = {text: links(it) for text, it in analyse(texts, "pt").items()}
    monkeypatch.setattr(resolver, "TABLE_MENTIONS", 1)
    monkeypatch.setattr(pairs, "BLOCK", 7)
    assert {text: links(it) for text, it in analyse(texts[::-1], "pt").items()} == together


def test_a_name_is_recalled_from_beyond_the_recent_mentions(analyse):
    filler = " ".join(f"Caíram {n} pedras com lama sobre telhas." for n in range(pairs.RECENT))
    (analysis,) = analyse([f"Helena Matos chegou. {filler} Matos saiu."], "pt").values()
    assert "Helena Matos, Matos" in described(analysis)


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Nota: eu acho que sim.\nFonte: IBGE", []),
        ("P: Quem?\nR: Eu.\nP: Quando?", ["P", "R", "P"]),
        ("[00:01:05] Maria: Bom dia.", ["Maria"]),
        ("O SR. PRESIDENTE (Rui Sá) – Está aberta a sessão.", ["Rui Sá"]),
        ("A SRA. ANA LIMA (PT - SP) - Peço a palavra.", ["A SRA. ANA LIMA"]),
        ("Maria - a irmã - saiu.", []),
        ("O SR. PRESIDENTE (Dr. Rui Sá. PSD - MG) – Está aberta a sessão.", ["Dr. Rui Sá"]),
        ("[12/03/2024, 10:15:02] Ana Lima: oi", ["Ana Lima"]),
        ("Ana Lima 0:03\r\nBom dia.\r\n\r\nRui Costa   1:10:22\r\nOlá.", ["Ana Lima", "Rui Costa"]),
        ("Folha - Vai?\nRui Sá - Vou.\nFolha - Quando?\nSá - Hoje.", ["Folha", "Rui Sá", "Folha", "Sá"]),
        ("Lisboa - Choveu.\nLisboa - Nevou.\nPorto - Ventou.", []),
        ("Nome: Ana\nData: hoje\nEu gostei.\nNome: Rui\nData: ontem", []),
        ("A. Sim\nB. Não\nA. Talvez\nB. Nunca", []),
    ],
)
def test_turns(text, names):
    assert [text[slice(*turn.name)] for turn in find_turns(text, lexicon_for("pt"))] == names


@pytest.mark.parametrize(
    ("labels", "speakers"),
    [
        (["JOHN SMITH, HOST", "MARY JONES", "SMITH", "JONES"], [0, 1, 0, 1]),
        (["Mr. Smith", "Mrs. Smith", "Judge", "Mr. Smith", "Mrs. Smith"], [0, 1, 2, 0, 1]),
        (["Mary Jones", "Jones", "Mary Jones", "Jones"], [0, 1, 0, 1]),
        (["Speaker 1", "Speaker 2", "Speaker 1"], [0, 1, 0]),
    ],
)
def test_a_speaker_is_known_by_a_shorter_label(labels, speakers):
    found = [it.speaker for it in find_turns("".join(f"{it}: Yes.\n" for it in labels), lexicon_for("en"))]
    assert list(map(found.index, found)) == speakers


def test_probabilities_leave_a_share_for_no_antecedent():
    probabilities, new = softmax_with_none(np.array([[np.log(2), 0, -np.inf]]))
    assert [*probabilities[0], *new] == pytest.approx([0.5, 0.25, 0, 0.25])


def test_the_encoder_reads_a_text_longer_than_its_window(analyse):
    pytest.importorskip("transformers", reason="needs the extra [neural]")
    text = "Choveu em 1990, em 1991 e em 1992. " * 40 + CASES["pt"]["gender"][0]
    found = analyse([text, "..."], "pt", rules="neural")
    assert described(found[text])[-2:] == CASES["pt"]["gender"][1]
    assert found["..."].links() == []


def test_a_saved_categoriser_keeps_the_links_that_it_learned_from(tmp_path):
    texts = ["O médico abriu o hospital. Ele sorriu.", "O time venceu o jogo. Ele festejou."] * 3
    fitted = estante.Categorizer(["Saúde: médico", "Esporte: time"], method="end", language="pt").fit(texts)
    fitted.save(tmp_path / "new.model")
    old = Path(__file__).parents[1] / "fixtures" / "format-1" / "categorizers" / "end-parsed.model"
    rules = [estante.Categorizer.load(path).sorter_.model.rules for path in (tmp_path / "new.model", old)]
    assert rules == ["learned", "full"]

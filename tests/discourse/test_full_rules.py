"""Each relation and each kind of anaphor, from raw text. The sentences are model-written."""

import pytest

CASES = {
    "pt": {
        "pronoun": ("Paulo plantou uma horta. Ele não esqueceu de nenhuma semente.", ["Ele > Paulo"]),
        "gender": (
            "O João chegou cedo. A Maria deu-lhe um livro. Ele agradeceu.",
            ["lhe > O João", "Ele > O João"],
        ),
        "contraction": ("A escola fica perto. Estudam nela cem crianças.", ["ela > A escola"]),
        "dropped-subject": ("Os músicos estavam cansados. Dormiram no palco.", ["Dormiram > Os músicos"]),
        "impersonal-verb": ("O músico estava cansado. Há muito barulho.", []),
        "inside-a-sentence": ("Carla disse que ela viajaria.", ["ela > Carla"]),
        "not-its-own-subject": ("O pedreiro chegou. O vizinho chamou-o.", ["o > O pedreiro"]),
        "possessive": ("Marta vendeu a sua bicicleta.", ["sua > Marta"]),
        "coordination": ("Ana e Rui compraram um violino. Eles estavam felizes.", ["Eles > Ana e Rui"]),
        "epithet": ("Jorge perdeu a chave. O coitado dormiu na rua.", ["O coitado > Jorge"]),
        "general-word": ("Rita comprou um táxi. O veículo era velho.", ["O veículo > um táxi"]),
        "same-head": ("Um navio chegou ontem. A polícia revistou o navio.", ["o navio > Um navio"]),
        "other-modifier": ("O carro azul parou. O carro vermelho seguiu.", []),
        "first-mention": ("O prefeito abriu a feira. A história da cidade começa em 1800.", []),
        "surname": ("Marta Nunes abriu a sessão. Nunes pediu silêncio.", ["Nunes > Marta Nunes"]),
        "organisation": (
            "A Petrobras abriu um poço. A empresa anunciou lucros.",
            ["A empresa > A Petrobras"],
        ),
        "apposition": (
            "A ministra Marta Nunes falou. Nunes pediu silêncio.",
            ["Marta Nunes > A ministra", "Nunes > Marta Nunes"],
        ),
        "place-in-a-name": ("A Universidade de Coimbra abriu. Coimbra festejou.", []),
        "hearer-then-speaker": (
            '"As obras acabaram", disse à Lusa Helena Matos. Ela prometeu uma festa.',
            ["Ela > Helena Matos"],
        ),
        "name-after-a-complement": (
            "O chefe de gabinete Rui Tavares falou.",
            ["Rui Tavares > O chefe"],
        ),
        "other-complement": ("O preço do leite subiu. O preço da gasolina caiu.", []),
        "same-complement": (
            "O aumento da temperatura preocupa. A elevação da temperatura derrete geleiras.",
            ["A elevação > O aumento", "a temperatura > a temperatura"],
        ),
        "unlisted-person": ("Joana Lima abriu a conta. A tesoureira assinou.", ["A tesoureira > Joana Lima"]),
        "first-person": ("A farinha subiu. Aumentamos os preços.", []),
        "borrowed-subject": ("Chegou uma carta. Marta prometeu estudá-la.", ["la > uma carta"]),
        "set-phrase": ("A chuva deu origem a cheias. O calor deu origem a fogos.", []),
        "not-the-subject": ("Marcelo saiu sem falar com o ministro.", []),
        "collective": ("Uma multidão encheu a praça. As pessoas cantavam.", ["As pessoas > Uma multidão"]),
        "member": (
            "Lúcia leu muitos livros. O livro mais longo era russo.",
            ["O livro mais longo > muitos livros: member-of"],
        ),
        "member-of-collective": (
            "Um rebanho desceu. A primeira ovelha mancava.",
            ["A primeira ovelha > Um rebanho: member-of"],
        ),
        "part": ("O carro parou. O motor estava quente.", ["O motor > O carro: part-of"]),
        "unlisted-part": ("Rui comprou um violino. O arco estava partido.", ["O arco > um violino: part-of"]),
        "no-part": ("Rui comprou um violino. A chuva começou.", []),
        "contents": (
            "Rui trouxe uma caixa de frutas. A pera estava podre. Os figos estavam verdes.",
            ["A pera > uma caixa: part-of", "Os figos > uma caixa: part-of"],
        ),
        "role": (
            "Um avião pousou para buscar o ministro. O piloto acenou.",
            ["O piloto > Um avião: subcategorised-by"],
        ),
    },
    "en": {
        "gender": (
            "Mary met Peter at the station. She gave him a book. He thanked her.",
            ["She > Mary", "him > Peter", "He > Peter", "her > Mary"],
        ),
        "animacy": (
            "The doctor examined the table. She said it was broken.",
            ["She > The doctor", "it > the table"],
        ),
        "empty-it": ("The table broke. It is hard to know why. It was raining.", []),
        "unknown-name": ("Kowalski opened the door. He smiled.", ["He > Kowalski"]),
        "organisation": ("Microsoft released a phone. The company grew.", ["The company > Microsoft"]),
        "title-and-country": (
            "Tony Blair visited France. The prime minister praised the country.",
            ["The prime minister > Tony Blair", "the country > France"],
        ),
        "same-surname": ("Mr Smith met Mrs Smith. She was late.", ["She > Mrs Smith"]),
        "month-is-nobody": ("Tom arrived in July. He stayed.", ["He > Tom"]),
        "other-modifier": ("Ann won the drama prize. The music award went to Tom.", []),
        "headline": ("Blair backs budget\nTony Blair has backed the plan.", ["Tony Blair > Blair"]),
        "collective": ("A crowd filled the square. The people were angry.", ["The people > A crowd"]),
        "member": ("The dogs barked. The largest dog ran away.", ["The largest dog > The dogs: member-of"]),
        "part": ("John bought a car. The engine was noisy.", ["The engine > a car: part-of"]),
        "role": (
            "A taxi stopped. The driver waved his hat.",
            ["The driver > A taxi: subcategorised-by", "his > The driver"],
        ),
    },
}


@pytest.fixture(scope="module")
def analyses(analyse):
    return {
        language: analyse([text for text, _ in cases.values()], language, rules="full")
        for language, cases in CASES.items()
    }


@pytest.mark.parametrize(
    ("language", "case"), [(language, case) for language in CASES for case in CASES[language]]
)
def test_links(analyses, links, language, case):
    text, expected = CASES[language][case]
    assert links(analyses[language][text]) == expected


def test_going_on_about_one_entity_is_an_elaboration(analyses):
    root = analyses["pt"][CASES["pt"]["pronoun"][0]].tree()[0]
    assert (root.type, root.explicit) == ("elaboration", ("Paulo",))


@pytest.mark.parametrize(
    ("case", "kinds"),
    [
        ("dropped-subject", ["nominal", "dropped"]),
        ("possessive", ["name", "possessive"]),
        ("apposition", ["nominal", "apposition", "name"]),
    ],
)
def test_chains_are_whole_and_give_each_mentions_kind(analyses, case, kinds):
    analysis = analyses["pt"][CASES["pt"][case][0]]
    assert [[span.kind for span in chain] for chain in analysis.chains()] == [kinds]
    assert analysis.chains(kinds[1:2]) == []


def test_the_name_tagger_tells_a_place_from_a_person(analyse, links):
    text = "Paris welcomed Barack Obama. He smiled."
    assert links(analyse([text], "en", names=True)[text]) == ["He > Barack Obama"]


def test_an_entity_is_ranked_once_under_its_fullest_name(analyses):
    first = analyses["pt"][CASES["pt"]["apposition"][0]].salient()[0]
    assert (first.term, first.mentions) == ("Marta Nunes", 3)

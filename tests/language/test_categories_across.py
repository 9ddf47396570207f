"""Categories in one language sort documents in the other. The texts are model-written."""

import pytest

import estante

NAMES = {"pt": ["Esporte", "Saúde", "Música"], "en": ["Sport", "Health", "Music"]}
FRAMES = {
    "pt": ["Ontem houve notícias sobre {} e sobre {}.", "O jornal falou de {}, mas também de {}."],
    "en": ["There was news of {} and of {} this week.", "The paper wrote about {}, but also about {}."],
}
TOPICS = {
    "pt": [
        ["o campeonato de futebol", "o gol do atacante", "o treinador do time", "a final de tênis"],
        [
            "a vacina contra a gripe",
            "os médicos do hospital",
            "o tratamento do câncer",
            "a doença do paciente",
        ],
        ["o concerto da orquestra", "o disco do cantor", "a guitarra da banda", "a melodia da canção"],
    ],
    "en": [
        ["the football championship", "the striker's goal", "the team's coach", "the tennis final"],
        ["the flu vaccine", "the hospital's doctors", "the cancer treatment", "the patient's disease"],
        ["the orchestra's concert", "the singer's album", "the band's guitar", "the song's melody"],
    ],
}


def pile(code, frames):
    return {
        frame.format(one, other): topic
        for topic, phrases in enumerate(TOPICS[code])
        for one, other in zip(phrases, [*phrases[1:], phrases[0]], strict=True)
        for frame in FRAMES[code][:frames]
    }


@pytest.mark.parametrize("minority", [0, 1], ids=["alone", "mixed"])
@pytest.mark.parametrize(("scheme", "documents"), [("pt", "en"), ("en", "pt")])
def test_the_neural_method_sorts_across_languages(scheme, documents, minority):
    pytest.importorskip("sentence_transformers", reason="needs the extra [neural]")
    gold = pile(documents, 2) | pile(scheme, minority)
    with estante.open_collection() as collection:
        estante.add_documents(collection, [estante.Document(text, text) for text in gold])
        assert len(estante.count_languages(collection)) == 1 + minority
        estante.sort_documents(collection, NAMES[scheme], method="neural")
        labels = collection.labels.of(list(gold))
    assert sum(labels[text].category == NAMES[scheme][topic] for text, topic in gold.items()) >= 0.9 * len(
        gold
    )

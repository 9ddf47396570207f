"""Complaints put together from stock sentences, as a call centre's are. The texts are model-written."""

import random

from benchmarks.categorize_spoiling import LabelledSet
from estante.categorize.categories import as_categories

SENTENCES = {
    "Saúde: médico, remédio": [
        "Esperei {n} horas na UPA do bairro e não havia médico de plantão.",
        "Falta remédio para pressão na farmácia do posto de saúde há {n} semanas.",
        "Minha consulta com o cardiologista foi desmarcada {n} vezes.",
        "Não consigo agendar o exame de sangue da minha mãe há {n} meses.",
    ],
    "Iluminação: poste, lâmpada": [
        "A lâmpada do poste em frente ao número {n}0 está queimada.",
        "A praça está no escuro há {n} noites, sem luz nenhuma.",
        "Os postes da avenida ficam piscando há {n} dias.",
    ],
    "Transporte: ônibus, tarifa": [
        "O ônibus da linha {n}02 atrasa todo dia e vem lotado.",
        "O motorista da linha {n}1 não parou no ponto.",
        "A tarifa subiu e o cartão de passagem falhou {n} vezes na catraca.",
    ],
    "Lixo: coleta, entulho": [
        "O caminhão da coleta não passa há {n} dias e o lixo se acumula.",
        "Jogaram entulho no terreno baldio há {n} semanas, tem ratos.",
    ],
    "Educação: escola, creche": [
        "Meu filho está há {n} meses sem vaga na creche.",
        "A turma do {n}º ano está sem professor de matemática.",
        "A merenda da escola faltou {n} vezes neste mês.",
    ],
    "Buracos: asfalto, calçada": [
        "Há um buraco enorme no asfalto há {n} meses, já furei o pneu.",
        "A calçada está quebrada e {n} idosos já caíram.",
    ],
}
OPENINGS = ["", "Bom dia. ", "Prezados, ", "Venho reclamar. "]
CLOSINGS = ["", " Peço providências.", " Obrigada.", " Um absurdo!"]


def complaints(count, seed=1):
    """Each has one or two sentences of one category, and may have a greeting and a closing."""
    draw, texts, gold = random.Random(seed), [], []
    for line in draw.choices(list(SENTENCES), k=count):
        body = (x.format(n=draw.randint(2, 9)) for x in draw.sample(SENTENCES[line], draw.randint(1, 2)))
        texts.append(draw.choice(OPENINGS) + " ".join(body) + draw.choice(CLOSINGS))
        gold.append({line.partition(":")[0]})
    return LabelledSet("stock sentences", "pt", texts, gold, as_categories(list(SENTENCES)))

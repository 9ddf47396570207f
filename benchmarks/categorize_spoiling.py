"""Labelled sets, and the ways in which real collections are spoiled. The added texts are model-written."""

import json
import re
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

import estante
from benchmarks.measure import DATA
from estante.categorize.categories import as_categories
from estante.collection.scheme import leaves

LETTERHEADS = {
    "pt": [
        "MINISTÉRIO DA SAÚDE\nSecretaria de Vigilância em Saúde\nHospital Regional, Arquivo Médico\n"
        "Ofício nº {n}/{year}\nBrasília, {day} de março de {year}",
        "Tribunal de Justiça do Estado. Comarca da Capital. Cartório da Vara Criminal. Processo {n}. "
        "Documento assinado digitalmente por {name} conforme a lei em {day}/{n}",
        "Banco Comercial S.A. Boletim diário de mercado, juros e investimentos. Edição {n}",
        "Clube Atlético Municipal, departamento de futebol, assessoria de imprensa do campeonato",
    ],
    "en": [
        "DEPARTMENT OF HEALTH\nOffice of Disease Surveillance\nRegional Hospital, Medical Records\n"
        "Letter no. {n}/{year}\nLondon, {day} March {year}",
        "High Court of Justice. Criminal Division. Clerk's Office. Case {n}. "
        "Digitally signed by {name} under the law on {day}/{n}",
        "Commercial Bank plc. Daily bulletin on markets, interest rates and card payments. Issue {n}",
        "City Athletic Club, professional football department, championship press office",
    ],
}
SHORT_HEADS = {
    "pt": "Secretaria Municipal de Educação e Cultura",
    "en": "City Department of Sport and Culture",
}
FOOTERS = {
    "pt": "Atenciosamente,\n{name}\nAnalista de sistemas, Departamento de Informática\nTel. {n}\n"
    "Esta mensagem pode conter informação confidencial ou privilegiada, sendo seu sigilo protegido por lei. "
    "Se recebeu por engano, avise o remetente e apague-a do seu computador. Pense no meio ambiente.",
    "en": "Kind regards,\n{name}\nSystems analyst, Computing Department\nTel. {n}\n"
    "This message may contain confidential or privileged information protected by law. If you received it "
    "by mistake, tell the sender and delete it from your computer. Please consider the environment.",
}
QUOTING = {"pt": "Em {day}/3/{year}, {name} escreveu:", "en": "On {day}/3/{year}, {name} wrote:"}
GIVEN_NAMES = ["Alice", "Bruno", "Camila", "Diego", "Elisa", "Fábio", "Heitor", "Iara", "Marta", "Rosa"]
SURNAMES = ["Almeida", "Barros", "Campos", "Dias", "Freitas", "Leite", "Machado", "Pinto", "Rocha", "Coelho"]
TOWNS = ["Natal", "São Paulo", "Belo Horizonte", "Manaus", "Porto Alegre", "Belém", "Vitória"]
COPIES, MANY_WORDS = 2_700, 2_000


@dataclass(frozen=True)
class LabelledSet:
    name: str
    language: str
    texts: list[str]
    #: The right categories of each of the first texts. One that has none is not scored.
    gold: list[set[str]]
    scheme: list[estante.Category]

    def first(self, count):
        return replace(self, texts=self.texts[:count], gold=self.gold[:count])

    def plus(self, texts):
        return replace(self, texts=[*self.texts, *texts])

    def under(self, scheme):
        return replace(self, scheme=as_categories(scheme))


def folder_of(name):
    return next(DATA.glob(f"*/{name.partition(',')[0]}/categories.txt")).parent


def scheme_file(name):
    return folder_of(name) / ("definitions.csv" if name.endswith("definitions") else "categories.txt")


@cache
def load(name):
    folder = folder_of(name)
    documents = list(map(json.loads, (folder / "docs.jsonl").read_bytes().splitlines()))
    labels = estante.read_labels(folder / "gold.csv")
    gold = [{x.strip() for x in labels.get(each["id"], "").split(";")} - {""} for each in documents]
    language, texts = (folder / "lang").read_text().strip(), [each["text"] for each in documents]
    return LabelledSet(name, language, texts, gold, estante.read_categories(scheme_file(name)))


def spoiled(clean):
    """Each spoiler's name, and the set with it. The first documents are the clean ones, in order."""
    random, code = np.random.default_rng(15), clean.language

    def fill(template):
        name = " ".join([random.choice(GIVEN_NAMES), *random.choice(SURNAMES, 2)])
        numbers = {
            "n": random.integers(10_000),
            "year": random.integers(2015, 2025),
            "day": random.integers(1, 29),
        }
        return template.format(name=name, town=random.choice(TOWNS), **numbers)

    def each(change, share=1.0):
        return replace(clean, texts=[change(x) if random.random() < share else x for x in clean.texts])

    def quoted():
        return "\n> " + clean.texts[random.integers(len(clean.texts))].replace("\n", "\n> ")

    heads, article, count = LETTERHEADS[code], max(clean.texts[:20], key=len), len(clean.texts)
    yield "a letterhead", each(lambda text: f"{fill(heads[0])}\n\n{text}")
    yield "a formula, with no line break", each(lambda text: " ".join(f"{fill(heads[1])} {text}".split()))
    yield "four letterheads", each(lambda text: f"{fill(random.choice(heads))} {text}", 0.8)
    yield "one short line on half", each(lambda text: f"{SHORT_HEADS[code]}\n{text}", 0.5)
    yield "a signature and disclaimer", each(lambda text: f"{text}\n\n{fill(FOOTERS[code])}", 0.7)
    yield "quoted mail", each(lambda text: f"{text}\n\n{fill(QUOTING[code])}{quoted()}")
    yield "a link", each(lambda text: text + fill(" https://sport.example.com/futebol/football/{n}"))
    yield (
        f"{COPIES:,} signed copies",
        clean.plus(article + fill("\n\n{name}, {town}, {n}") for _ in range(COPIES)),
    )
    yield (
        "a tenth in the other language",
        clean.plus(load("bbc" if code == "pt" else "portugal-2014").texts[-count // 10 :]),
    )
    unrelated = {"banking77": "agnews", "agnews": "banking77", "b2w-tree": "oab"}.get(
        clean.name, "b2w-opinion"
    )
    yield "as many unrelated documents", clean.plus(load(unrelated).texts[-count:])
    first = leaves(clean.scheme)[0]
    own = [text for text, right in zip(clean.texts, clean.gold, strict=True) if first.path in right]
    words = tuple(dict.fromkeys(re.findall(r"[^\W\d_]{4,}", " ".join(own + clean.texts).lower())))[
        :MANY_WORDS
    ]
    wordy = [replace(x, words=words) if x == first else x for x in clean.scheme]
    yield f"a category with {MANY_WORDS:,} words", replace(clean, scheme=wordy)

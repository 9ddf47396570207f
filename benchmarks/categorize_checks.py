"""The categoriser away from the clean case: cuts of each set, a missing category, examples, new documents.

python -m benchmarks.categorize_checks
"""

import json
import re

import numpy as np
from sklearn.metrics import roc_auc_score

import estante
from benchmarks.categorize_peers import keywords, load, names_only, svm
from benchmarks.measure import DATA, print_table
from estante.categorize.categories import as_categories

DRAWS = 3
# A set on which no setting was chosen: articles of twelve Brazilian statutes. The words are model-written.
STATUTES = {
    "cp": "Crimes: pena, reclusão, homicídio, furto",
    "clt": "Trabalho: empregado, empregador, salário, sindicato",
    "ctn": "Tributos: imposto, contribuinte, lançamento, crédito tributário",
    "cdc": "Consumidor: fornecedor, produto, publicidade, garantia",
    "eca": "Criança e adolescente: adoção, guarda, conselho tutelar, ato infracional",
    "ctb": "Trânsito: veículo, condutor, via, habilitação",
    "licit": "Licitações: edital, contratação, proposta, licitante",
    "lgpd": "Dados pessoais: titular, tratamento, consentimento, privacidade",
    "lelc": "Eleições: candidato, partido, propaganda, voto",
    "falencia": "Falência: credor, devedor, recuperação judicial, massa falida",
    "crimamb": "Meio ambiente: fauna, floresta, poluição, pesca",
    "l8213": "Previdência: aposentadoria, segurado, benefício, pensão",
}


def fitted(texts, categories, y=None, **options):
    return estante.Categorizer(categories, **options).fit(texts, y)


def accuracy(texts, truth, categories, rows):
    return np.mean(fitted(texts[rows], categories).labels_ == truth[rows])


def check_set(texts, gold, categories):
    """Percentages, by the name of the check."""
    texts, truth = np.array(texts, object), np.array([categories[place].name for place in gold], object)
    count, random = len(categories), np.random.default_rng(2010)
    base = fitted(texts, categories).labels_
    draws = {}

    def note(name, value):
        draws.setdefault(name, []).append(100 * value)

    for _ in range(DRAWS):
        for size in (20, 150):
            note(
                f"{size} documents",
                accuracy(texts, truth, categories, random.choice(len(gold), size, replace=False)),
            )
        kept = np.maximum(0.5 ** random.permutation(count), 0.04)[gold] > random.random(len(gold))
        note("skewed: each category half the last", accuracy(texts, truth, categories, kept))
        some = random.permutation(count)[: count // 2 + 1]
        note("half the categories have no documents", accuracy(texts, truth, categories, np.isin(gold, some)))
        note(
            "a sub-collection with its own categories",
            accuracy(texts, truth, [categories[i] for i in some], np.isin(gold, some)),
        )
        given = np.zeros(len(gold), bool)
        for place in range(count):
            given[random.choice(np.flatnonzero(gold == place), 5, replace=False)] = True
        taught = fitted(texts, categories, np.where(given, truth, None)).labels_
        note(
            "gain from 5 examples a category",
            np.mean((taught == truth)[~given]) - np.mean((base == truth)[~given]),
        )
    note(
        "fitted on one half, applied to the other",
        np.mean(fitted(texts[::2], categories).predict(texts[1::2]) == truth[1::2]),
    )
    note("saved model agrees with the run", np.mean(fitted(texts, categories).predict(texts) == base))
    for place in range(count):
        with estante.open_collection() as collection:
            estante.add_documents(
                collection, (estante.Document(str(row), text) for row, text in enumerate(texts))
            )
            labels = list(
                estante.sort_documents(
                    collection, categories[:place] + categories[place + 1 :], allow_none=True
                )
            )
        none = np.array([label.category is None for label in labels])
        note(
            "one category removed: AUROC of the confidence",
            roc_auc_score(gold == place, [-(label.confidence or 0) for label in labels]),
        )
        note("  its documents left without a category", none[gold == place].mean())
        note("  other documents left without one", none[gold != place].mean())
    return {name: np.mean(values) for name, values in draws.items()}


def statutes():
    """Accuracy in telling which statute an article is from."""
    laws = {
        law["id"]: law["text"]
        for law in map(json.loads, (DATA / "thesaurus/law-pt.jsonl").read_bytes().splitlines())
    }
    articles = [
        (text, place)
        for place, name in enumerate(STATUTES)
        for text in re.split(r"\n(?=Art\. )", laws[name])
        if len(text.split()) >= 25
    ]
    texts, gold = [text for text, _ in articles], np.array([place for _, place in articles])
    categories = as_categories(STATUTES.values())
    truth = [categories[place].name for place in gold]
    lists = {"words": categories, "names": names_only(categories)}
    results = {
        "keyword matching": keywords(texts, gold, categories),
        "Estante": {key: np.mean(fitted(texts, listed).labels_ == truth) for key, listed in lists.items()},
        "SVM, with labels": svm(texts, gold, categories),
    }
    rows = [
        [system, *(f"{100 * found[key]:.1f}" if key in found else "" for key in lists)]
        for system, found in results.items()
    ]
    print_table([f"{len(texts):,} articles of statutes, %", "with words", "names only"], rows)


def report(folders):
    results = [check_set(*load(folder)) for folder in folders]
    rows = [
        [
            name,
            *(
                f"{x:.1f}"
                for x in [*(each[name] for each in results), np.mean([each[name] for each in results])]
            ),
        ]
        for name in results[0]
    ]
    print_table(["%", *(folder.name for folder in folders), "mean"], rows)
    statutes()


if __name__ == "__main__":
    report(sorted(path.parent for path in DATA.glob("categorize/*/gold.csv")))

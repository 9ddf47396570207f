"""Discovering categories: the groups, their names, their file, and what a scheme misses."""

import json
import pickle
import random
import re
from collections import Counter
from contextlib import contextmanager

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.metrics import adjusted_mutual_info_score

import estante

HEAD = "MINISTÉRIO DA SAÚDE\nVigilância em Saúde\nHospital Regional, Arquivo Médico\nOfício nº {}\n\n"


@contextmanager
def pile(texts, metadata=None):
    with estante.open_collection(workers=1) as collection:
        rows = enumerate(zip(texts, metadata or [{}] * len(texts), strict=True))
        estante.add_documents(collection, [estante.Document(str(n), text, more) for n, (text, more) in rows])
        yield collection


def paths(found):
    return [label.category for label in found]


def likeness(truth, found):
    return adjusted_mutual_info_score(truth, paths(found)[: len(truth)])


@pytest.fixture(scope="module")
def truth(gold):
    return list(gold.values())


@pytest.fixture(scope="module")
def news(texts):
    with pile(texts) as collection:
        yield collection


@pytest.fixture(scope="module")
def found(news):
    return estante.discover(news)


def test_groups_are_the_subjects(found, truth):
    assert 6 <= len(found.leaves) <= 10
    assert likeness(truth, found) > 0.7
    assert all(0 < label.confidence <= 1 for label in found)
    assert Counter(paths(found)) == {group.path: group.size for group in found.leaves}


def test_a_name_is_a_phrase_of_its_documents(found, texts):
    assert len({group.name for group in found.leaves}) == len(found.leaves)
    for group in found.leaves:
        own = {label.id: texts[int(label.id)].lower() for label in found.documents(group.path)}
        assert group.name.lower() in " ".join(own.values())
        assert len(group.words) >= 5
        assert len({each.id for each in group.typical} & own.keys()) == 3


def test_order_does_not_matter(found, texts):
    shuffled = random.Random(0).sample(texts, len(texts))
    with pile(shuffled) as collection:
        again = estante.discover(collection)
        assert again.categories() == found.categories()
        assert dict(zip(shuffled, paths(again), strict=True)) == dict(zip(texts, paths(found), strict=True))


@pytest.mark.parametrize("suffix", ["txt", "xlsx"])
def test_the_file_gives_the_same_groups_in_two_levels(texts, tmp_path, suffix):
    with pile(texts) as collection:
        many = estante.discover(collection, 20)
        assert len(many.leaves) == 20 > len(many.groups)
        assert all(group.size for group in many.leaves)
        many.write(path := tmp_path / f"groups.{suffix}")
        assert paths(estante.sort_documents(collection, path)) == paths(many)


@pytest.mark.parametrize(
    "spoil",
    [
        pytest.param(lambda xs: [HEAD.format(n) * (n % 2) + x for n, x in enumerate(xs)], id="letterhead"),
        pytest.param(lambda xs: [*xs, *(f"{xs[0]}\n\nProtocolo {n}" for n in range(400))], id="form-letter"),
        pytest.param(lambda xs: [*xs, *xs[:3] * 100], id="copies"),
    ],
)
def test_repeated_text_makes_and_swallows_no_group(texts, truth, found, spoil):
    with pile(spoil(texts)) as collection:
        spoiled = estante.discover(collection)
        assert likeness(truth, spoiled) > likeness(truth, found) - 0.1
        words = {word.lower() for group in spoiled.leaves for word in (group.name, *group.words)}
        assert words.isdisjoint({"protocolo", "ofício", "arquivo médico", "hospital regional"})
        for group in spoiled.leaves:
            assert len({each.excerpt for each in group.typical}) == len(group.typical)


def test_a_group_swollen_by_a_form_letter_on_no_subject_is_reported(run, tmp_path, texts, found):
    letter = "Eu, sócio {}, venho declarar que a minha avó deixou o guarda-chuva azul atrás do sofá da sala."
    records = ({"text": text} for text in [*texts, *map(letter.format, range(90))])
    (source := tmp_path / "cartas.jsonl").write_text("\n".join(map(json.dumps, records)), "utf-8")
    done = run("discover", source, "--report", report := tmp_path / "r.html")
    for said in (done.stderr, report.read_text("utf-8")):
        (count,) = re.findall(r"(\d+) hardly fit it", said)
        assert 90 <= int(count) < 100
    assert not found.findings


@pytest.mark.parametrize("joint", ["\n", " "], ids=["on-its-lines", "run-on"])
def test_a_typical_document_is_shown_past_its_letterhead(texts, joint):
    with pile([HEAD.format(n).replace("\n", joint) + x for n, x in enumerate(texts)]) as collection:
        for each in (each for group in estante.discover(collection, 4).leaves for each in group.typical):
            assert "Arquivo Médico" not in each.excerpt
            assert texts[int(each.id)].split()[1] in each.excerpt[:40]


def test_days_amounts_and_reporting_verbs_describe_no_group(texts, truth):
    asides = ["na segunda-feira", "em milhões de euros", "como se diz", "a quilômetros"]
    aside_of = dict(zip(sorted(set(truth)), asides, strict=False))
    with pile([f"{aside_of.get(y, '')}, {x}" for x, y in zip(texts, truth, strict=True)]) as collection:
        said = " ".join(" ".join((x.name, *x.words)) for x in estante.discover(collection, 8).leaves).split()
    assert {"segunda-feira", "milhões", "euros", "diz", "quilômetros"}.isdisjoint(said)


def test_groups_beyond_the_subjects_are_parts_of_them_and_not_odd_documents(news):
    sizes = [group.size for group in estante.discover(news, 12).leaves]
    assert (len(sizes), min(sizes) >= 3) == (12, True)


def test_a_group_that_stays_empty_is_left_out_with_a_warning(news, caplog):
    groups = estante.discover(news, 40).groups
    ends = [leaf for group in groups for leaf in group.children or [group]]
    assert all(leaf.size for leaf in ends)
    assert all(len(group.children) != 1 for group in groups)
    assert f"Of the 40 groups asked for, {40 - len(ends)} " in caplog.text


def test_another_language_joins_the_groups_of_its_subjects(texts, truth):
    english = [
        "The doctor said that the patients in the hospital will be given the vaccine against the disease.",
        "The teachers of the school said that their students were back in the classroom for the exams.",
    ]
    with pile([*texts, *english]) as collection:
        placed = paths(estante.discover(collection, 8))
    for subject, path in zip(["Saúde", "Educação"], placed[-2:], strict=True):
        assert (
            Counter(x for x, y in zip(placed, truth, strict=False) if y == subject).most_common(1)[0][0]
            == path
        )


def test_fifty_documents_are_enough(texts, truth):
    with pile(texts[:50]) as collection:
        assert likeness(truth[:50], estante.discover(collection)) > 0.35


@pytest.mark.parametrize(
    "few",
    [
        pytest.param([], id="none"),
        pytest.param(["", " ", "--"] * 10, id="no-words"),
        pytest.param(["O posto de saúde fechou."] * 100, id="one-text"),
        pytest.param([f"Pedido {n}" for n in range(19)], id="nineteen"),
    ],
)
def test_too_few_texts_are_refused(few):
    with pile(few) as collection, pytest.raises(estante.EstanteError, match=r"Add documents|no words"):
        estante.discover(collection)


@pytest.mark.parametrize(
    "odd",
    [
        pytest.param([str(n * 7919) for n in range(60)], id="numbers"),
        pytest.param([f"Pedido {n}" for n in range(60)], id="one-word"),
        pytest.param([f"xq{a}zz{b}k" for a in "bcdfgh" for b in "jklmnp"], id="unknown-words"),
        pytest.param([f"{word} {n}" for word in ("hospital", "futebol") for n in range(30)], id="two-words"),
    ],
)
def test_a_degenerate_pile_has_filled_groups_or_a_message(odd):
    with pile(odd) as collection:
        try:
            groups = estante.discover(collection).leaves
        except estante.EstanteError as error:
            assert "document" in str(error)
        else:
            assert groups
            assert all(group.size for group in groups)


@pytest.mark.parametrize("count", [-1, 0, 1, 85, 2.5, "8"])
def test_a_count_out_of_range_is_refused(news, count):
    with pytest.raises(estante.EstanteError, match="from 2 to 84"):
        estante.discover(news, count)


def test_what_a_scheme_misses_is_offered(news, categories, truth):
    kept = [each for each in categories if each.name != "Esporte"]
    missed = estante.discover(news, categories=kept)
    assert missed.categories()[: len(kept)] == kept
    (group,) = missed.leaves
    subjects = Counter(truth[int(label.id)] for label in missed.documents(group.path))
    assert subjects["Esporte"] > 0.7 * max(group.size, truth.count("Esporte"))
    assert estante.discover(news, categories=categories).leaves == ()


def test_this_months_new_subject_is_offered(texts, truth, categories):
    months = [{"mês": "maio" if x == "Esporte" or n % 2 else "abril"} for n, x in enumerate(truth)]
    with pile(texts, months) as collection:
        kept = [each for each in categories if each.name != "Esporte"]
        may = estante.discover(collection, categories=kept, within=estante.Filters(where={"mês": "maio"}))
        assert len(may) == months.count({"mês": "maio"})
        assert truth[int(may.leaves[0].typical[0].id)] == "Esporte"


def test_one_category_is_split(news, categories, truth):
    joined = ("Saúde", "Esporte")
    words = tuple(word for each in categories if each.name in joined for word in each.words)
    scheme = [estante.Category("Corpo", words), *(each for each in categories if each.name not in joined)]
    parts = estante.discover(news, 2, categories=scheme, split="Corpo")
    assert all(group.path.startswith("Corpo > ") for group in parts.leaves)
    assert {truth[int(group.typical[0].id)] for group in parts.leaves} == set(joined)


def test_edits_keep_every_document_accounted_for(found):
    first, second, third = found.leaves[:3]
    edited = found.merged([first.path, second.path]).renamed(first.path, "Juntos").without(third.path)
    sizes = Counter(path and path.rpartition(" > ")[2] for path in paths(edited))
    assert (sizes["Juntos"], sizes[None]) == (first.size + second.size, third.size)
    with pytest.raises(estante.EstanteError, match="cannot be a group's name"):
        found.renamed(first.path, "a > b")


def test_the_command_writes_its_three_files(run, demo, tmp_path):
    scheme, labels, report = (tmp_path / name for name in ("c.txt", "g.csv", "r.html"))
    files = "--output", scheme, "--labels", labels, "--report", report
    printed = json.loads(run("discover", demo / "noticias", "--count", 8, *files, "--json").stdout)
    assert (printed["documents"], printed["count"]) == (168, 8)
    assert set(estante.read_labels(labels).values()) <= {x.path for x in estante.read_categories(scheme)}
    assert printed["groups"][0]["name"] in report.read_text("utf-8")
    assert "from 2 to 84" in run("discover", demo / "noticias", "--count", 900, status=2).output


def test_the_report_holds_only_the_documents_that_it_shows(run, tmp_path, texts):
    source, report = tmp_path / "cartas.jsonl", tmp_path / "r.html"
    records = ({"id": f"carta{n}x", "text": f"{n:05}77 {text}"} for n, text in enumerate(texts))
    source.write_text("\n".join(map(json.dumps, records)), "utf-8")

    def held():
        page, rows = report.read_text("utf-8"), range(len(texts))
        ids, openings = ({n for n in rows if mark.format(n) in page} for mark in ("carta{}x", "{:05}77 "))
        assert ids == openings
        return len(ids), "Share it only" in page

    run("discover", source, "--count", 4, "--report", report)
    assert held() == (4 * 3, False)
    run("discover", source, "--count", 4, "--report", report, "--all-openings")
    assert held() == (len(texts), True)
    assert "--report" in run("discover", source, "--all-openings", status=2).output


def test_the_reports_title_counts_only_documents_with_a_group(run, tmp_path, texts):
    records = ({"id": str(n), "text": text} for n, text in enumerate([*texts, "", ""]))
    (source := tmp_path / "cartas.jsonl").write_text("\n".join(map(json.dumps, records)), "utf-8")
    run("discover", source, "--count", 4, "--report", report := tmp_path / "r.html")
    assert f"4 groups in {len(texts)} documents</h1>" in report.read_text("utf-8")


def test_the_clusterer_follows_scikit_learn(texts, truth):
    model = clone(estante.Clusterer(np.int64(8)))
    labels = model.fit_predict([*texts, None])
    assert (model.n_clusters_, labels[-1], set(labels[:-1])) == (8, -1, set(range(8)))
    assert adjusted_mutual_info_score(truth, labels[:-1]) > 0.7
    restored = pickle.loads(pickle.dumps(model))
    assert restored.predict([*texts, None]).tolist() == labels.tolist()
    assert restored.predict_proba(texts).argmax(axis=1).tolist() == labels[:-1].tolist()
    assert list(estante.Categorizer(model.categories_).fit_predict(texts)) == list(model.names_[labels[:-1]])

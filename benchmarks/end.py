"""The END categoriser: ``python -m benchmarks.end [--keep DIR] [--rules NAME] [--set NAME]... [PART]...``.

With ``--keep`` the parsed collections stay in that folder for the next run.
"""

import argparse
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from statistics import fmean
from unittest.mock import patch

import numpy as np
from scipy.sparse import csr_array

import estante
from benchmarks.measure import DATA, ESTANTE, print_table, run
from estante.api.experiments import run_experiment
from estante.categorize import algebra
from estante.categorize.default import method
from estante.categorize.default.training import SelfTrainer
from estante.categorize.default.views import NaiveBayes
from estante.categorize.end import model as end_model
from estante.categorize.end import trees as end_trees
from estante.categorize.end.bootstrapping import characteristic_words, expand, relevance_to_categories
from estante.categorize.end.classifiers import CLASSIFIERS
from estante.categorize.end.counts import count_sample
from estante.categorize.end.scorers import unit_tfidf
from estante.categorize.end.trees import read_trees
from estante.categorize.parameters import PARAMETERS
from estante.collection import Collection
from estante.discourse.layer import discourse_layer
from estante.discourse.resolvers import DEFAULT_RULES, RULES
from estante.experiments.bench import Design
from estante.text.recognition import language_for
from estante.text.sampling import draw_sample

SETS = ("folha-1994", "publico", "oab", "portugal-2014", "sib200-pt")
#: The weights at which each discourse view joins the default method's, whose terms weigh 3.4.
VIEW_WEIGHTS = (0.6, 2.0)


def accuracy(options: argparse.Namespace) -> None:
    """`categorize --method end` on every document, with each classifier and without keywords."""
    choices = {f"`{name}`": {"classifier": name} for name in options.classifiers or CLASSIFIERS}
    choices["`--keywords 0`"] = {"keywords": 0}
    rows, errors = {name: [] for name in choices}, []
    for collection, source in _sets(options):
        for name, choice in choices.items():
            result = _evaluate(collection, source, method="end", **choice)
            rows[name].append(result.accuracy)
            if choice.get("classifier") == "naive-bayes":
                errors.append(result.calibration_error)
    if errors:
        rows["calibration error of `naive-bayes`"] = errors
    _print(options, "accuracy, %", rows)


def studies(options: argparse.Namespace) -> None:
    """The three experiments, with their defaults but for the number of runs."""
    sweep, curve, modes, design = {}, {}, [], Design(runs=options.runs)
    for collection, source in _sets(options):
        files = source / "categories.txt", source / "gold.csv"
        by_keywords, by_size, by_mode = (
            run_experiment(collection, study, *files, design=design).accuracies
            for study in ("keywords", "learning-curve", "modes")
        )
        for keywords in (0, 2, 6, 12, 20):
            sweep.setdefault(str(keywords), []).append(by_keywords.means[keywords][0])
        supervised, *label_free = by_size.columns
        for name in label_free:
            curve.setdefault(name, []).append(by_size.column(name)[0])
        sizes = dict(zip(by_size.values, by_size.column(supervised), strict=True))
        for size, mean in {50: sizes[50], 200: sizes[200], "all": sizes[max(sizes)]}.items():
            curve.setdefault(f"{supervised}, {size} labels", []).append(mean)
        modes.append(by_mode.means)
    _print(options, "keywords", sweep)
    _print(options, "method", curve)
    means = zip(by_mode.values, np.mean(modes, axis=0), strict=True)
    print_table(["mean of the sets", *by_mode.columns], [[name, *map(_percent, row)] for name, row in means])


def views(options: argparse.Namespace) -> None:
    """The default method, given the discourse as one more view of its self-training or in its seeds."""
    rows = {}
    for collection, source in _sets(options):
        language, categories = language_for(collection), estante.read_categories(source / "categories.txt")
        trees, rewritten = read_trees(
            collection, language, draw_sample(collection, [], PARAMETERS.sampling), [2, 4]
        )
        words = characteristic_words(trees, [expand(each, None) for each in categories], language.code)
        seeds = np.sqrt(relevance_to_categories(trees.relevance, words, 0))
        seeds = (seeds - seeds.mean(axis=1, keepdims=True)) / algebra.spread(seeds)
        nouns, resolved = (
            count_sample(texts, categories, language.code).counts[: len(texts)]
            for texts in rewritten.values()
        )
        extras = {
            "terms by salience (VR)": trees.relevance,
            "control: those terms unweighted": trees.relevance.sign(),
            "nouns with antecedents (mode 4)": resolved,
            "control: nouns alone (mode 2)": nouns,
        }
        trials = {"the default method": (0, [])}
        for weight in VIEW_WEIGHTS:
            trials |= {f"{name}, {weight}": (0, [(weight, each)]) for name, each in extras.items()}
            trials[f"VR in the seeds, {weight / 2}"] = (weight / 2, [])
        for name, (share, added) in trials.items():
            with _widened(share * seeds, added):
                rows.setdefault(name, []).append(_evaluate(collection, source).accuracy)
    _print(options, "view, weight", rows)


def speed(options: argparse.Namespace) -> None:
    """Whole commands on the largest set. The first parses it, and the others find it parsed."""
    source = DATA / "categorize" / SETS[0]
    with tempfile.TemporaryDirectory() as scratch:
        common = "--collection", f"{scratch}/collection", "--categories", source / "categories.txt"
        sort = "categorize", *common, "--method", "end", "--output", f"{scratch}/labels.csv", "--workers", 1
        commands = {"categorize --method end, with the parse": (*sort, source / "docs.jsonl"), "again": sort}
        for study in ("keywords", "learning-curve", "modes"):
            gold = "--gold", source / "gold.csv", "--output", scratch
            commands[f"experiment {study}"] = ("experiment", study, *common, *gold)
        costs = {name: run(*ESTANTE, *command) for name, command in commands.items()}
    rows = [[name, f"{cost.cpu:.1f}", f"{cost.memory:.0f}"] for name, cost in costs.items()]
    print_table([SETS[0], "CPU seconds", "peak MiB"], rows)


def _sets(options: argparse.Namespace) -> Iterator[tuple[Collection, Path]]:
    for name in options.sets:
        with estante.open_collection(
            options.keep / name, create=True, language="pt", workers=1
        ) as collection:
            estante.add_documents(collection, [DATA / "categorize" / name / "docs.jsonl"])
            yield collection, DATA / "categorize" / name


def _evaluate(collection: Collection, source: Path, **options: object):
    with tempfile.TemporaryDirectory() as scratch:
        labels = Path(scratch, "labels.csv")
        estante.sort_documents(collection, source / "categories.txt", **options).write(labels)
        return estante.evaluate_labels(labels, source / "gold.csv")


@contextmanager
def _resolved_by(rules: str) -> Iterator[None]:
    """The method has no option for this: it always uses the default links."""

    def layer(language, *_):
        return discourse_layer(language, rules)

    with patch.object(end_trees, "discourse_layer", layer), patch.object(end_model, "discourse_layer", layer):
        yield


@contextmanager
def _widened(extra_seeds: np.ndarray, added: list[tuple[float, csr_array]]) -> Iterator[None]:
    """The default method with more seed scores and weighted views. Both have a row for each sample text."""
    rows, prepare, seed = [], method._prepare, method.seed

    def noting_rows(*arguments):
        prepared = prepare(*arguments)
        rows[:] = prepared.rows
        return prepared

    def mixed(*arguments):
        seeds = seed(*arguments)
        scores = (seeds.scores + extra_seeds[rows]).astype(np.float32)
        return replace(seeds, scores=scores / algebra.spread(scores))

    class Trainer(SelfTrainer):
        def views(self, seeds, labels, shares):
            yield from super().views(seeds, labels, shares)
            for weight, values in added:
                yield weight, _view(values[rows]).scores(labels, labels.max(axis=1) ** 2)

    with patch.multiple(method, _prepare=noting_rows, seed=mixed, SelfTrainer=Trainer):
        yield


def _view(values: csr_array) -> NaiveBayes:
    """Damped tf-idf of the terms in two documents or more, as the default method weighs its own."""
    users = values.sign().sum(axis=0)
    idf = 1 + np.log(values.shape[0] / users[users > 1])
    return NaiveBayes(unit_tfidf(values[:, users > 1].sqrt(), idf).astype(np.float32), PARAMETERS.training)


def _print(options: argparse.Namespace, title: str, rows: dict[str, list[float]]) -> None:
    table = [[name, *map(_percent, [*row, fmean(row)])] for name, row in rows.items()]
    print_table([title, *options.sets, "mean"], table)


def _percent(share: float) -> str:
    return f"{100 * share:.1f}"


if __name__ == "__main__":
    parts = {part.__name__: part for part in (accuracy, studies, views, speed)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(parts))
    parser.add_argument("--keep", type=Path)
    parser.add_argument("--rules", default=DEFAULT_RULES, choices=RULES, help="except for speed")
    parser.add_argument("--set", action="append", dest="sets", choices=SETS)
    parser.add_argument("--classifier", action="append", dest="classifiers", choices=CLASSIFIERS)
    parser.add_argument("--runs", type=int, default=Design().runs, help="of each study")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary, _resolved_by(arguments.rules):
        arguments.keep, arguments.sets = arguments.keep or Path(temporary), arguments.sets or SETS
        for name in arguments.parts or parts:
            parts[name](arguments)

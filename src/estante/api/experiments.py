"""Measuring the categorisers on a collection whose true labels are known."""

from collections.abc import Mapping, Sequence
from os import PathLike, fspath
from typing import Any

from estante.api.synonyms import category_synonyms
from estante.categorize.categories import Categories, Category, as_categories
from estante.categorize.end.settings import EndSettings
from estante.categorize.model import Task
from estante.categorize.options import SortOptions
from estante.collection import Collection
from estante.errors import EstanteError, InputError
from estante.experiments.bench import Bench
from estante.experiments.design import Design
from estante.experiments.results import Experiment
from estante.experiments.studies import load_study
from estante.formats.labels import read_labels
from estante.formats.text import typed_key
from estante.progress import log
from estante.text.recognition import language_for


def run_experiment(
    collection: Collection,
    study: str,
    categories: Categories,
    gold: str | PathLike[str] | Mapping[str, str],
    *,
    design: Design | None = None,
    **options: Any,
) -> Experiment:
    """Run the study ``keywords``, ``learning-curve`` or ``modes``. The collection's labels stay as they are.

    `gold` gives the true categories (``id,category``); documents that it lacks are trained on and never
    scored. `options` are those of the method ``end``: `keywords`, `text_mode`, `classifier`, `synonyms`.
    """
    chosen, plan, design = SortOptions("end", **options), load_study(study), design or Design()
    if fixed := [name for name in plan.varies if getattr(chosen, name) is not None]:
        raise EstanteError(
            f"The experiment {study} varies --{fixed[0].replace('_', '-')} itself. Leave it out."
        )
    settings, listed = EndSettings.of(chosen), as_categories(categories)
    if isinstance(gold, Mapping):
        truth = _truth(collection, listed, gold, "gold")
    else:
        truth = _truth(collection, listed, read_labels(gold), fspath(gold))
    synonyms = category_synonyms(collection, listed, chosen.synonyms)
    task = Task(listed, language_for(collection), chosen, synonyms=synonyms)
    bench = Bench(collection, task, truth, sorted({settings.text_mode, *plan.modes}), design)
    return Experiment(study, design, len(bench.scored), plan.measure(bench, settings))


def _truth(
    collection: Collection, categories: Sequence[Category], gold: Mapping[str, str], source: str
) -> dict[int, int]:
    """Each labelled document's key, and its category's place."""
    places = {typed_key(category.name): place for place, category in enumerate(categories)}
    labelled = {id_: name for id_, name in gold.items() if name}
    if not labelled:
        raise InputError(source, "no document has a category. Fill in the column category.")
    if unknown := sorted({name for name in labelled.values() if typed_key(name) not in places}):
        raise InputError(
            source, f"the categories do not include its {unknown[0]!r}. Correct it, or add that category."
        )
    if not (keys := collection.documents.keys_of(labelled)):
        raise InputError(
            source, f"no document has any of its ids, such as {next(iter(labelled))!r}. Check the column id."
        )
    if len(keys) < len(labelled):
        log.warning("%s: ids that are no document's are left out (%d).", source, len(labelled) - len(keys))
    return {key: places[typed_key(labelled[id_])] for id_, key in keys.items()}

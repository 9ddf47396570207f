"""Measuring the categorisers on a collection whose true labels are known."""

from collections.abc import Mapping
from os import PathLike, fspath
from typing import Any

from estante.api.synonyms import category_synonyms
from estante.categorize.categories import Categories, as_categories
from estante.categorize.end.method import EndSettings
from estante.categorize.examples import gather_examples
from estante.categorize.model import SortingTask
from estante.categorize.options import SortOptions
from estante.categorize.parameters import PARAMETERS
from estante.collection import Collection
from estante.collection.scheme import leaves
from estante.errors import EstanteError, InputError, UnknownNameError
from estante.experiments.bench import Design, StudyData
from estante.experiments.results import Experiment
from estante.experiments.studies import STUDIES
from estante.text.recognition import language_for
from estante.text.sampling import draw_sample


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
    if study not in STUDIES:
        raise UnknownNameError("unknown.experiment", study, STUDIES)
    chosen, plan, design = SortOptions("end", **options), STUDIES[study], design or Design()
    if fixed := [name for name in plan.varies if getattr(chosen, name) is not None]:
        raise EstanteError("experiments.varied-option", study=study, option=fixed[0].replace("_", "-"))
    settings, scheme = EndSettings.of(chosen), as_categories(categories)
    listed = leaves(scheme)
    if not (truth := gather_examples(collection, scheme, gold, "gold")):
        raise InputError("gold" if isinstance(gold, Mapping) else fspath(gold), "experiments.no-labels")
    sample = draw_sample(collection, list(truth), PARAMETERS.sampling)
    synonyms = category_synonyms(collection, listed, sample.texts, chosen.synonyms)
    task = SortingTask(listed, language_for(collection), chosen, sample, synonyms=synonyms, scheme=scheme)
    bench = StudyData(collection, task, truth, sorted({settings.text_mode, *plan.modes}), design)
    return Experiment(study, design, len(bench.scored), plan.measure(bench, settings))

"""From a collection's categories and answers to a sorter: the label-free model, then what answers teach."""

import json
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from hashlib import sha256
from typing import TYPE_CHECKING, Any

from estante.categorize.categories import Category
from estante.categorize.examples import Teaching, teaching_answers
from estante.categorize.model import ShardPredictions, SortingTask, load_method
from estante.categorize.options import SortOptions
from estante.categorize.parameters import PARAMETERS
from estante.categorize.saving import load_sorter
from estante.categorize.sorter import VERSION, Sorter
from estante.categorize.sorting import MODEL_FILE
from estante.collection import Collection
from estante.errors import EstanteError
from estante.progress import warn
from estante.text.analyser import analyser_for
from estante.text.recognition import language_for
from estante.text.sampling import Sample, draw_sample

if TYPE_CHECKING:
    from estante.categorize.learning.suspects import Doubted


@dataclass(frozen=True, slots=True)
class Fitted:
    sorter: Sorter
    #: Its categories' ids.
    ids: list[int]
    #: Its predictions for every document, if fitting has made them.
    predicted: ShardPredictions | None
    #: Stands for all that the label-free model depends on.
    basis: str
    doubted: "Sequence[Doubted]" = ()


def fit_sorter(
    collection: Collection,
    options: SortOptions,
    scheme: Sequence[Category],
    categories: Sequence[Category],
    *,
    prepare: Callable[[SortingTask], SortingTask] = lambda task: task,
    reuse: bool = False,
) -> Fitted:
    """A sorter into these leaves of the `scheme`. `prepare` may add to the task before a method takes it.

    With `reuse`, the last sorting's label-free model serves again if nothing but answers has changed.
    """
    language, teaching = language_for(collection), teaching_answers(collection, categories)
    ids, by_method = [category.id or 0 for category in categories], options.method == "end"
    grounds = VERSION, collection.documents.revision, language, analyser_for(language.code).version
    basis = _digest(
        [*grounds, collection.database.setting("language"), options.portable(), list(scheme), ids]
    )
    model: Any = _stored_base(collection, basis) if reuse and not by_method else None
    sample, predicted = None, None
    if model is None:
        first = {key: x[0] for key, x in sorted(teaching.documents.items()) if x} if by_method else {}
        sample = draw_sample(collection, list(first), PARAMETERS.sampling)
        rows = {sample.rows[key]: place for key, place in first.items() if key in sample.rows}
        task = SortingTask(
            categories, language, options, sample, rows, None, PARAMETERS, scheme, teaching.places()
        )
        model, predicted = load_method(options.method).fit(collection, prepare(task))
    fitted = Fitted(
        Sorter(options.method, model, options.allow_none, options.multi_label), ids, predicted, basis
    )
    if by_method and teaching.outside:
        warn("learning.outside-unused", n=len(teaching.outside))
    if by_method or not (teaching.documents or teaching.outside):
        return fitted
    return _taught(collection, fitted, teaching, sample)


def _taught(collection: Collection, fitted: Fitted, teaching: Teaching, sample: Sample | None) -> Fitted:
    """Without the `sample` of a new label-free model, the reading that was stored for the last one serves."""
    from estante.categorize.learning.corpus import read_corpus, stored_corpus

    base: Any = fitted.sorter.model
    texts = [example.text for example in teaching.outside]
    stamp = _digest([fitted.basis, texts])
    if (corpus := None if sample else stored_corpus(collection, base, stamp)) is None:
        corpus = read_corpus(
            collection, base, sample or draw_sample(collection, [], PARAMETERS.sampling), texts
        )
        corpus.save(collection, stamp)
    model, predicted, doubted = corpus.learn(collection, teaching)
    return replace(fitted, sorter=replace(fitted.sorter, model=model), predicted=predicted, doubted=doubted)


def _stored_base(collection: Collection, basis: str) -> Any:
    """The label-free part of the last sorting's model, if it was fitted on this `basis` and can be read."""
    if (collection.labels.sorting or {}).get("basis") == basis:
        with suppress(EstanteError):
            model = load_sorter(collection.derived(MODEL_FILE, to_write=False)).model
            return getattr(model, "base", model)
    return None


def _digest(values: Sequence[Any]) -> str:
    return sha256(json.dumps(values, default=repr).encode()).hexdigest()

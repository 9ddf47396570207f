"""The ways of finding a term's neighbours. Adding one takes a function and an entry."""

from dataclasses import dataclass, fields
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Protocol

from estante.errors import EstanteError, UnknownNameError
from estante.thesaurus.model import ThesaurusSettings

if TYPE_CHECKING:
    import numpy as np

    from estante.thesaurus.corpus import ContextMatrix, Corpus
    from estante.thesaurus.similarity import Neighbours


@dataclass(frozen=True, slots=True)
class Neighbourhoods:
    """What a method found."""

    nearest: "Neighbours"
    #: The weights of the contexts that explain a link.
    contexts: "ContextMatrix"
    #: (terms, dimensions).
    vectors: "np.ndarray"
    #: Pairs of terms that are so alike that one may stand for the other.
    interchangeable: frozenset[tuple[int, int]] = frozenset()


class Method(Protocol):
    def __call__(self, corpus: "Corpus", settings: ThesaurusSettings, /) -> Neighbourhoods: ...


DEFAULT = "default"
#: Each method's function, and the settings that it heeds.
METHODS = {
    DEFAULT: ("blend:blend", {"cut", "encoder"}),
    "t1": ("kaji:t1", {"pointwise", "global_counts"}),
    "t2": ("grefenstette:t2", {"cut"}),
    "t3": ("grefenstette:t3", {"cut"}),
    "t4": ("yang_powers:t4", {"cut"}),
    "t5": ("yang_powers:t5", {"cut"}),
}


def check_method(name: str, settings: ThesaurusSettings | None = None) -> None:
    """Refuse an unknown method, or a setting that it would ignore."""
    if name not in METHODS:
        raise UnknownNameError("unknown.thesaurus-method", name, METHODS)
    for field in fields(ThesaurusSettings):
        heeding = [method for method, (_, heeded) in METHODS.items() if field.name in heeded]
        if getattr(settings, field.name, field.default) != field.default and name not in heeding:
            option = field.name.replace("_", "-")
            raise EstanteError("thesaurus.unused-option", method=name, option=option, methods=heeding)


def load_method(name: str) -> Method:
    method: Method = resolve_name(f"{__name__}.{METHODS[name][0]}")
    return method

"""The ways of finding a term's neighbours. Adding one takes a function and an entry."""

from dataclasses import fields

from estante.errors import EstanteError, UnknownNameError
from estante.thesaurus.model import ThesaurusSettings

DEFAULT = "default"
#: Each method's function (from a `Corpus` and settings to `Neighbourhoods`), and the settings that it heeds.
METHODS = {
    DEFAULT: ("blend:blend", {"cut", "encoder"}),
    "t1": ("kaji:t1", {"pointwise", "global_counts"}),
    "t2": ("syntactic:t2", {"cut"}),
    "t3": ("syntactic:t3", {"cut"}),
    "t4": ("syntactic:t4", {"cut"}),
    "t5": ("syntactic:t5", {"cut"}),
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

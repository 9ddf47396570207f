"""The choices that a sorting offers. Light enough for the command's help to import."""

from dataclasses import asdict, dataclass
from os import PathLike
from pathlib import Path
from typing import Any

from estante.errors import EstanteError, UnknownNameError

METHODS = {
    "default": "estante.categorize.default.method",
    "neural": "estante.categorize.default.method",
    "end": "estante.categorize.end.method",
}
_ONLY_FOR = {"encoder": "neural"} | dict.fromkeys(["keywords", "text_mode", "classifier", "synonyms"], "end")


@dataclass(frozen=True, slots=True)
class SortOptions:
    """How to sort. An option left as None has its method's default."""

    method: str = "default"
    #: Leave a document that fits no category without one.
    allow_none: bool = False
    #: Also give the further categories that a document is about.
    multi_label: bool = False
    #: ``neural``: a sentence-transformers model's name or folder.
    encoder: str | None = None
    #: ``end``: the keywords for each category, the text mode (1 to 4), the classifier, a file of synonyms.
    keywords: int | None = None
    text_mode: int | None = None
    classifier: str | None = None
    synonyms: str | PathLike[str] | None = None

    def __post_init__(self) -> None:
        if self.method not in METHODS:
            raise UnknownNameError("unknown.method", self.method, METHODS)
        for option, method in _ONLY_FOR.items():
            if getattr(self, option) is not None and method != self.method:
                raise EstanteError("categorize.other-method", option=option.replace("_", "-"), method=method)

    def portable(self) -> dict[str, Any]:
        """The fields as JSON values that mean the same in any working folder."""
        paths = {"encoder": self.encoder, "synonyms": self.synonyms}
        return asdict(self) | {
            name: str(Path(path).resolve()) for name, path in paths.items() if path and Path(path).exists()
        }

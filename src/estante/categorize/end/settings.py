"""The choices of the method, checked before any document is parsed."""

from dataclasses import dataclass, fields

from estante.categorize.end.classifiers import classifier_name
from estante.categorize.options import SortOptions
from estante.discourse.modes import check_mode
from estante.errors import EstanteError


@dataclass(frozen=True, slots=True)
class EndSettings:
    """The defaults are those of the thesis."""

    keywords: int = 6
    text_mode: int = 4
    classifier: str = "naive-bayes"

    def __post_init__(self) -> None:
        if self.keywords < 0:
            raise EstanteError("categorize.negative-keywords", keywords=self.keywords)
        check_mode(self.text_mode)
        object.__setattr__(self, "classifier", classifier_name(self.classifier))

    @classmethod
    def of(cls, options: SortOptions) -> "EndSettings":
        given = {field.name: getattr(options, field.name) for field in fields(cls)}
        return cls(**{name: value for name, value in given.items() if value is not None})

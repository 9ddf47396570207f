"""The part of a form that chooses documents by category and by their columns."""

import re
from typing import Literal

from pydantic import BaseModel

from estante import Filters, Spelling, format_where, parse_where


class FilterForm(BaseModel):
    category: str = ""
    #: The conditions in force, one on each line, and one more that has just been typed.
    where: str = ""
    column: str = ""
    value: str = ""
    date_order: Literal["", "dmy", "mdy", "ymd"] = ""
    decimal: Literal["", "comma", "point"] = ""

    @property
    def conditions(self) -> list[str]:
        typed = format_where({self.column: self.value}) if self.column and self.value.strip() else []
        return list(dict.fromkeys(filter(str.strip, [*re.split("[\r\n]", self.where), *typed])))

    @staticmethod
    def shown(condition: str) -> str:
        """A range that is one whole year, quarter or month, as that period."""
        return re.sub(r"=(?:(\d{4})-01\.\.\1-12|(\d{4}-Q?\d+)\.\.\2)$", r"=\1\2", condition)

    def filters(self) -> Filters:
        spelling = Spelling(self.date_order or None, self.decimal or None)
        return Filters(self.category or None, parse_where(self.conditions), spelling=spelling)

    def query(self, within: Filters | None = None) -> dict[str, str]:
        """The parameters that carry these filters, or others of the same spelling, to another screen."""
        where = self.conditions if within is None else format_where(within.where)
        category = self.category if within is None else within.category or ""
        return {
            "category": category,
            "where": "\n".join(where),
            "date_order": self.date_order,
            "decimal": self.decimal,
        }

"""What the page needs besides the public names: its own choices, limits and a few helpers."""

from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path

from estante.api.judging import LONGEST_COMMENT as LONGEST_COMMENT
from estante.api.judging import LONGEST_NAME as LONGEST_NAME
from estante.api.languages import given_language as given_language
from estante.categorize.categories import as_categories as as_categories
from estante.collection import Collection
from estante.collection.documents import SHARD_CHARACTERS as SHARD_CHARACTERS
from estante.formats.limits import FILE_BYTES as FILE_BYTES
from estante.formats.limits import MIB as MIB
from estante.formats.output import temporary_path as temporary_path
from estante.formats.pages import page_finder as page_finder
from estante.formats.pages import page_starts as page_starts
from estante.formats.table_writers import regional_csv as regional_csv
from estante.formats.text import storable as storable
from estante.reports.maps import COMPACT_JSON as COMPACT_JSON
from estante.search.concordance import ORDERS as ORDERS
from estante.text.recognition import language_for as language_for
from estante.thesaurus import methods
from estante.thesaurus.curation import UnknownTermError as UnknownTermError
from estante.thesaurus.glossary.store import Glossary
from estante.thesaurus.judging.model import VERDICTS as VERDICTS

DEFAULT_METHOD = methods.DEFAULT
#: The folder of what the page shares with the reports: the house style, and the map.
SHARED_FILES = Path(str(files("estante.reports") / "templates"))


def has_encoder() -> bool:
    """Whether the extra [neural] is installed. Importing it would take seconds."""
    return find_spec("sentence_transformers") is not None


def has_glossary(collection: Collection) -> bool:
    return len(Glossary(collection)) > 0

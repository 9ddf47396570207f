"""The user's scheme of categories: read as institutions write it, written back, and searched."""

from estante.categorize.categories.descriptions import Description, describe, excluded_text
from estante.categorize.categories.finding import category_finder, find_category
from estante.categorize.categories.reading import Categories, as_categories, parse_categories, read_categories
from estante.categorize.categories.tree import split_path
from estante.categorize.categories.vocabulary import is_catch_all
from estante.categorize.categories.writing import format_categories, write_categories
from estante.collection.scheme import Category, path_key

__all__ = [
    "Categories",
    "Category",
    "Description",
    "as_categories",
    "category_finder",
    "describe",
    "excluded_text",
    "find_category",
    "format_categories",
    "is_catch_all",
    "parse_categories",
    "path_key",
    "read_categories",
    "split_path",
    "write_categories",
]

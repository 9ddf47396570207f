"""A collection's terms and their related terms (Granada 2011)."""

"""The documents' columns: their dates and numbers, filters on them, and their tables by category."""

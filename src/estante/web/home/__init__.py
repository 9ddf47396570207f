"""The first page, which lists a person's collections, and how it is started with no terminal."""

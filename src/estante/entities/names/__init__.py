"""The list of names: which mentions are of one name, its index, and people's edits of it.

`context` notes what each document says of its short forms, `index` stores that, `grouping` decides for the
whole collection, `edits` are replayed over its decisions, and `entries` sums up each name for `reader`.
"""

"""Discovering the categories of documents that have none.

`method` joins the steps: the `pile` in the sorter's features, its `grouping`, the `phrases` that `naming`
chooses from, and last the sorter itself, whose labels for the named groups are the `result`.
"""

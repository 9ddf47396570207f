"""Categorisation by the Nominal Structure of Discourse (END), after Bossois (2010, Algorithms 7 and 8).

`trees` turns the stored trees into tables, `bootstrapping` gives the documents their first labels, and
one of the `classifiers` learns from those. `method` joins the steps into a `model`.
"""

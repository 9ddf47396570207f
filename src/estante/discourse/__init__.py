"""Anaphora and the Nominal Structure of Discourse (END), after Freitas (2005) and Bossois (2010).

`finding` reads the token layer into `mentions`. The `engine` attaches each sentence to the `tree` by one of
the `rules`. The `layer` stores the result as a `structure`, which `relevance`, `modes` and `analysis` read.
"""

"""Anaphora and the Nominal Structure of Discourse (END), after Freitas (2005) and Bossois (2010).

`finding` reads the token layer into `mentions`. The `tree` takes in each sentence by one of
the `rules`. The `layer` stores the result as a `structure`, which `relevance`, `modes` and `analysis` read.
"""

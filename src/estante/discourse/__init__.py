"""Anaphora and the Nominal Structure of Discourse (END), after Freitas (2005) and Bossois (2010).

`words` and `phrases` read the token layer into `mentions`; `engine` attaches each sentence to the `tree` by
one of the `rules`; `layer` stores the result as a `structure`, which `relevance`, `modes` and `analysis` read.
"""

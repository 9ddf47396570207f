"""The index of a collection, and what reads it: ranked search, expansion and the concordance."""

"""Learning from answers, on top of the label-free model, which never sees them.

A `reading` joins that model's view of some texts with their `grams`. `teaching` fits a `ridge` regression to
the answers and weighs it against that view, which gives a `model`. The `corpus` keeps the collection's
reading between batches of answers, `selection` orders the `queue`, and `suspects` are doubtful examples.
"""

"""The default method: seed scores from the categories' words, sharpened by leave-one-out self-training.

`method` joins the steps: `seeds`, then `training` over `views`, then `distilling` into a `LinearModel`.
"""

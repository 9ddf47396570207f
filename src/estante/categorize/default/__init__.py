"""The default method: seed scores from the scheme's text, sharpened by leave-one-out self-training.

`method` joins the steps: `inputs` and `descriptions`, the `corpus` with its graph, `seeds`, `relevance`,
`training` over `views`, then `distilling` into a `model`.
"""

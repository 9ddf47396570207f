"""The default method: seed scores from the categories' words, sharpened by leave-one-out self-training.

Data flows `sample` → `bags` → `space` → `seeds` → `training` (over `views`) → `distilling` → `linear`.
`method` joins them.
"""

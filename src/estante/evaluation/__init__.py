"""Measures, HAREM scoring and significance. Nothing here needs a language model."""

"""The three studies of Bossois (2010, 5.4.2), on any collection with true labels.

A `bench` holds what all runs share, `studies` says what each run measures, and `results` shows it.
"""

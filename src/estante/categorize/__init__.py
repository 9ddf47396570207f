"""Sorting documents into the user's categories, with no labelled examples."""

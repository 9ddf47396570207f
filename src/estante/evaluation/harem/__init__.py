"""HAREM, the evaluation of Portuguese name taggers: its measures, its test and its statistics."""

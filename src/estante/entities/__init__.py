"""The name tagger, its stored layer and the index of names."""

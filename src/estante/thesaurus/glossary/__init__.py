"""The user's glossary or ontology: its files, and its place in the collection."""

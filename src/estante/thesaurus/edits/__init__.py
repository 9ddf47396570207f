"""What people change in a thesaurus, kept apart from what is built so that it survives every rebuild."""

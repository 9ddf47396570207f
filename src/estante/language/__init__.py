"""All that differs between Portuguese and English: models, vectors, word lists and the token table."""

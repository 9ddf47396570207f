"""What a word is, and a text as numbers: the analyser, vectors, features, samples and their algebra."""

"""From text to rows of the token table: passages, words, the parser, then each language's repairs."""

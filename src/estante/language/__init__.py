"""All that differs by language: a profile for each, with its rules, lists and models; and the token table."""

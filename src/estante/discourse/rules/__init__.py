"""The rule sets by which `tree.interpret` can read a document: `full` and `thesis`."""

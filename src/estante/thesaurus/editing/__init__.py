"""Making edits of a thesaurus, one at a time or through a workbook."""

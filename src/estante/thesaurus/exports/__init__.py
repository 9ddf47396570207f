"""A thesaurus in the formats that other programs read. Adding one takes a function and an entry."""

BASE_URI = "urn:estante:term:"
#: Each takes a thesaurus, a path or None, and the most links of a term or None. SKOS also takes a base URI.
EXPORTERS = {
    "csv": "plain:write_csv",
    "skos": "skos:write_skos",
    "solr": "plain:write_solr",
    "xml": "plain:write_xml",
    "word2vec": "plain:write_word2vec",
}

"""The local web page and its JSON API: a thin shell over the Python API."""

"""One module for each screen. A route reads its parameters, calls the API and names a template."""

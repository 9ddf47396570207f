"""Where what is fetched is kept. No document's text is ever put there."""

import os
from pathlib import Path


def cache_folder() -> Path:
    """``ESTANTE_CACHE``, else the system's place for a user's caches."""
    import platformdirs

    return Path(os.environ.get("ESTANTE_CACHE") or platformdirs.user_cache_path("estante"))

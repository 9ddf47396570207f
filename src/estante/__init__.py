"""Estante sorts, searches and makes sense of unlabelled Portuguese and English documents.

The public names are listed in ``__init__.pyi``. Each is imported on first use, so that a program
pays only for the features that it calls.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

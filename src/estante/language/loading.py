"""Loading a spaCy model for one of its components."""

from collections.abc import Sequence

import spacy
from thinc.api import use_ops

from estante.errors import EstanteError
from estante.language.models import Language


def load_model(language: Language, needed: str, unused: Sequence[str]) -> spacy.Language:
    """The language's pipeline, which must have the component `needed`, without those `unused`."""
    model = language.model()
    try:
        # NumPy's BLAS multiplies these matrices faster than the one that spaCy brings.
        with use_ops("numpy", use_blis=False):
            nlp = spacy.load(model, exclude=unused)
    except (OSError, ValueError, EOFError) as error:
        raise EstanteError("language.unloadable-model", folder=model, reason=error) from error
    if needed not in nlp.pipe_names:
        usual = language.profile.spacy_model
        raise EstanteError("language.missing-component", folder=model, component=needed, model=usual)
    return nlp

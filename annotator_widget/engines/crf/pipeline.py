"""Loading a spaCy pipeline, with errors that say what to do."""

from __future__ import annotations

import re

import spacy
from spacy.language import Language

from annotator_widget.corpus.errors import AnnotatorError

# The default tokenizers of Japanese, Korean, Thai and Vietnamese need other packages.
_RULE_TOKENIZER = {"nlp": {"tokenizer": {"@tokenizers": "spacy.Tokenizer.v1"}}}


def load_pipeline(language: str, pipeline: str | None) -> Language:
    if pipeline is None:
        return _blank(language)
    try:
        return spacy.load(pipeline)
    except (OSError, ImportError, AttributeError, TypeError, ValueError) as error:
        raise AnnotatorError(
            f"Cannot load the spaCy pipeline {pipeline!r}. Install it with "
            f"`python -m spacy download {pipeline}`, or set pipeline=None to work without one."
        ) from error


def _blank(language: str) -> Language:
    without_region = re.split("[-_]", language)[0].lower()
    try:
        return spacy.blank(without_region, config=_RULE_TOKENIZER)
    except (ImportError, AttributeError) as error:
        raise AnnotatorError(
            f"spaCy does not know the language {language!r}. "
            "Give a code such as 'en' or 'es', or 'xx' for any language."
        ) from error

"""The engine that needs no download: a CRF, logistic regression and Doc2Vec."""

from annotator_widget.engines.crf.engine import CrfEngine

__all__ = ["CrfEngine"]

"""A frozen transformer, cached word vectors, and small heads that learn online."""

from annotator_widget.engines.neural.engine import NeuralEngine

__all__ = ["NeuralEngine"]

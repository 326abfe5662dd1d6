"""Models that learn from done sentences."""

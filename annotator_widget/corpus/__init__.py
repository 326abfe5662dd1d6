"""Frozen values and pure functions on them. No I/O."""

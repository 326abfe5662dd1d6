"""Scoring and simulation."""

"""Persistence: one SQL database a project."""

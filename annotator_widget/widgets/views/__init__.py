"""The views of a project: explore, progress, audit and graph."""

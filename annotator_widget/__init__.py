"""Annotate entities and relations in JupyterLab while models learn in the background."""

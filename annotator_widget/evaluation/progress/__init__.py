"""How good the models are, and what more sentences would bring."""

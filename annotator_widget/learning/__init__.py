"""One step of active learning, and the thread that runs it."""

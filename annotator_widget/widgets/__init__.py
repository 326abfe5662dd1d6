"""Python widgets; `frontend/` holds their ES modules."""

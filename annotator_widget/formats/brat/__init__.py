"""The brat standoff and configuration formats."""

"""What users do to a project: import, edit, queue, export."""

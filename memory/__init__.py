"""A project's library: documents, their passages, and search."""

"""Each citizen's private memory of a project."""

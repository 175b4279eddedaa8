"""Fetches, converts and keeps model files. Only this package knows about model families."""

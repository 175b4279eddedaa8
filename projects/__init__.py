"""Organisations and their walls, projects, threads, runs and the chronicle."""

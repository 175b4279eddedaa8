"""Parsers run in child processes, where a crash, a hang or a glut of memory harms no one."""

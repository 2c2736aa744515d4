"""Reads the archive and the current task, for people."""

"""Reads the files of an install. Nothing here writes."""

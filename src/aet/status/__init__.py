"""Reports on an install: its health, and what to do next."""

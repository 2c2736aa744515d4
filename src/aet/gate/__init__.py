"""Audits of commits, not of one task in one working tree: a branch in CI, or the files staged for a commit."""

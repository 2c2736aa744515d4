"""The life of a task: draft, approve, verify, finish, accept, archive."""

"""Teams: a session whose graph a captain edits, and whose steps members perform."""

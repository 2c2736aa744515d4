"""The files under `.agt/`, which are the runtime's only state."""

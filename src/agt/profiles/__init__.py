"""The three profiles: fixed lines of stages."""

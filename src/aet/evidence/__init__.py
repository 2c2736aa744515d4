"""What really happened, from git and from running commands. It needs a folder, and no install."""

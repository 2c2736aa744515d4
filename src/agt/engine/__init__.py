"""One scheduler for every session. A profile is a linear graph; a team's is one that its captain edits."""

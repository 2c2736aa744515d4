"""The guard that hosts ask before each action. It runs that often, so it imports as little as it can."""

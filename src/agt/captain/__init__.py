"""The MCP server through which the user's own agent leads a team."""

"""What an agent works with: a contract, tools, a sandbox and a model."""

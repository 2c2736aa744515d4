"""What is particular to each agent host: its files, the events it sends and the answers it takes."""

"""The command line: options, the error boundary and rendering."""

"""Everything that a person reads, in English and Chinese side by side. One module for each topic."""

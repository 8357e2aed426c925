"""Built-in kinds, held to real API servers of each release."""

"""A plan as a Go module."""

"""A module for each export format, and in `base` what they share."""

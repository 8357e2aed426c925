"""The migrations of the tables for login."""

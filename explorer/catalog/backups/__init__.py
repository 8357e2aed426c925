"""Backups: a whole catalog in one file, which depends on no database and holds no index."""

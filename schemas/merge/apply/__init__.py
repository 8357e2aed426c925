"""Server-side apply: who owns each field, which changes conflict, and what is stored."""

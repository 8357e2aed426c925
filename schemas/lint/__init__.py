"""What the API server accepts in a schema, and people regret."""

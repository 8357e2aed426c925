"""Gets an import's files from elsewhere: a URL, a git repository or a cluster."""

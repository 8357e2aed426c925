"""What requests may say. The pages and the API share these, so they take the same parameters."""

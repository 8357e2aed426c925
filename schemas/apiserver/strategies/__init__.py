"""What the server does in each stage of a write, with a strategy for each family of kinds."""

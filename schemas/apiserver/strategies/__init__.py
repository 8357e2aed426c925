"""What the server does for each family of kinds."""

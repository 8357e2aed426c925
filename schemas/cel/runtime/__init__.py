"""Values, and checked expressions turned into closures that count their cost."""

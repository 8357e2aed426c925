"""Files for other tools and for people, made from a kind."""

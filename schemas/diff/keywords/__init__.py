"""The checks that compare two schemas at one path, a module for each family of keywords."""

"""Writes a reference as a static site, with the templates of the Kind page."""

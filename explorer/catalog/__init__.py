"""Imports, stores and searches sources. The only code that reaches the network."""

"""Proves that a changed rule, condition or pattern accepts all that the old one did."""

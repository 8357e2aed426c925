"""The engine: no Django, no network, and it never runs its input."""

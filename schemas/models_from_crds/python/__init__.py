"""A plan as a package of pydantic models."""

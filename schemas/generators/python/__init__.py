"""Python models to the declaration model. The source is parsed, and never run or imported."""

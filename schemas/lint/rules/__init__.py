"""The lint rules, one in each module, which is named after its finding code."""

"""The CEL of match conditions. A package, so that it is not loaded with the rules beside it."""

"""Whether a Python model agrees with a CRD that was written by hand, in both directions."""

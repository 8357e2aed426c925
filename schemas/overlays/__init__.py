"""Says what the patches of kustomizations drop without naming it."""

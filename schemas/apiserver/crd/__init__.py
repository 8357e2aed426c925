"""Is this CRD accepted? One file a stage; `check` owns the order."""

"""The `check` job: reads CRDs from files, and reports the API server's verdict and lint on each."""

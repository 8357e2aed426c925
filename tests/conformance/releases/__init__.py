"""CRDs, custom resources and CEL against the real API server of each release."""

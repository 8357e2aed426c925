"""The dry run of manifests: finds each object's schema, writes it, and reports what is stored."""

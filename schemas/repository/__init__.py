"""The dry run of many files, read as their owners read them: manifests, patches, charts, Flux."""

"""The `crd-explorer` command: each subcommand parses its options, calls a service and prints."""

"""Go source to declarations, without a Go toolchain."""

"""A reference to publish: its contents, and those as Markdown."""

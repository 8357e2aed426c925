"""The pages: each view parses its request, calls a service and renders a template."""

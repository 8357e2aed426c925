"""The REST API: each route parses its parameters, calls a service and answers with JSON."""

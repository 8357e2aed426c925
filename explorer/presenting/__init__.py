"""How a field is shown, on the pages and in an exported site alike. It needs no settings."""

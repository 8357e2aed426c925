"""`crd-explorer.toml`, and the findings that it or a comment says to ignore.

`reading` parses the file and `toml_lines` finds its keys' lines. `ignores` matches findings, to
which `comments` adds what the source says. Every command imports this file, so it has only a name.
"""

FILE_NAME = "crd-explorer.toml"

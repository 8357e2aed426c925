"""What import-linter's contracts in pyproject.toml cannot say."""

import subprocess
import sys

import grimp


def test_no_two_files_import_each_other():
    """Imports within functions, and those for types alone, count too."""
    graph = grimp.build_graph("explorer", "schemas", cache_dir=None)
    imports = {
        (importer, imported)
        for importer in graph.modules
        for imported in graph.find_modules_directly_imported_by(importer)
    }
    assert len(imports) > 1000
    assert sorted((a, b) for a, b in imports if a < b and (b, a) in imports) == []


def test_django_loads_only_once_a_command_opens_the_catalog():
    code = "import sys, explorer.startup; sys.exit('django' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0

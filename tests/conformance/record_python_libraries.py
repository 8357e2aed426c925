"""Records the CRDs that a library makes of the models in tests/generators/python/libraries.

Of kopf, kr8s and lightkube, which make none, it records the resources that they ask for.
Run it with an interpreter that has the library. cloudcoil needs Python 3.14.

    python tests/conformance/record_python_libraries.py kubecrd
"""

import importlib
import importlib.metadata
import json
import sys
from pathlib import Path

LIBRARIES = Path(__file__).parents[1] / "generators" / "python" / "libraries"

if __name__ == "__main__":
    library = sys.argv[1]
    sys.path[0] = str(LIBRARIES / f"{library}_app")
    recorded = {
        "version": importlib.metadata.version(library),
        "crds": importlib.import_module("main").crds(),
    }
    (LIBRARIES / f"{library}.json").write_text(json.dumps(recorded, indent=1) + "\n")

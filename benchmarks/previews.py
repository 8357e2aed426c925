import subprocess
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.comparison import Comparison
from tests.conformance import controller_gen
from tests.product import command, serving

_FIXTURES = Path(__file__).with_name("fixtures")
_CASES = (("small", "a small type", 0.1), ("pod", "a type with PodTemplateSpec", 0.25))


def previewing(folder: Path) -> Iterator[Comparison]:
    home = folder / "home"
    with serving(home) as site:
        for name, title, share_over_http in _CASES:
            source = (_FIXTURES / name / "types.go").read_text(encoding="utf-8")
            module = folder / name
            controller_gen.write_module(module, {"v1/types.go": source})
            generate = [controller_gen.binary(), "crd", "paths=./v1", "output:stdout"]
            peer = partial(subprocess.check_output, generate, cwd=module)
            body = {"language": "go", "files": {"types.go": source}}
            yield Comparison(
                f"Preview {title} over HTTP",
                partial(site.fetch, "/api/v1/preview/", body),
                "controller-gen",
                peer,
                target=share_over_http,
                rounds=41,
            )
            yield Comparison(
                f"Preview {title} in its module, cold command",
                partial(command, home, "preview", "v1", cwd=module, check=True),
                "controller-gen",
                peer,
                target=1,
                rounds=41,
            )

"""schemathesis, on every route of /api/schema/, against a server on loopback."""

import json
import subprocess

from tests.fuzz.mutation import SCALE, SEED
from tests.product import EXECUTABLE, command, environment, serving
from tests.samples import WIDGET


def without_urls(value):
    """The server is allowed no host either, so nothing is ever fetched."""
    if isinstance(value, dict):
        return {key: without_urls(item) for key, item in value.items() if key != "url"}
    return [without_urls(item) for item in value if item != "url"] if type(value) is list else value


def test_no_generated_request_gives_a_500(database, tmp_path):
    variables = {"CRD_EXPLORER_IMPORT_HOSTS": "", "CRD_EXPLORER_RATE_LIMIT": 0}
    variables |= database
    # Under this name it stands in for the default release, which would slow every search.
    arguments = "import", "-", "--name", "kubernetes"
    command(tmp_path, *arguments, stdin=WIDGET, check=True, **variables)
    with serving(tmp_path, **variables) as site:
        document = without_urls(site.json("/api/schema/?format=json"))
        (tmp_path / "api.json").write_text(json.dumps(document))
        phases = "fuzzing" if SCALE == 1 else "coverage,fuzzing"
        options = (
            f"--url {site.url} --checks not_a_server_error --phases {phases} --no-color "
            f"--max-examples {10 * SCALE} --seed {SEED} --generation-database none "
            "--max-redirects 0 --suppress-health-check all"
        )
        run = subprocess.run(
            [EXECUTABLE.with_name("schemathesis"), "run", "api.json", *options.split()],
            cwd=tmp_path,
            env=environment(tmp_path, no_proxy="*"),
            capture_output=True,
            text=True,
        )

    print(run.stdout)
    assert run.returncode == 0, run.stderr
    assert f"Tested: {sum(map(len, document['paths'].values()))}" in run.stdout

from tests.cli.diffing import write
from tests.conformance import planted_faults
from tests.conformance.apiserver import LIVE_RELEASE
from tests.conformance.rendered_repositories import report
from tests.rendering.building import BASE, CHART, CONFIG_MAP
from tests.rendering.test_helm import FILES
from tests.samples import WIDGET

THING = "---\napiVersion: example.com/v1\nkind: {}\nmetadata: {{name: {}}}\nspec: {{size: {}}}\n"


def test_a_rendered_repository_gets_the_servers_verdicts(apiserver, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    things = [("Widget", "a", 1), ("Widget", "b", "x"), ("Other", "c", 1)]
    write(
        {
            **BASE,
            "good/kustomization.yaml": "resources: [../base, all.yaml]\n",
            "good/all.yaml": (WIDGET + "".join(THING.format(*x) for x in things)).replace(
                "example.com", "rendered.example.com"
            ),
            "bad/kustomization.yaml": "resources: [../base]\nreplicas: [{name: web, count: -1}]\n",
            "far/kustomization.yaml": "resources: ['http://127.0.0.1:9/base.yaml']\n",
            "chart/Chart.yaml": CHART,
            "chart/templates/a.yaml": CONFIG_MAP + "data: {a: {{ 1 }}}\n",
        }
    )
    assert report(apiserver, tmp_path, [], str(LIVE_RELEASE)) == {
        ("both take", "rendered"): 3,
        ("both refuse", "rendered"): 3,
        ("neither has the kind", "rendered"): 1,
    }


def test_planted_faults_are_found_at_their_lines(apiserver, tmp_path):
    write({str(tmp_path / name): content for name, content in (BASE | FILES).items()})
    counts = planted_faults.report(apiserver, tmp_path, [], str(LIVE_RELEASE), 3, at_once=4)
    assert counts["both refuse"] == counts["at the planted line"] > 0
    assert not any(word.startswith("only") for word in counts)

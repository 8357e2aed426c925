from tests.rendering.building import (
    BASE,
    CONFIG_MAP,
    DEPLOYMENT,
    built,
    codes,
    faults,
    flux,
    patch,
    values,
)

SYNC = "clusters/prod/apps.yaml"


def test_flux_sets_its_fields_in_place_of_the_kustomizations_own():
    more = (
        "  targetNamespace: shop\n  namePrefix: a-\n  nameSuffix: -z\n  components: [../tty]\n"
        "  images: [{name: nginx, newTag: '2'}]\n  commonMetadata: {labels: {team: web}}\n"
        "  patches:\n    - target: {kind: Deployment, name: web}\n"
        '      patch: \'[{"op": "add", "path": "/spec/replicas", "value": 3}]\'\n'
    )
    own = "namespace: x\nnamePrefix: x-\nimages: [{name: nginx, newName: mirror, newTag: '1'}]\n"
    rendered = built(
        {
            **BASE,
            "base/kustomization.yaml": f"resources: [web.yaml, ../outside.yaml]\n{own}",
            "outside.yaml": CONFIG_MAP,
            "tty/kustomization.yaml": "kind: Component\npatches: [{path: patch.yaml}]\n",
            "tty/patch.yaml": patch("        - {name: web, tty: true}\n"),
            SYNC: flux("apps", "./base", more),
        }
    )
    assert faults(rendered) == []
    assert [each.tool for each in rendered.builds] == ["flux"]
    (web,) = values(rendered, "Deployment")
    assert web["metadata"] == {"name": "a-web-z", "namespace": "shop", "labels": {"team": "web"}}
    assert web["spec"]["template"]["metadata"]["labels"] == {"app": "web"}
    (container,) = web["spec"]["template"]["spec"]["containers"]
    assert (container["image"], container["tty"], web["spec"]["replicas"]) == ("mirror:2", True, 3)


def test_a_folder_without_a_kustomization_is_listed_as_flux_lists_it():
    rendered = built(
        {
            **{f"apps/{name}": content for name, content in BASE.items()},
            "apps/base/unlisted.yaml": "not: an object\n",
            "apps/deep/er/settings.yml": CONFIG_MAP,
            "apps/.sops.yaml": "creation_rules: []\n",
            "apps/notes/values.yaml": "not: an object\n",
            "apps/left-out.yaml": "not: an object\n",
            ".sourceignore": "notes/\n",
            SYNC: flux("apps", "apps/"),
        },
        "clusters",
        is_excluded=lambda name: name == "apps/left-out.yaml",
    )
    assert faults(rendered) == []
    assert sorted(each.value["kind"] for each in rendered.documents) == ["ConfigMap", "Deployment"]


def test_a_parents_patch_reaches_the_child_and_faults_are_at_fluxs_own_lines():
    child = (
        "  commonMetadata:\n    labels:\n      team: a b\n"
        "  patches:\n    - target: {kind: Deployment}\n      patch: |\n"
        "        - op: add\n          path: /spec/replicas\n          value: many\n"
    )
    parent = (
        "  patches:\n    - target: {kind: Kustomization, name: apps}\n      patch: |\n"
        "        - {op: add, path: /spec/targetNamespace, value: shop}\n"
    )
    files = {
        "clusters/prod/flux-system/kustomization.yaml": "resources: [sync.yaml]\n",
        "clusters/prod/flux-system/sync.yaml": flux("flux-system", "./clusters/prod", parent),
    }
    rendered = built(BASE | files | {SYNC: flux("apps", "./base", child)})
    assert [each["metadata"]["namespace"] for each in values(rendered, "Deployment")] == ["shop"]
    assert faults(rendered) == [(SYNC, "value: many"), (SYNC, "team: a b")]


def test_an_artifact_is_made_of_the_repositorys_files():
    generator = (
        "apiVersion: source.extensions.fluxcd.io/v1beta1\nkind: ArtifactGenerator\n"
        "metadata: {name: all}\nspec:\n"
        "  sources: [{alias: git, kind: GitRepository, name: flux-system}]\n"
        "  artifacts:\n    - name: apps\n      copy:\n"
        "        - {from: '@git/base/**', to: '@artifact/shared/'}\n"
        "        - {from: '@git/apps/prod/', to: '@artifact/'}\n"
    )
    rendered = built(
        {
            **BASE,
            "base/web.yaml": f"{DEPLOYMENT}          colour: red\n",
            "apps/prod/kustomization.yaml": "resources: [../shared]\n",
            SYNC: generator + flux("apps", "./prod", source="{kind: ExternalArtifact, name: apps}"),
        }
    )
    assert faults(rendered) == [("base/web.yaml", "colour: red")]


def test_a_path_that_is_not_there_fails_and_another_repository_is_only_noted():
    other = flux("other", "./", source="{kind: GitRepository, name: theirs}")
    rendered = built({SYNC: flux("apps", "./gone") + other})
    assert codes(rendered) == ["render-failed", "render-source-elsewhere"]
    assert faults(rendered)[0] == (SYNC, "path: ./gone")


def test_flux_reads_nothing_outside_its_source(tmp_path):
    (tmp_path / "outside.yaml").write_text(CONFIG_MAP)
    top = f"resources:\n  - {tmp_path}/outside.yaml\n"
    rendered = built({"apps/kustomization.yaml": top, SYNC: flux("apps", "./apps")})
    assert (codes(rendered), rendered.documents) == (["render-failed"], [])

"""Repositories of many apps, each with its own Flux Kustomization, in the usual layouts."""

OWN = {"kind": "GitRepository", "name": "flux-system"}


def _object(api_version, kind, name, **body):
    return {"apiVersion": api_version, "kind": kind, "metadata": {"name": name}, **body}


def _pod(name, **container):
    return _object("v1", "Pod", name, spec={"containers": [{"name": "${APP}", **container}]})


def _app(name, path, source, **post_build):
    post_build = post_build or {"substitute": {"APP": name}}
    spec = {"path": path, "sourceRef": source, "postBuild": post_build}
    flux = _object("kustomize.toolkit.fluxcd.io/v1", "Kustomization", name, spec=spec)
    return {"flux.yaml": flux, "base/pod.yaml": _pod(name, image="a")}


def overlay(name):
    """With a base that only its overlay makes whole."""
    patched = {"resources": ["../base"], "patches": [{"path": "patch.yaml"}]}
    return _app(name, f"./apps/{name}/prod", OWN) | {
        "base/pod.yaml": _pod(name),
        "base/kustomization.yaml": {"resources": ["pod.yaml"]},
        "prod/patch.yaml": _pod(name, image="a"),
        "prod/kustomization.yaml": patched,
    }


def own_variables(name):
    app = _app(
        name, f"./apps/{name}/base", OWN, substituteFrom=[{"kind": "ConfigMap", "name": "a"}]
    )
    return app | {"variables.yaml": _object("v1", "ConfigMap", "a", data={"APP": name})}


def artifact(name):
    copy = {"from": f"@own/apps/{name}/base/**", "to": "@artifact/"}
    spec = {"sources": [OWN | {"alias": "own"}], "artifacts": [{"name": name, "copy": [copy]}]}
    generator = _object("source.extensions.fluxcd.io/v1beta1", "ArtifactGenerator", name, spec=spec)
    return _app(name, "./", {"kind": "ExternalArtifact", "name": name}) | {"source.yaml": generator}


def source_elsewhere(name):
    return _app(name, f"./deploy-{name}", {"kind": "OCIRepository", "name": name})


def apps(size, layout=overlay):
    names = (f"app{number}" for number in range(size))
    return {f"apps/{x}/{path}": each for x in names for path, each in layout(x).items()}

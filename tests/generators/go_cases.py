"""Go sources whose CRDs are known from the real controller-gen.

A file in fixtures/ holds sections that start with `-- name --`. A plain name holds the types of
one package, to which a header and the kind Widget are added. `name/folder/file.go` is a whole file.
"""

import json
import re
from functools import cache
from pathlib import Path

from schemas.generators import codes
from schemas.generators.preview import PreviewOptions
from schemas.generators.releases import DEFAULT_RELEASE
from tests.generators.previews import preview

FIXTURES = Path(__file__).parent / "fixtures"
RECORDED = FIXTURES / "recorded.json"
FAILS = "fails"
GO_MOD = {"go.mod": "module example.com/operator\n"}
# The options that the cases in the file of the same name are run with.
OPTIONS = {
    "with_options": {
        "embedded_metadata": True,
        "allow_floats": True,
        "ignore_unexported_fields": True,
        "max_description_length": 31,
    }
}
_IMPORTS = {
    "corev1": "k8s.io/api/core/v1",
    "metav1": "k8s.io/apimachinery/pkg/apis/meta/v1",
    "unstructured": "k8s.io/apimachinery/pkg/apis/meta/v1/unstructured",
    "resource": "k8s.io/apimachinery/pkg/api/resource",
    "runtime": "k8s.io/apimachinery/pkg/runtime",
    "intstr": "k8s.io/apimachinery/pkg/util/intstr",
    "apiextensionsv1": "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1",
    "json": "encoding/json",
    "time": "time",
    "net": "net",
}
_WIDGET = """type Widget struct {
\tmetav1.TypeMeta   `json:",inline"`
\tmetav1.ObjectMeta `json:"metadata,omitempty"`
\tSpec Spec `json:"spec"`
}

"""


def package(name, types):
    """The files of a case whose `types` declare Spec, or Widget itself."""
    body = types if "type Widget struct" in types else _WIDGET + types
    imports = "".join(f'\t{a} "{path}"\n' for a, path in _IMPORTS.items() if f"{a}." in body)
    header = f"// +groupName={name}.example.com\npackage v1\n\nimport (\n{imports})\n\n"
    return {f"{name}/types.go": header + body}


@cache
def cases(file):
    found = {}
    pieces = re.split(r"^-- (\S+) --\n", (FIXTURES / f"{file}.txt").read_text("utf-8"), flags=re.M)
    for name, text in zip(pieces[1::2], pieces[2::2], strict=True):
        files = {name: text} if "/" in name else package(name, text)
        found.setdefault(name.partition("/")[0], {}).update(files)
    return found


def case_files():
    return sorted(path.stem for path in FIXTURES.glob("*.txt"))


def options_for(file, release=DEFAULT_RELEASE):
    return PreviewOptions(release, **OPTIONS.get(file, {}))


def ours(files, options):
    result = preview(GO_MOD | files, "go", options)
    return FAILS if generator_errors(result) else comparable(result.crds, options)


def generator_errors(result):
    """Advice has errors too, for CRDs that controller-gen makes and the server refuses."""
    own = vars(codes).values()
    return [each for each in result.findings if each.severity == "error" and each.code in own]


def comparable(crds, options):
    """Checks and removes what every CRD has, so that one recording serves several releases."""
    crds = json.loads(json.dumps(sorted(crds, key=lambda crd: crd["metadata"]["name"])))
    for crd in crds:
        annotations = crd["metadata"]["annotations"]
        assert annotations.pop("controller-gen.kubebuilder.io/version") == options.release.version
        for version in crd["spec"]["versions"]:
            properties = version["schema"]["openAPIV3Schema"].get("properties", {})
            for name in ("apiVersion", "kind"):
                properties.get(name, {}).pop("description", None)
    return crds


@cache
def _recording():
    return json.loads(RECORDED.read_text("utf-8"))


def recorded(name, release):
    """A release is recorded only where it differs from the one after it."""
    outcomes = _recording()[name]
    return outcomes[min(each for each in outcomes if each >= release)]

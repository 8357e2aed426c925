"""Small projects to review, as texts by file name."""

from explorer.services.review import ReviewRequest, review
from schemas.documents import write_yaml
from schemas.generators.crd_files import crd_files
from schemas.generators.preview import PreviewOptions, PreviewRequest, generate
from schemas.loaders import InputFile
from schemas.reports import findings_in

TYPES = "api/v1/types.go"
COMMITTED = "config/crd/bases/example.com_widgets.yaml"
SAMPLE = "config/samples/widget.yaml"
SIZE = '\t// +kubebuilder:validation:Maximum=9\n\tSize int32 `json:"size"`\n'


def unsettable(name):
    bounds = "\t// +kubebuilder:validation:Minimum=5\n\t// +kubebuilder:validation:Maximum=1\n"
    return f'{bounds}\t{name.title()} *int32 `json:"{name},omitempty"`\n'


UNSETTABLE = unsettable("extra")


def types(fields=SIZE, kinds=("Widget",)):
    roots = "".join(
        f"// +kubebuilder:object:root=true\ntype {kind} struct {{\n"
        '\tmetav1.TypeMeta `json:",inline"`\n\tmetav1.ObjectMeta `json:"metadata,omitempty"`\n'
        '\tSpec Shared `json:"spec"`\n}\n\n'
        for kind in kinds
    )
    return (
        "// +groupName=example.com\npackage v1\n\n"
        'import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"'
        f"\n\n{roots}type Shared struct {{\n{fields}}}\n"
    )


def committed(source, **options):
    preview = generate(PreviewRequest({TYPES: source}, "go", PreviewOptions(**options)))
    return {f"config/crd/bases/{name}": data.decode() for name, data in crd_files(preview).items()}


def sample(kind="Widget", api_version="example.com/v1", **spec):
    head = {"apiVersion": api_version, "kind": kind, "metadata": {"name": "one"}}
    return write_yaml(head | {"spec": spec or {"size": 1}})


def kubebuilder(fields=SIZE, kinds=("Widget",)):
    source = types(fields, kinds)
    return {
        "go.mod": "module example.com/operator\n",
        TYPES: source,
        **committed(source),
        SAMPLE: sample(),
        "cmd/main.go": "package main\n\nfunc main() { this is never read\n",
        "config/manager/manager.yaml": "kind: Deployment\nspec: [never read\n",
    }


def as_files(texts):
    return [InputFile.of(name, text.encode()) for name, text in texts.items()]


def reviewed(texts, base=None, **options):
    request = ReviewRequest(files=as_files(texts), base=as_files(base or {}), **options)
    return review(request, None).to_json()


def faults(answer):
    return [(x["code"], x["file"]) for x in findings_in(answer) if x["severity"] != "info"]

import json
import posixpath
import re
from html import unescape

import pytest
from jsonschema import Draft7Validator
from markdown_it import MarkdownIt

from explorer.catalog.lookup import CATALOG
from explorer.presenting.panel import field_context
from explorer.reference.shapes import Shapes, compact
from explorer.reference.templates import rendered
from explorer.services.export import export
from explorer.services.export_formats.docs import DocsRequest
from schemas.documents import read_documents
from schemas.index.explain import explain_alone
from schemas.index.fields import index_kind
from tests.embedded_types.copying import copy_of
from tests.samples import PRESERVE, STRING, WIDGET, crd_yaml, inputs, loaded, obj

TRICKY = "# a | b\\| <b>c</b> [d](e) {{ f }} {% g %} *h* `i` &amp;\n\n- j\n\n```\nk"
FILES = {
    "secret-folder/widget.yaml": WIDGET,
    "odd.yaml": crd_yaml(**{"a|b": STRING | {"description": TRICKY, "pattern": "x|`y`\\|"}}),
}


def written(**options):
    exported = export(DocsRequest(**{"schema": inputs(FILES)} | options), None)
    return {file.name: file.content().decode() for file in exported.folder}


@pytest.mark.parametrize("form", ["site", "markdown"])
def test_every_link_leads_to_a_file_and_no_path_is_published(form):
    files = written(format=form, old=inputs({"old.yaml": WIDGET.replace("mode:", "gone:")}))
    links = 0
    for name, text in files.items():
        assert "secret-folder" not in text
        html = MarkdownIt().enable("table").render(text) if name.endswith(".md") else text
        for link in re.findall(
            r'(?:href|src|action)="([^"?#]+)', html * name.endswith(("md", "tml"))
        ):
            assert posixpath.normpath(posixpath.join(posixpath.dirname(name), link)) in files
            links += 1
    assert links > 10


def test_a_sample_passes_the_schema_beside_it():
    files = written()
    (sample,) = read_documents(files["samples/example.com/widget_v1.yaml"], "sample")
    validator = Draft7Validator(json.loads(files["schemas/example.com/widget_v1.json"]))
    assert validator.is_valid(sample.value)
    assert not validator.is_valid(sample.value | {"spec": {"size": "large"}})


def test_markdown_shows_any_text_as_it_is():
    page = written(format="markdown")["kinds/example.com/gadget_v1.md"]
    assert "{{" not in page
    tokens = MarkdownIt().enable("table").parse(page)
    name, _, told = [each for each in tokens if each.type == "inline"][-3:]
    assert {x.type for x in told.children} == {"text", "html_inline"}
    tags = {x.content for x in told.children if x.type == "html_inline"}
    assert tags == {"<br/>", "<code>", "</code>"}
    shown = [
        "".join(
            "\n" * (x.content == "<br/>") if x.type != "text" else x.content for x in y.children
        )
        for y in (name, told)
    ]
    assert shown == ["a|b", f"{TRICKY}\npattern: x|`y`\\|"]


def test_markdown_has_no_address_that_github_would_link_with_its_entities():
    told = "See https://example.com/a_b#c or www.example.com/#d."
    schema = inputs({"a.yaml": crd_yaml(a=STRING | {"description": told})})
    page = written(format="markdown", schema=schema)["kinds/example.com/gadget_v1.md"]
    assert told in unescape(page)
    assert not re.search(r"://|www\.", page)


def test_markdown_folds_a_copy():
    schema = inputs({"a.yaml": crd_yaml(spec=obj(pod=copy_of("PodSpec", "1.33")))})
    page = written(format="markdown", schema=schema)["kinds/example.com/gadget_v1.md"]
    assert "**Kubernetes' PodSpec** (1.33)" in page
    assert "`hostnameOverride`" in page
    assert "imagePullPolicy" not in page


def test_releases_of_kubernetes_give_their_changes():
    files = written(schema=(), kubernetes=["1.33-1.35"], kind="Pod", format="markdown")
    titles = re.findall("^## (.*)", files["changes.md"], re.MULTILINE)
    assert titles == ["Kubernetes 1.34 to Kubernetes 1.35", "Kubernetes 1.33 to Kubernetes 1.34"]
    assert "spec.hostnameOverride" in files["changes.md"].partition(titles[1])[2]


def test_an_old_side_that_cannot_be_read_is_no_pass():
    old = inputs({"old.yaml": WIDGET, "broken.yaml": "kind: CustomResourceDefinition\na: ["})
    exported = export(DocsRequest(schema=inputs(FILES), old=old), None)
    assert not exported.report["passed"]


def test_a_shape_with_its_slots_filled_is_the_kind_pages_panel():
    frozen = {"x-kubernetes-validations": [{"rule": "self == oldSelf"}]}
    probe, names = copy_of("Probe", descriptions=True), {"type": "array", "items": STRING}
    holders = {"type": "array", "items": obj(names=names, probe=probe)}
    kept = obj(inner=obj(b=STRING)) | PRESERVE
    alike = {"names": names, "one": holders, "another": holders, "kept": kept, "also": kept}
    runner = crd_yaml("Runner", spec=obj(a=obj(b=STRING) | frozen, c=probe, **alike))
    for kind in loaded(f"{WIDGET}---\n{runner}").kinds:
        shapes = Shapes()
        for field in index_kind(kind)[0]:
            copies = [each for each in field.ancestors() if each.copy]
            number, lengths = shapes.of(field, copies[-1] if copies else None)
            told = explain_alone(field)
            slots = [field.name, told["description"], *(field.path[:each] for each in lengths)]
            filled = re.sub(
                "\ufdd0(\\d)\ufdd0",
                lambda found, slots=slots: slots[int(found[1])],
                _words(list(shapes.numbers)[number].panel),
            )
            told["findings"] = [x | {"file": None, "path": None} for x in told["findings"]]
            wanted = _words(compact(rendered("kind/field.html", field_context(told))))
            assert filled.split() == wanted.split()


def _words(html):
    return unescape(re.sub("<[^>]*>", "", html))


def test_a_stored_source_has_the_changes_up_to_the_chosen_release(store):
    for release, field in (("1.0.0", "a"), ("1.10.0", "c"), ("1.2.0", "b"), ("2.0.0", "d")):
        store({"crd.yaml": crd_yaml(**{field: STRING})}, "demo", release)
    exported = export(DocsRequest(source=["demo@1.10.0"], format="markdown"), CATALOG)
    (changes,) = [each.content().decode() for each in exported.folder if each.name == "changes.md"]
    titles = re.findall("^## (.*)", unescape(changes), re.MULTILINE)
    assert titles == ["demo@1.2.0 to demo@1.10.0", "demo@1.0.0 to demo@1.2.0"]


def test_a_kind_that_has_gone_is_a_change_and_has_no_page(store):
    store({"crd.yaml": crd_yaml("Kept"), "gone.yaml": crd_yaml("Gone")}, "demo", "1.0.0")
    store({"crd.yaml": crd_yaml("Kept")}, "demo", "2.0.0")
    request = DocsRequest(source=["demo@2.0.0", "demo@1.0.0"], format="markdown")
    files = {each.name: each.content().decode() for each in export(request, CATALOG).folder}
    assert [x for x in files if x.startswith("kinds/")] == ["kinds/example.com/kept_v1.md"]
    assert unescape(files["index.md"]).startswith("# demo@2.0.0")
    assert "Gone v1" in files["changes.md"]


def test_the_reference_of_several_releases_of_kubernetes_is_that_of_the_newest():
    files = written(schema=(), kubernetes=["1.35-1.36"], kind="Workload", format="markdown")
    pages = [name for name in files if name.startswith("kinds/")]
    assert pages == ["kinds/scheduling.k8s.io/workload_v1alpha2.md"]
    assert "Workload v1alpha1" in files["changes.md"]


def test_a_field_named_like_the_root_has_its_rows():
    files = written(schema=inputs({"a.yaml": crd_yaml(**{".": obj(inner=STRING)})}))
    assert files["kinds/example.com/gadget_v1.html"].count(">inner</a>") == 1

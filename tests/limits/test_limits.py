"""One step past each limit gets a refusal that names it, under a cap on memory and CPU time."""

import gzip
import io
import json
import re
import struct
import tarfile
import zipfile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from schemas import limits
from schemas.documents import read_documents
from schemas.limits import MIB
from tests.environment import ROOT
from tests.limits import blowups
from tests.limits.capped import capped
from tests.limits.faces import API, HEAD, SCHEMA, Command, Given, answer, taking
from tests.samples import STRING, crd, obj, zipped

pytestmark = pytest.mark.usefixtures("warm")
IMPORT = API[0]
DRY_RUN = Command("dry-run OBJECT --schema SCHEMA")
PREVIEW = Command("preview SOURCE")
LONG = "a" * 100_000


# What a face makes of input: nothing, an answer that names a limit, or an answer that needs none.
UNUSABLE, STOPPED, ANSWERED = "unusable", "stopped", "answered"


def outcome(reply):
    said = reply.text + reply.errors
    if reply.status in (2, 400, 413):
        return UNUSABLE
    assert reply.status in (0, 1, 200), said[:1000]
    if "limit-exceeded" not in said:
        return ANSWERED
    assert reply.status == 1 or '"passed":false' in said or "text/html" in reply.content_type
    return STOPPED


def assert_named(call, words, expected=UNUSABLE, **caps):
    reply = capped(call, **caps)
    said = reply.text + reply.errors
    assert (words in said, outcome(reply)) == (True, expected), said[:1000]
    return reply


def job_of(face):
    """The command's name, whichever face it is."""
    name = re.search(r"(?:/api/v1)?/?([a-z-]+)", str(face))[1]
    return {"sources": "import", "compare": "diff", "exports": "export"}.get(name, name)


def packed_zeros(size, head=b""):
    """gzip members in a row are one stream, which spares compressing it all."""
    whole, rest = divmod(size, MIB)
    return gzip.compress(head + bytes(rest)) + gzip.compress(bytes(MIB)) * whole


def tar_header(size, kind=tarfile.REGTYPE, name="a.txt"):
    header = tarfile.TarInfo(name)
    header.size, header.type = size, kind
    return header.tobuf(tarfile.GNU_FORMAT)


def nested_zips(depth):
    return zipped({"a.zip": nested_zips(depth - 1)} if depth > 1 else {"a.yaml": SCHEMA})


def many_folders():
    """A zip of one folder, with that entry of its table of contents repeated."""
    one = zipped({"a/": ""})
    start, end = one.index(b"PK\1\2"), one.index(b"PK\5\6")
    entries = one[start:end] * (limits.ARCHIVE_MEMBERS + 1)
    return one[:start] + entries + one[end : end + 12] + struct.pack("<IIH", len(entries), start, 0)


def long_path():
    return crd(**{"a" * (limits.PATH_CHARACTERS + 1): STRING})


FILES = {
    "larger than 256 MiB": lambda: packed_zeros(limits.FILE_BYTES + 1),
    "protobuf larger than 64 MiB": lambda: packed_zeros(limits.PROTOBUF_BYTES - 4, b"\n\x032.0"),
    "unpack to more than 1024 MiB": lambda: packed_zeros(0, tar_header(limits.UNPACKED_BYTES + 1)),
    "more than 100,000 members": many_folders,
    "nest more than 3 deep": lambda: nested_zips(limits.ARCHIVE_DEPTH + 1),
    "header is larger than 64 KiB": lambda: packed_zeros(2048 * MIB, tar_header(2048 * MIB, b"x")),
    "json nest more than 200 deep": lambda: blowups.nested(limits.NESTING + 1),
    "yaml nest more than 200 deep": lambda: f"a: {blowups.nested(limits.NESTING)}",
    "more than 10,000,000 of the marks": lambda: "[" + "0," * limits.MARKS_PER_FILE + "0]",
    "more than 10,000 actions": lambda: "{{ a }}\n" * (limits.TEMPLATE_ACTIONS + 1) + SCHEMA,
    "more than 5,000 characters": long_path,
    "More than 200 references in a row": lambda: blowups.references(200, lambda each: each),
    "more than 100,000 fields": lambda: blowups.references(16),
    "more than 10,000,000 fields": lambda: blowups.references(17, kinds=101),
    "cycles more than 10,000,000 fields": lambda: blowups.cycles(12, kinds=101),
}


@pytest.mark.parametrize("case", FILES)
def test_an_uploaded_file(case):
    words = re.sub("^(protobuf|json|yaml|cycles) ", "", case)
    # One kind with too many fields is indexed less deeply, and the rest are refused.
    expected = ANSWERED if case == "more than 100,000 fields" else UNUSABLE
    assert_named(lambda: IMPORT(Given(FILES[case]())), words, expected)


@pytest.mark.parametrize(
    ("line", "words", "expected"),
    [
        ("{{ a }}" + "b" * 100, '"kinds":1', ANSWERED),
        ("{{/* " + "b" * 100, '"syntax"', UNUSABLE),
        ("k%d: 1\n{{ a }}\n", '"kinds":1', ANSWERED),
    ],
)
def test_a_template_within_the_limit_is_not_read_once_for_each_action(line, words, expected):
    text = SCHEMA + "a: " * ("%" not in line)
    text += "".join(line.replace("%d", str(n)) for n in range(limits.TEMPLATE_ACTIONS))
    assert_named(lambda: IMPORT(Given(text)), words, expected, seconds=10)


def aliased_values(count):
    thousands, rest = divmod(count, 1000)
    return f"a: &a [{'&b 0,' * 999}]\nb: [{'*a,' * thousands}{'*b,' * rest}]\n"


def test_at_the_limits_input_is_read():
    assert read_documents(blowups.nested(limits.NESTING), "a")
    assert read_documents(f"- {blowups.nested(limits.NESTING - 1)}", "a")
    assert read_documents(aliased_values(limits.ALIASED_VALUES), "a")
    assert IMPORT(Given(nested_zips(limits.ARCHIVE_DEPTH))).status == 200


def test_a_zip_member_is_read_no_further_than_it_claims():
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_BZIP2) as archive:
        archive.writestr("a.yaml", bytes(200 * MIB))
    data = buffer.getvalue().replace(struct.pack("<I", 200 * MIB), struct.pack("<I", 9000))
    assert_named(lambda: IMPORT(Given(data)), "archive-unreadable", memory=180 * MIB)


def test_a_file_on_disk_is_refused_unread(tmp_path):
    with (tmp_path / "a.go").open("wb") as file:
        file.truncate(limits.FILE_BYTES + 1)
    for command in ("check", "preview"):
        call = Command(f"{command} {file.name}")
        assert_named(lambda: call(Given()), "larger than 256 MiB", memory=64 * MIB)  # noqa: B023


def test_a_request(client):
    def oversized():
        return answer(client.post(IMPORT.path, CONTENT_LENGTH=str(limits.UPLOAD_BYTES + 1)))

    def numerous():
        files = [SimpleUploadedFile("a", b"") for _ in range(limits.UPLOAD_FILES + 1)]
        return answer(client.post(IMPORT.path, {"files": files}))

    assert_named(oversized, "512 MiB")
    assert_named(numerous, "10,000 files")


ALIASES = {
    "1,000,000 values": (aliased_values(limits.ALIASED_VALUES + 1), 1),
    "3,000,000 values, over all": (aliased_values(limits.ALIASED_VALUES // 2), 7),
    "128 MiB of text": (blowups.aliases(12, leaf="a" * 40_000), 1),
}


@pytest.mark.parametrize("face", [IMPORT, DRY_RUN], ids=str)
@pytest.mark.parametrize("limit", ALIASES)
def test_aliases(limit, face):
    text, copies = ALIASES[limit]
    given = Given(blowups.in_schema(text, copies), blowups.in_object(text, copies))
    given = given if face is IMPORT else Given(object=given.object)
    assert_named(lambda: face(given), f"Aliases expand to more than {limit}")


@pytest.mark.parametrize("line", ["import SCHEMA", "check SCHEMA", "dry-run SCHEMA"])
def test_files_share_the_limits_of_their_input(line, monkeypatch):
    monkeypatch.setattr(limits, "ALIASED_VALUES_PER_INPUT", 5000)
    monkeypatch.setattr(limits, "MARKS_PER_INPUT", 50_000)
    for text, words in (
        (aliased_values(1000), "5,000 values, over all"),
        (f"a: [{'0,' * 10_000}]", "The files have more than 50,000"),
    ):
        given = Given(zipped({f"{n}.yaml": SCHEMA + text for n in range(6)}))
        assert_named(lambda: Command(line)(given), words, STOPPED)  # noqa: B023


DOUBLING_TEXT = blowups.aliases(40, leaf="a" * 40_000)


@pytest.mark.parametrize("face", taking("SCHEMA"), ids=str)
def test_every_face_refuses_an_aliased_schema(face):
    assert_named(lambda: face(Given(blowups.in_schema(DOUBLING_TEXT))), "Aliases expand to more")


@pytest.mark.parametrize("face", taking("OBJECT"), ids=str)
def test_every_face_refuses_an_aliased_object(face):
    given = Given(object=blowups.in_object(DOUBLING_TEXT))
    # A review still has its CRD to answer for.
    expected = STOPPED if job_of(face) == "review" else UNUSABLE
    assert_named(lambda: face(given), "Aliases expand to more", expected)


@pytest.mark.parametrize("face", taking("SCHEMA"), ids=str)
def test_no_face_repeats_a_long_name_in_every_path(face):
    names = [f"f{n}" for n in range(3000)]
    schema = crd(spec=obj(**{LONG * 3: obj(**dict.fromkeys(names, STRING))}))
    manifest = pod([]) | {"spec": {LONG * 3: dict.fromkeys(names, 1)}}
    given = Given(schema) if "OBJECT" not in str(face) else Given(object=manifest)
    # The limit is on paths that are written out, which `check` and the cases below have no need of.
    expected = {"check": ANSWERED, "dry-run": STOPPED, "merge": STOPPED}.get(job_of(face), UNUSABLE)
    if job_of(face) == "review":
        expected = STOPPED if "OBJECT" in str(face) else ANSWERED
    if "manifests" in str(face) or "--openapi" in str(face):
        expected = ANSWERED
    assert capped(lambda: outcome(face(given))) == expected


def required_twice(target):
    return blowups.doubled(target) | {"required": ["a", "b"]}


DOUBLING_SCHEMAS = {
    "properties": blowups.references(40, required_twice),
    "allOf": blowups.references(40, lambda each: {"allOf": [each, dict(each)]}),
    "elements": blowups.references(40, lambda each: {"items": each, "additionalProperties": each}),
    "cycles": blowups.cycles(30),
    "kinds": blowups.references(15, kinds=1000),
}


@pytest.mark.parametrize("face", taking("SCHEMA"), ids=str)
def test_every_face_ends_on_references_that_double(face, monkeypatch):
    """What follows references only as far as it needs to gives its answer, and no refusal."""
    monkeypatch.setattr(limits, "FIELDS_PER_KIND", 2000)
    monkeypatch.setattr(limits, "FIELDS_PER_IMPORT", 200_000)
    monkeypatch.setattr("schemas.exports.sample_values.VALUES_PER_SAMPLE", 2000)
    deep = f"{HEAD}spec: {'{a: ' * 30}{{}}{'}' * 30}\n"
    outcomes = capped(
        lambda: {name: outcome(face(Given(each, deep))) for name, each in DOUBLING_SCHEMAS.items()}
    )
    expected = dict.fromkeys(DOUBLING_SCHEMAS, ANSWERED)
    if job_of(face) in ("check", "review"):
        expected = dict.fromkeys(DOUBLING_SCHEMAS, UNUSABLE)  # None of them is a CRD.
    elif "sample" in str(face):
        expected = dict.fromkeys(DOUBLING_SCHEMAS, UNUSABLE) | {"elements": ANSWERED}
    elif "--declared" not in str(face) and "--openapi" not in str(face):
        expected["kinds"] = UNUSABLE
        if job_of(face) in ("dry-run", "merge") or "manifests=" in str(face):
            expected["allOf"] = STOPPED
    assert outcomes == expected


@pytest.mark.parametrize(
    ("items", "objects", "words", "expected"),
    [(10_000, 1, "over 500,000 values", STOPPED), (40, 1000, "over 3,000,000 values", UNUSABLE)],
)
def test_defaults_count_by_their_size(items, objects, words, expected):
    item = obj(a=STRING | {"default": LONG * 10})
    schema = crd(spec=obj(items={"type": "array", "items": item}))
    given = Given(schema, blowups.in_object(f"items: [{'{},' * items}]", objects))
    assert_named(lambda: DRY_RUN(given), words, expected)


def test_samples_together(monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", MIB)
    many = {"type": "array", "minItems": 100, "items": STRING | {"minLength": 4000}}
    crds = [crd(f"K{n}", spec=obj(a=many) | {"required": ["a"]}) for n in range(3)]
    given = Given("".join(map(json.dumps, crds)))
    assert_named(lambda: Command("export sample --schema SCHEMA")(given), "more than 1 MiB")


def test_alternatives_that_double():
    given = Given(DOUBLING_SCHEMAS["allOf"])
    assert_named(lambda: DRY_RUN(given), "Over 21,600 alternatives", STOPPED)


def embedded_twice():
    return re.sub('json:"[ab]"', 'json:",inline"', blowups.go_types(40))


SOURCES = {
    "more than 100,000 fields": ("a.go", lambda: blowups.go_types(16)),
    "python more than 100,000 fields": ("a.py", lambda: blowups.python_types(16)),
    "more than 1,000,000 steps": ("a.go", lambda: blowups.go_types(40, kinds=300)),
    "embedded more than 1,000,000 steps": ("a.go", embedded_twice),
    "nest more than 90 deep": ("a.go", lambda: blowups.go_types(90, names="A")),
    "more than 128 MiB": ("a.go", lambda: blowups.go_types(14, comment=f"// {LONG}\n")),
    "larger than 16 MiB": ("a.go", lambda: blowups.go_types(1).ljust(limits.GO_FILE_BYTES + 1)),
    "larger than 2 MiB": ("a.py", lambda: "1\n" * (limits.PYTHON_FILE_BYTES // 2) + "1"),
}


@pytest.mark.parametrize("case", SOURCES)
def test_source_code(case):
    name, text = SOURCES[case]
    words = re.sub("^(python|embedded) ", "", case)
    expected = UNUSABLE if case == "larger than 16 MiB" else STOPPED
    assert_named(lambda: PREVIEW(Given(source=text(), source_name=name)), words, expected)


def test_source_files_together(monkeypatch):
    monkeypatch.setattr(limits, "SOURCE_BYTES", MIB)
    given = Given(source=zipped({"a.go": " " * MIB, "b.go": " "}), source_name="a.zip")
    assert_named(lambda: PREVIEW(given), "hold more than 1 MiB")


@pytest.mark.parametrize("face", taking("SOURCE"), ids=str)
@pytest.mark.parametrize("name", ["a.go", "a.py"])
def test_every_face_refuses_types_that_double(face, name, monkeypatch):
    monkeypatch.setattr(limits, "FIELDS_PER_KIND", 2000)
    text = (blowups.go_types if name == "a.go" else blowups.python_types)(40)
    given, expected = (
        Given(source=text, source_name=name),
        UNUSABLE if job_of(face) in ("diff", "review") else STOPPED,
    )
    assert_named(lambda: face(given), "more than 2,000 fields", expected)


LOOPS = "".join(f"[0,1,2,3,4,5,6,7,8,9].all(x{n}," for n in range(12)) + "true" + ")" * 12


@pytest.mark.parametrize(
    ("line", "rule", "words"),
    [
        ("check SCHEMA", LOOPS, "over the budget of 10,000,000"),
        ("check SCHEMA", "(" * 251 + "true" + ")" * 251, "nested"),
        ("check SCHEMA", "true".rjust(100_000) + "0", "100,000 characters"),
        ("dry-run OBJECT --schema SCHEMA", LOOPS, "call cost exceeds limit"),
        (
            "dry-run OBJECT --schema SCHEMA",
            "['a']" + ".map(x, x + x)" * 40 + " != []",
            "cost limit",
        ),
    ],
    ids=["estimate", "nesting", "length", "cost", "doubling"],
)
def test_cel(line, rule, words):
    # These limits are the API server's own, so the answer is its refusal.
    given = Given(blowups.with_rule(rule))
    assert assert_named(lambda: Command(line)(given), words, ANSWERED).status == 1


def test_a_json_patch_that_doubles():
    copies = [{"op": "copy", "from": "/spec", "path": f"/spec/{n}"} for n in range(40)]
    merge = Command("merge OBJECT OTHER_OBJECT --engine json-patch")
    assert_named(lambda: merge(Given(other_object=json.dumps(copies))), "3,145,728 bytes", STOPPED)
    preview = Command("preview SOURCE --patch OTHER_OBJECT")
    given = Given(source=blowups.go_types(1), other_object=json.dumps(copies))
    assert assert_named(lambda: preview(given), "4 MiB", ANSWERED).status == 1


def pod(containers):
    head = {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "a"}}
    return head | {"spec": {"containers": containers}}


@pytest.mark.parametrize(
    ("engine", "containers", "words"),
    [
        ("strategic", [{"name": f"c{n}"} for n in range(10_001)], "10,000"),
        ("kustomize", [{"name": "a"}, {"image": "b"}] * 2000, "2,000,000"),
    ],
    ids=["strategic", "kustomize"],
)
def test_long_lists_in_a_merge(engine, containers, words):
    merge = Command(f"merge OBJECT OBJECT --engine {engine}")
    assert_named(lambda: merge(Given(object=pod(containers))), words, STOPPED)


def test_a_sequence_of_applies(client):
    steps = [{"manager": "a", "object": pod([])}] * (limits.APPLY_STEPS + 1)
    post = "/api/v1/merge/", {"steps": steps}, "application/json"
    assert_named(lambda: answer(client.post(*post)), "no more than 50")


def test_a_sample_that_doubles():
    given = Given(blowups.references(40, required_twice, leaf=obj()))
    assert_named(lambda: Command("export sample --schema SCHEMA")(given), "200,000")


def test_the_cap_ends_what_passes_it():
    with pytest.raises(AssertionError, match="MemoryError"):
        capped(lambda: len(bytearray(200 * MIB)), memory=100 * MIB)
    with pytest.raises(AssertionError, match="SIGXCPU"):
        capped(lambda: all(iter(lambda: 1, 0)), seconds=1)


def test_the_page_states_every_limit():
    page = (ROOT / "docs/limits.md").read_text(encoding="utf-8")
    for name, value in vars(limits).items():
        if isinstance(value, int) and name != "MIB":
            stated = f"{value:,}" if value % MIB else f"{value // MIB:,} MiB"
            assert re.search(rf"\b{stated}\b(?!,\d)", page), name

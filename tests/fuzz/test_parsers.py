"""The parsers that we wrote give a result or a refusal, whatever they are given."""

import gzip
import io
import json
import random
import re
import tarfile
import zipfile

import orjson
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from schemas.cel import RuleCheck, Rules
from schemas.documents import CONTROL, read_documents, write_yaml
from schemas.generators.gallery import EXAMPLES
from schemas.generators.markers import lookup
from schemas.generators.markers.arguments import BadSyntax, read_arguments
from schemas.generators.releases import VERSIONS, GeneratorRelease
from schemas.generators.verdicts import with_verdicts
from schemas.index.fields import index_kind
from schemas.loaders.protobuf_messages import document_class
from tests.cel import subject
from tests.documents.cases import VALUES
from tests.fuzz.mutation import SCALE, damaged_bytes, damaged_text, fuzz
from tests.generators.go_cases import FIXTURES
from tests.generators.previews import preview
from tests.samples import WIDGET, crd, crd_yaml, loaded, obj, tarred

DOCUMENTS = [
    *(f"a: {text}\n{text or 'b'}: [1]\n" for text, _ in VALUES),
    *["a: &a {b: [1, 'c']}\nd:\n  <<: [*a]\n  e: |\n    f\n---\n- *a\n- ? g\n  : h\n"] * 20,
    *['{"a": [1, -2.5e3, null, "\\u00e9"]}\n{"b": {}}', json.dumps(crd()), crd_yaml()] * 10,
]
ACTIONS = [
    *("{{ if .A }}\n", "{{- else }}\n", "{{ end -}}\n", '{{ define "a" }}', "{{/* a */}}", "{{/*"),
    *("{{ .Values.a }}", '{{ "a\\n" }}', "{{ `a\nb` }}", '{{ "\\ud800" }}', "{{ $a := 1 }}"),
    *('\n{{- include "a" . | nindent 4 }}\n', "\ue0000\ue001", "\ue000" + "9" * 5000 + "\ue001"),
]
TEMPLATE = "{{ if .Values.crds }}\n" + WIDGET.replace("Use v1.", "{{ .Why }}") + "{{ end }}\n"


def indexed(content, name):
    result = loaded(content, name)
    orjson.dumps([each.to_json() for each in result.findings])
    for kind in result.kinds:
        orjson.dumps([kind.document, *(field.to_json() for field in index_kind(kind)[0])])


def test_documents():
    def read(text):
        for document in read_documents(text, "input"):
            orjson.dumps([document.value, *(each.to_json() for each in document.findings)])
            assert document.line_of("a", 0) >= 1
            document.span_of("d", "e")
            write_yaml(document.value)

    fuzz(4000, lambda rng: damaged_text(rng, DOCUMENTS), read)


@settings(max_examples=200 * SCALE)
@given(st.lists(st.text() | st.text("\u202e\u2028\x85\x1b\n\t\\\"' #a"), min_size=1, max_size=3))
def test_written_yaml_holds_no_control_and_reads_back(texts):
    value = {"value": dict.fromkeys(texts, texts)}
    written = write_yaml(value)
    assert not CONTROL.search(written)
    assert read_documents(written, "written")[0].value == value


def test_helm_templates():
    fuzz(
        1000,
        lambda rng: damaged_text(rng, [TEMPLATE], ACTIONS),
        lambda text: indexed(text, "chart/templates/crd.yaml"),
    )


def test_marker_arguments():
    sources = "".join(path.read_text(encoding="utf-8") for path in sorted(FIXTURES.glob("*.txt")))
    markers = sorted(set(re.findall(r"// (\+[\w:]+[=:])(.+)", sources)))
    arguments = [written for _, written in markers]

    def marker(rng):
        name, written = rng.choice(markers)
        text = name + damaged_text(rng, [written, written, rng.choice(arguments)])
        return text, rng.choice(list(VERSIONS))

    def read(given):
        text, release = given[0], GeneratorRelease.named(given[1])
        for target in ("field", "type", "package"):
            if definition := lookup(text, target, release):
                json.dumps(read_arguments(text, definition, release), default=str).encode()

    fuzz(6000, marker, read, BadSyntax)


def test_cel():
    expressions = subject.table()

    def check_and_run(expression):
        schema = obj(it=subject.SCHEMA | {subject.RULES: [subject.probe(expression)]})
        RuleCheck(schema).problems()
        for violation in Rules(schema).validate({"it": subject.VALUE}, {"it": subject.VALUE}):
            violation.message.encode()

    def expression(rng):
        chosen = rng.choice(expressions)
        return damaged_text(
            rng, [chosen] * 4 + [rng.choice(expressions)], rng.sample(expressions, 3)
        )

    fuzz(1000, expression, check_and_run)


def fill(message, rng, depth=0):
    """Gives a protobuf message some of its fields."""
    for field in message.DESCRIPTOR.fields:
        if depth > 12 or rng.random() < (0.1 if len(message.DESCRIPTOR.fields) < 9 else 0.8):
            continue
        held = getattr(message, field.name)
        if field.message_type:
            fill(held.add() if field.is_repeated else held, rng, depth + 1)
            continue
        value = rng.choice(
            ("a", "object", "#/definitions/a", "- a: &b c\n- *b", "x-kubernetes-list-type", "[")
            if field.type == field.TYPE_STRING
            else (0.5, 1e300, float("nan"), float("inf"))
            if field.type == field.TYPE_DOUBLE
            else (True,)
        )
        value = value if field.type != field.TYPE_INT64 else 1
        held.append(value) if field.is_repeated else setattr(message, field.name, value)
    return message


@pytest.mark.parametrize("version", ["2.0", "3.0"])
def test_protobuf(version):
    def document(rng):
        message = fill(document_class(int(version[0]))(), random.Random(rng.random()))
        setattr(message, message.DESCRIPTOR.fields_by_number[1].name, version)
        data = message.SerializeToString()
        return damaged_bytes(rng, [data]) if rng.random() < 0.5 else data

    fuzz(500, document, lambda data: indexed(data, "api.pb"))


def test_archives():
    text, archives = crd_yaml(), []
    for method in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA):
        with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
            archive.writestr(zipfile.ZipInfo("é/a.yaml"), text, method)
        archives.append(buffer.getvalue())
    tar = gzip.decompress(tarred({"é" * 60 + ".yaml": text}))[: 5 * tarfile.BLOCKSIZE]
    archives += [tar, gzip.compress(tar, mtime=0), gzip.compress(text.encode(), mtime=0)]
    assert all(loaded(archive).kinds for archive in archives)
    fuzz(2000, lambda rng: damaged_bytes(rng, archives), lambda data: indexed(data, "archive"))


@pytest.mark.parametrize("language", ["go", "python"])
def test_previews(language):
    sources = [
        text for each in EXAMPLES if each.language == language for text in each.files.values()
    ]

    def previewed(text):
        result = with_verdicts(preview({"source": text}, language))
        orjson.dumps(result.to_json())
        write_yaml(result.crds)

    fuzz(300, lambda rng: damaged_text(rng, sources), previewed)

"""What the comparison with a real server does not hold of ConfigMaps and Secrets."""

import base64
import json

import pytest

from tests.dry_run.test_builtin_kinds import tried

MIB = 1024 * 1024
SECRET = """\
apiVersion: v1
kind: Secret
metadata: {name: a}
type: %s
data: {tls.key: ""}
stringData:
  other: b
  %s: hunter2
"""


def encoded(size):
    return base64.b64encode(bytes(size)).decode()


@pytest.mark.parametrize("extra", [0, 1])
@pytest.mark.parametrize(
    ("kind", "text", "binary", "path"),
    [("ConfigMap", "data", "binaryData", "[]"), ("Secret", "stringData", "data", "data")],
)
def test_the_values_hold_a_mebibyte_together(kind, text, binary, path, extra):
    head = {"apiVersion": "v1", "kind": kind, "metadata": {"name": "a"}}
    maps = {text: {"a": "é" * (MIB // 4)}, binary: {"b": encoded(MIB // 2 + extra)}}
    findings = tried(json.dumps(head | maps, ensure_ascii=False)).findings
    assert [each.server_path for each in findings if each.severity == "error"] == [path] * extra


@pytest.mark.parametrize(
    ("secret_type", "key", "server_path"),
    [
        ("Opaque", "a b", "data[(hidden)]"),
        ("kubernetes.io/dockerconfigjson", ".dockerconfigjson", "data[.dockerconfigjson]"),
        ("kubernetes.io/tls", "tls.crt", None),
    ],
)
def test_a_fault_in_string_data_has_its_line_and_not_its_value(secret_type, key, server_path):
    (finding,) = tried(SECRET % (secret_type, key)).findings
    assert (finding.line, finding.server_path) == (8, server_path)
    assert finding.message.startswith("stringData")
    assert "hunter2" not in finding.message
    assert base64.b64encode(b"hunter2").decode() not in finding.message

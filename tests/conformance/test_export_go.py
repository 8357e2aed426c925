"""The generated Go is formatted, compiles, and answers as the full schema does."""

import json
import subprocess

from schemas.exports.patch_table import Options, Source, patch_table
from schemas.index.fields import index_kind
from tests.environment import tool
from tests.exports.tables import SET, merged_by, python_module, source
from tests.samples import obj, of_kind, ref

MAIN = """package main

import (
	"encoding/json"
	"os"

	"example.com/ask/table"
)

func main() {
	var questions [][]string
	if err := json.NewDecoder(os.Stdin).Decode(&questions); err != nil {
		panic(err)
	}
	var answers [][]any
	for _, q := range questions {
		markers, known := table.LookupSteps(q[0], q[1], q[2:]...)
		if len(q) == 3 {
			markers, known = table.Lookup(q[0], q[1], q[2])
		}
		answers = append(answers, []any{markers, known, table.Scope(q[0], q[1])})
	}
	json.NewEncoder(os.Stdout).Encode(answers)
}
"""
ODD = "a\"b\\c`\n*/ $nodes %s é\U0001f600\x00\ufeff.'''"


def asked(folder, table, questions):
    (folder / "table").mkdir()
    (folder / "table" / "table.go").write_text(table.text("go", "table"), encoding="ascii")
    (folder / "main.go").write_text(MAIN)
    (folder / "go.mod").write_text("module example.com/ask\n\ngo 1.21\n")
    assert subprocess.check_output([tool("gofmt"), "-l", "table"], cwd=folder) == b""
    command = [tool("go"), "run", "."]
    printed = subprocess.check_output(command, cwd=folder, input=json.dumps(questions).encode())
    return [
        ({name: value for name, value in markers.items() if value}, known, scope)
        for markers, known, scope in json.loads(printed)
    ]


def in_go(markers):
    return {name.title().replace("-", ""): value for name, value in markers.items()}


def test_every_path_of_the_default_release(tmp_path):
    release, options = Source.kubernetes("1.36"), Options(all_markers=True)
    fields = [x for kind in filter(options.covers, release.kinds) for x in index_kind(kind)[0]]
    questions = [(each.kind.api_version, each.kind.name, each.path) for each in fields]
    assert asked(tmp_path, patch_table([release], options), questions) == [
        (in_go(options.recorded(each.node.markers)), True, each.kind.scope or "") for each in fields
    ]


def test_recursion_maps_and_odd_names_in_go_and_python(tmp_path):
    node = obj(children=merged_by(ODD, ref("Node")), **{ODD: SET, "{}": SET})
    root = obj(tree=ref("Node")) | {"additionalProperties": obj(tags=SET)}
    table = patch_table([source(Thing=of_kind('T"\\$kinds', root), Node=node)])
    kind = "example.com/v1", 'T"\\$kinds'
    cases = [
        (
            ["tree", *["children", "[]"] * 40, "children"],
            {"patch-strategy": "merge", "patch-merge-key": ODD},
        ),
        (["tree", ODD], {"list-type": "set"}),
        (["any key", "tags"], {"list-type": "set"}),
        (["tree", "other"], {}),
        (["[]", "tags"], {}),
    ]
    questions = [[*kind, *steps] for steps, _ in cases] + [["v1", "Nothing", "tree"]]
    wanted = [(in_go(markers), True, "") for _, markers in cases]
    assert asked(tmp_path, table, questions) == [*wanted, ({}, False, "")]
    lookup = python_module(table)["lookup"]
    assert [lookup(*kind, steps) for steps, _ in cases] == [markers for _, markers in cases]

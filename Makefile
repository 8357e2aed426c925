PYTHON ?= python3
BIN := .venv/bin
PORT ?= 8000

.PHONY: run test quick setup compiled lint bench docs lock tables servers record

run: compiled
	$(BIN)/crd-explorer serve --port $(PORT)

# Files keep their order: sorted by their number of tests, the slowest would all come last.
PYTEST := $(BIN)/pytest --numprocesses=auto --dist=loadfile --no-loadscope-reorder
test: setup
	$(PYTEST) $(ARGS)

# The engine and the API, for use while editing.
QUICK := api apiserver cel check diff documents dry_run formats generators index lint loaders merge \
	services structural web
quick: setup
	$(PYTEST) $(addprefix tests/,$(QUICK)) $(ARGS)

setup: .venv/.dev compiled

# As pip does for an ordinary install. Where Python may not cache bytecode, each start is slow without.
compiled: .venv/.runtime
	@$(BIN)/python -m compileall -q -x gallery_files explorer schemas

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: setup
	$(BIN)/python -m benchmarks $(ARGS)

docs: setup
	$(BIN)/python -m scripts.findings_doc > docs/findings.md

# Needs Go, etcd and kube-apiserver. OPENAPI names documents of several Kubernetes releases.
OPENAPI ?= ../shared/corpus/openapi
tables: setup servers
	$(BIN)/python -m scripts.go_types
	$(BIN)/python -m scripts.embedded_types
	$(BIN)/python -m scripts.served_table
	$(BIN)/python -m scripts.resources_table $(OPENAPI)/kubernetes-v1.[23]*.json $(OPENAPI)/kubernetes-v1.21.2.pb
	$(BIN)/python -m scripts.kustomize_table $(OPENAPI)/kubernetes-v1.21.2.pb

# A real kube-apiserver of each release. Needs micromamba and Go, and some 20 minutes on two cores.
export CRD_EXPLORER_SERVERS ?= $(HOME)/.cache/crd-explorer-servers
servers:
	scripts/get_servers.sh "$(CRD_EXPLORER_SERVERS)"

# Records those servers' answers, which the tests replay. Needs etcd.
record: setup servers
	$(BIN)/python -m tests.conformance.builtin.recording
	$(BIN)/python -m tests.conformance.releases --record

# Needs uv. The pins cover every platform and every supported Python.
LOCK := uv pip compile pyproject.toml --quiet --universal --python-version 3.11 --no-header --no-annotate
lock:
	$(LOCK) -o requirements/runtime.txt
	$(LOCK) --extra dev -c requirements/runtime.txt -o requirements/dev.txt

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: set PYTHON=")'
	$(PYTHON) -m venv .venv

.venv/.runtime: requirements/runtime.txt pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet -r requirements/runtime.txt
	$(BIN)/python -m pip install --quiet --no-deps --editable .
	@touch $@

.venv/.dev: requirements/dev.txt .venv/.runtime
	$(BIN)/python -m pip install --quiet -r requirements/dev.txt
	@touch $@

# docs/ci.md shows how to use these. The default `files` follow Kubebuilder's layout.

# It finds the project's parts itself, or in crd-explorer.toml.
- id: crd-review
  name: The API is ready to ship
  entry: crd-explorer review
  language: python
  files: \.(go|py|ya?ml|json|mk)$|(^|/)(Makefile|go\.mod|crd-explorer\.toml)$
  pass_filenames: false

- id: crd-check
  name: The API server accepts the CRDs
  entry: crd-explorer check
  language: python
  files: (^|/)(crds|crd/bases)/.*\.(ya?ml|json)$
  # A chart that is named crds has these beside its CRDs.
  exclude: (^|/)(kustomization|kustomizeconfig|Chart|values[^/]*)\.(ya?ml|json)$
  require_serial: true

# A type can be declared in any file of its package, so this reads the folder in `args`.
- id: crd-preview
  name: The types generate valid CRDs
  entry: crd-explorer preview
  args: [api]
  language: python
  types_or: [go, python]
  pass_filenames: false

# A changed CRD can refuse a manifest that did not change, so `args` names all the manifests.
- id: crd-dry-run
  name: The API server accepts the manifests
  entry: crd-explorer dry-run --quiet
  args: [config/samples, --schema, config/crd]
  language: python
  files: ^config/(samples|crd/bases)/.*\.(ya?ml|json)$
  exclude: (^|/)(kustomization|kustomizeconfig|Chart|values[^/]*)\.(ya?ml|json)$
  require_serial: true

- id: crd-diff
  name: The CRDs have no breaking change
  entry: crd-explorer diff
  args: [--base, HEAD, config/crd]
  language: python
  pass_filenames: false
  # pre-commit counts no deleted file as changed, and deleting a CRD is a breaking change.
  always_run: true

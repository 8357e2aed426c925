#!/usr/bin/env bash
# Puts a kube-apiserver of each release at FOLDER/X.Y/bin. Usage: get_servers.sh FOLDER [X.Y.Z...]
set -euo pipefail
mkdir -p "$1"
folder=$(cd "$1" && pwd)
shift
[ $# -gt 0 ] || set -- 1.29.4 1.30.3 1.31.4 1.32.3 1.33.4 1.34.3 1.35.12 1.36.8 1.37.3
# conda-forge has no later one.
last_packaged=34

# Kubernetes' go.mod points at its own staging folder, which the published module lacks.
build() (
  module=$(mktemp -d)
  trap 'rm -rf "$module"' EXIT
  cd "$module"
  go mod init server 2>/dev/null
  theirs=$(go list -m -f '{{.GoMod}}' "k8s.io/kubernetes@v$1")
  {
    echo "module server"
    grep '^go ' "$theirs"
    echo "require k8s.io/kubernetes v$1"
    awk -v version="v0.${1#1.}" '/=> \.\/staging/ { print "replace", $1, "=>", $1, version }' "$theirs"
  } > go.mod
  go build -mod=mod -o "$2" -ldflags "-s -w -X k8s.io/component-base/version.gitVersion=v$1" \
    k8s.io/kubernetes/cmd/kube-apiserver
)

for version in "$@"; do
  release=${version%.*}
  binary="$folder/$release/bin/kube-apiserver"
  if [ -x "$binary" ]; then
    continue
  elif [ "${release#1.}" -le "$last_packaged" ]; then
    micromamba create --quiet --yes --prefix "$folder/$release" --override-channels -c conda-forge \
      --no-deps "kubernetes-server=$version"
  else
    build "$version" "$binary"
  fi
  "$binary" --version
done

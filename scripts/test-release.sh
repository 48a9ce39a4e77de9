#!/bin/sh
# Runs the tests of a release's examples, unchanged, against the working tree.
# They pin the examples' results.
#
# usage: scripts/test-release.sh [COMMIT]
set -eu
cd "$(dirname "$0")/.."
release=${1:-80487f7}

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'exit 1' INT TERM
git ls-files -z -- . ':!examples' ':!docs' | xargs -0 tar -c -f - | tar -x -f - -C "$work"
git archive "$release" examples docs | tar -x -f - -C "$work"
cd "$work"
go test ./examples/...
go -C examples/water test -mod=mod ./...

#!/bin/sh
# Checks that DuckDB and pyarrow read recordings and sweeps with the right types and values.
#
# Needs a Python that has both, such as the one from
#   micromamba create -y -p .cache/readers -c conda-forge python-duckdb pyarrow
#
# usage: scripts/test-readers.sh PYTHON
set -eu
cd "$(dirname "$0")/.."
root=$PWD
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'exit 1' INT TERM
go build -o "$work/" ./record/testdata/kinds ./sweep/testdata/model ./cmd/swath
(
	cd "$work"
	./kinds
	for format in parquet csv; do
		./model -rate 0,1 -label 'a,"b,c"' -replicates 3 -out "sweep.$format"
		./swath run "$root/examples/scenes/planets.json" --frames 30 --every 10 --record "planets.$format" >/dev/null
	done
)
"$1" scripts/readers.py "$work"

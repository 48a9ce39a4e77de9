#!/bin/sh
# Benchmarks a commit and the working tree in turns, and compares them.
#
# usage: scripts/bench-check.sh BENCHSTAT COMMIT PATTERN
set -eu
cd "$(dirname "$0")/.."
benchstat=$1 pattern=$3
commit=$(git rev-parse --verify "$2^{commit}")

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir "$work/tree"
git archive "$commit" | tar -x -C "$work/tree"
go -C "$work/tree" test -c -o "$work/base" ./bench
go test -c -o "$work/new" ./bench

for round in $(seq "${ROUNDS:-6}"); do
	echo "round $round" >&2
	for side in base new; do
		"$work/$side" -test.run '^$' -test.bench "$pattern" -test.benchtime 100ms >>"$work/$side.txt"
	done
done
grep -q '^Benchmark' "$work/new.txt" || {
	echo "bench-check: no benchmark matches $pattern" >&2
	exit 1
}
"$benchstat" base="$work/base.txt" new="$work/new.txt"

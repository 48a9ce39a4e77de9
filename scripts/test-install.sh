#!/bin/sh
# Installs the last commit in the ways that users do, outside the checkout
# and with empty caches. The module comes from the local repository, and its
# dependencies through the usual GOPROXY.
#
# usage: scripts/test-install.sh
set -eu
cd "$(dirname "$0")/.."
module=$(go list -m)
commit=$(git rev-parse HEAD)

work=$(mktemp -d)
trap 'chmod -R u+w "$work"; rm -rf "$work"' EXIT
trap 'exit 1' INT TERM
git clone --quiet . "$work/repository"
git -C "$work/repository" checkout --quiet -B installed "$commit"
cd "$work"

# Keep the caller's Go settings, such as GOPROXY, and replace only these.
export GOMODCACHE="$work/modules" GOCACHE="$work/cache" GOBIN="$work/bin"
export GOPRIVATE="$module" GOWORK=off CGO_ENABLED=0 GIT_CONFIG_GLOBAL="$work/gitconfig"
git config --global "url.file://$work/repository.insteadOf" "https://$module"

fail() {
	echo "test-install: $*" >&2
	exit 1
}

# try SWATH checks that the command knows its version and runs the starter
# scene, and leaves the checksum in $checksum.
try() {
	version=$("$1" --version)
	echo "$version"
	case $version in
	"swath v"[0-9]* | "swath $(printf %.12s "$commit")"*) ;;
	*) fail "the version names no release or commit" ;;
	esac
	rm -f fountain.json
	"$1" init fountain.json >/dev/null
	report=$("$1" run fountain.json --json)
	echo "$report"
	echo "$report" | grep -q '"entities":1000001,' || fail "the fountain lacks entities"
	checksum=$(echo "$report" | grep -o '"checksum":"[0-9a-f]*"')
}

echo "== go install"
go install "$module/cmd/swath@$commit"
try bin/swath
installed=$checksum

echo "== an archive"
make -s -C repository dist PLATFORMS="$(go env GOOS)/$(go env GOARCH)"
(
	cd repository/dist
	if command -v sha256sum >/dev/null; then sha256sum -c SHA256SUMS; else shasum -a 256 -c SHA256SUMS; fi
)
mkdir archive
tar -x -z -f repository/dist/*.tar.gz -C archive --strip-components 1
try archive/swath
[ "$checksum" = "$installed" ] || fail "the two builds give different checksums"
archive/swath run archive/examples/scenes/planets.json >/dev/null
for linked in $(go version -m archive/swath | awk '$1 == "dep" { print $2 "@" $3 }') go; do
	[ -d "archive/licenses/$linked" ] || fail "the archive lacks the licence of $linked"
done

echo "== a module that imports the core"
mkdir program
cd program
go mod init program
cat >main.go <<EOF
package main

import (
	"fmt"

	"$module/kernels"
	"$module/scheduler"
	"$module/store"
)

func main() {
	s, err := scheduler.New(store.NewWorld(), scheduler.Options{})
	if err != nil {
		panic(err)
	}
	defer s.Close()
	lanes := []float32{1, 2}
	kernels.AddScaled(lanes, []float32{3, 4}, 2)
	fmt.Println(s.Step(1), lanes)
}
EOF
go get "$module@$commit"
go mod tidy
go build
[ "$(./program)" = "<nil> [7 10]" ] || fail "the program printed $(./program)"
go version -m program | awk '$1 == "dep" { print $2 }' | tee linked
grep -qxF "$module" linked || fail "go version -m does not list $module"
if grep -E 'wazero|simdjson|parquet|compress|x/text|x/term|pflag' linked; then
	fail "the core links what only its tools need"
fi

echo "== the README's program, with swathgen"
mkdir ../demo
cd ../demo
go mod init demo
sed -n '/^package main/,/^```/p' ../repository/README.md | sed '$d' >main.go
go get -tool "$module/swathgen@$commit"
go generate
go mod tidy
go tool swathgen -check
go vet
[ "$(go run .)" = "{7.5 10} true" ] || fail "the program printed $(go run .)"
go build
go version -m demo | awk '$1 == "dep" { print $2 }' | tee linked
grep -qxF "$module" linked || fail "go version -m does not list $module"
if grep -E 'swathgen|x/tools|x/mod|x/sync' linked; then
	fail "the program links the compiler"
fi
echo "== all of them work"

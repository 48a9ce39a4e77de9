# "make test" needs only Go. The other targets say what more they need.

GOLANGCI_LINT := .cache/bin/golangci-lint-v2.12.2
BENCHSTAT := .cache/bin/benchstat-22c9c6c9d4da
APIDIFF := .cache/bin/apidiff-e1094eeca1b5
MODULES := . swathgen kernels/asm/gen examples/water inspect/browsertest scripts

.PHONY: test test-long test-browser test-readers test-slurm test-release cross test-race test-portable test-fused test-arm64 test-avx512 test-compiler test-api test-install vet lint generate check-generated \
	api check-api mods dist fuzz bench soak compare bench-check

# Most of the checks' time goes to compiling. These flags save two fifths of that, and change no code.
QUICK := test test-browser test-race test-portable test-fused test-arm64 test-compiler test-release test-api vet cross lint \
	check-generated api check-api
$(QUICK): export GOFLAGS := $(shell go env GOFLAGS) -gcflags=all=-dwarf=false '-toolexec=env GOGC=400'

# The short tests leave out the largest sizes, the benchmarks' own tests, and most of what builds
# other programs. Vetting is left to "make vet".
SHORT ?= -short
test:
	go test -vet=off $(SHORT) $(if $(SHORT),$$(go list ./... | grep -v /bench),./...)
	go -C examples/water test -vet=off $(SHORT) ./...
	go -C swathgen test -vet=off $(SHORT) ./...

test-long:
	$(MAKE) test SHORT=

# Needs chromium.
test-browser:
	go -C inspect/browsertest test .

# Reads recordings and sweeps with DuckDB and pyarrow. Needs micromamba, or the path of a PYTHON that has both.
PYTHON ?= .cache/readers/bin/python
test-readers: $(PYTHON)
	scripts/test-readers.sh '$(PYTHON)'

.cache/readers/bin/python:
	micromamba create -y -p '$(CURDIR)/.cache/readers' -c conda-forge python-duckdb pyarrow

# Needs root, and Debian's slurmctld, slurmd, slurm-client, munge and iproute2.
test-slurm:
	scripts/test-slurm.sh

# Runs the tests of the first release's examples against this code. Needs git.
test-release:
	scripts/test-release.sh

# Compares random kernels with Go's own results, on arm64 too. Needs qemu-user and AVX2.
PROGRAMS ?= 50
test-compiler:
	go -C swathgen test -timeout 0 -run "RandomPrograms|PassesVet" -v . -builds -first 1000 -programs $(PROGRAMS)

# PACKAGES narrows each of the next four targets.

# Needs a C compiler. Race builds also check every use of unsafe.
test-race:
	go test -race -short $(or $(PACKAGES),./...)

# The scalar kernels and the portable parser, on a 32-bit machine too.
test-portable:
	go test -short -tags purego ./kernels/... ./internal/kerneltest ./scene/... ./cmd/...
	GOARCH=386 go test -short $(or $(PACKAGES),./...)

# Where the compiler fuses multiply-adds. Needs a CPU with AVX2.
test-fused:
	GOAMD64=v3 go test -short $(or $(PACKAGES),./kernels/... ./internal/kerneltest ./bench/hierarchy ./graph ./lattice ./motion ./spatial ./sweep ./examples/boids ./examples/contagion ./examples/epidemic ./examples/melt ./examples/rollback ./examples/wolves)

# Needs qemu-user.
test-arm64:
	GOARCH=arm64 go test -short -exec qemu-aarch64 $(or $(PACKAGES),./kernels/... ./internal/kerneltest ./bench/hierarchy ./graph ./lattice ./motion ./scheduler ./store/... ./scene ./snapshot ./spatial ./wasm/... ./delta ./sweep/internal/... ./examples/...)

# Needs Debian and Bochs; the script names the packages.
test-avx512:
	scripts/test-avx512.sh ./lattice ./motion ./spatial ./examples/boids ./examples/epidemic ./examples/schelling

vet:
	for module in $(MODULES); do go -C $$module vet ./... || exit; done

cross:
	for target in darwin/arm64 windows/amd64 wasip1/wasm; do \
		CGO_ENABLED=0 GOOS=$${target%/*} GOARCH=$${target#*/} go build ./cmd/... ./delta ./graph ./lattice ./spatial ./sweep || exit; done

# The linter's cache holds absolute paths, so checkouts cannot share one.
lint: export GOLANGCI_LINT_CACHE := $(CURDIR)/.cache/lint-results$(CURDIR)
lint: vet $(GOLANGCI_LINT)
	for module in $(MODULES); do (cd $$module && $(CURDIR)/$(GOLANGCI_LINT) run ./...) || exit; done

generate:
	go generate ./...

GENERATED := kernels/asm internal/isa '*/swath_kernels*'
check-generated: generate
	git diff --exit-code -- $(GENERATED)
	test -z "$$(git ls-files --others --exclude-standard $(GENERATED))"

# api/exported.txt records the exported API. check-api fails on any difference
# from it. api records additions, and refuses a break without BREAK=1.
API := go -C scripts run ./api -root '$(CURDIR)' -apidiff '$(CURDIR)/$(APIDIFF)'
api: $(APIDIFF)
	$(API) -write $(if $(filter 1,$(BREAK)),-break)

check-api: $(APIDIFF)
	$(API)

# Tests the check itself, on a sample module.
test-api: $(APIDIFF)
	APIDIFF='$(CURDIR)/$(APIDIFF)' go -C scripts test ./api

# Builds the example mods; examples/mods says what that needs.
mods:
	$(MAKE) -C examples/mods

# Makes release archives in dist/, from the files that git tracks. The same
# files, VERSION and Go release give the same bytes.
PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64
VERSION ?= $(shell git describe --tags --match 'v*' --always --dirty --abbrev=12)
dist:
	go -C scripts run ./dist -root '$(CURDIR)' -version '$(VERSION)' $(PLATFORMS)

# Installs the last commit as users do. Needs git, tar and the module proxy.
test-install:
	scripts/test-install.sh

# "make test" runs the fuzz targets' seeds. This searches for more.
FUZZTIME ?= 10m
fuzz:
	for target in scene:FuzzParse scene:FuzzTable snapshot:FuzzLoad snapshot:FuzzGraphs \
		wasm/postcard:FuzzUnmarshal wasm/internal/guard:FuzzRewrite wasm:FuzzManifest \
		delta:FuzzApply internal/wire:FuzzMirror; do \
		go test ./$${target%:*} -run '^$$' -fuzz "^$${target#*:}$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 100x || exit; done

bench:
	go test -p 1 -run '^$$' -bench . -benchtime 200ms ./bench ./bench/hierarchy ./scene ./snapshot ./spatial \
		./wasm ./wasm/internal/guard ./store/relation ./graph ./delta ./diff ./record ./examples/boids ./examples/contagion ./examples/epidemic ./examples/melt ./examples/schelling ./examples/wealth

# Takes ten minutes, and needs clang and lld.
soak:
	$(MAKE) -C examples/mods go c
	go run ./bench/soak examples/mods/out/columns-c.wasm examples/mods/out/wander-go.wasm

# Needs amd64, gcc, g++, npm and micromamba. Rewrites the results in docs/performance.md.
compare:
	bench/peers/install.sh
	go run ./bench/compare

# Compares the working tree with the commit BASE on the benchmarks that match BENCH.
BASE ?= HEAD
BENCH ?= Workload/./^(16k|1M)$$/^swath$$
bench-check: $(BENCHSTAT)
	scripts/bench-check.sh $(BENCHSTAT) '$(BASE)' '$(BENCH)'

$(GOLANGCI_LINT):
	GOBIN=$(CURDIR)/$(@D) go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.12.2
	mv $(@D)/golangci-lint $@

$(BENCHSTAT):
	GOBIN=$(CURDIR)/$(@D) go install golang.org/x/perf/cmd/benchstat@v0.0.0-20260908200009-22c9c6c9d4da
	mv $(@D)/benchstat $@

$(APIDIFF):
	GOBIN=$(CURDIR)/$(@D) go install golang.org/x/exp/cmd/apidiff@v0.0.0-20261121134650-e1094eeca1b5
	mv $(@D)/apidiff $@

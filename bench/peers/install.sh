#!/bin/sh
# Installs and builds the peers under .cache/peers, on amd64. Needs gcc, g++, npm,
# and micromamba unless ENTT_INCLUDE names EnTT's headers and ISPC its compiler.
#
# Each kernel level has a folder. In it, PEER.FORM is one build of a peer, and
# the fastest form counts.
set -eu
cd "$(dirname "$0")"
out=$(cd ../.. && pwd)/.cache/peers
mkdir -p "$out/avx2" "$out/avx512"

include=${ENTT_INCLUDE:-$out/entt-3.16/include}
[ -d "$include/entt" ] || micromamba create -q -y -p "$out/entt-3.16" -c conda-forge entt=3.16
ispc=${ISPC:-$out/ispc-1.17/bin/ispc}
[ -x "$ispc" ] || micromamba create -q -y -p "$out/ispc-1.17" -c conda-forge ispc=1.17

common="-O3 -march=native -fno-trapping-math -DNDEBUG -Wall"
unfused="$common -ffp-contract=off"

with_gcc() { # level, form, flag
	gcc $common $3 loop.c -o "$out/$1/c.$2" -lm
	gcc $common $3 -DPASS loop.c -o "$out/$1/pass.$2" -lm
	g++ $common $3 -std=c++20 -isystem "$include" entt.cpp -o "$out/$1/entt.$2"
	gcc $common $3 heat.c -o "$out/$1/heat.$2" -lm
	gcc $common $3 -DIN_PLACE heat.c -o "$out/$1/heat.$2-in-place" -lm
	gcc $unfused $3 models.c -o "$out/$1/gcc.$2" -lm
	gcc $unfused $3 -DDIRECT models.c -o "$out/$1/gcc-direct.$2" -lm
}

with_ispc() { # level, target
	for form in "ispc.$2" "ispc.$2-gather -DGATHER" "ispc-direct.$2 -DDIRECT"; do
		set -- "$1" "$2" $form
		"$ispc" -O3 --opt=disable-fma --woff --pic --target="$2" ${4:-} models.ispc -o "$out/models.o"
		gcc $unfused -DISPC models.c "$out/models.o" -o "$out/$1/$3" -lm
	done
}

with_gcc avx2 256 -mno-avx512f
with_ispc avx2 avx2-i32x8
with_ispc avx2 avx2-i32x16
if grep -qw avx512vl /proc/cpuinfo; then
	with_gcc avx512 256 -mprefer-vector-width=256
	with_gcc avx512 512 -mprefer-vector-width=512
	with_ispc avx512 avx512skx-i32x16
	with_ispc avx512 avx512skx-i16x32
fi

# Outside the source tree, where Go's tools would walk node_modules.
cp package.json package-lock.json ./*.mjs "$out"
(cd "$out" && npm ci --silent --ignore-scripts)

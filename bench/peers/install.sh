#!/bin/sh
# Installs and builds the peers under .cache/peers.
# Needs gcc, g++, npm, and micromamba unless ENTT_INCLUDE names EnTT's headers.
set -eu
cd "$(dirname "$0")"
out=$(cd ../.. && pwd)/.cache/peers
mkdir -p "$out"

include=${ENTT_INCLUDE:-$out/entt-3.16/include}
[ -d "$include/entt" ] || micromamba create -q -y -p "$out/entt-3.16" -c conda-forge entt=3.16

flags="-O3 -march=native -DNDEBUG -Wall"
gcc $flags loop.c -o "$out/c" -lm
gcc $flags -DPASS loop.c -o "$out/pass" -lm
g++ $flags -std=c++20 -isystem "$include" entt.cpp -o "$out/entt"

# Outside the source tree, where Go's tools would walk node_modules.
cp package.json package-lock.json ./*.mjs "$out"
(cd "$out" && npm ci --silent --ignore-scripts)

#!/usr/bin/env bash
# Runs the OpenCL kernel and its host code under Oclgrind, a simulator that finds data races, accesses out of bounds,
# divergent barriers and misuse of the API. Each value is compared with the CPU's. Installs Oclgrind on Debian.
#
# usage: scripts/test-oclgrind.sh [PROGRAM]    default: a debug build of this checkout
set -euo pipefail

if ! command -v oclgrind >/dev/null; then
    apt-get update -qq
    apt-get install -qq --yes oclgrind
fi

program=${1:-}
if [[ -z $program ]]; then
    cd "$(dirname "$0")/.."
    cargo build --quiet --locked
    program=${CARGO_TARGET_DIR:-target}/debug/nqueens
fi

log=$(mktemp)
trap 'rm -f "$log"' EXIT

# The program loads OpenCL by name, which Oclgrind's preloading does not catch.
OPENCL_DYLIB_PATH=$(dirname "$(command -v oclgrind)")/../lib/oclgrind/liboclgrind-rt.so
export OPENCL_DYLIB_PATH

# Tiny slices make a cell take several. The row sets have even and odd boards, each colour as the heavy one,
# and a colour with only two rows of a parity.
for set in "16 2e5c" "16 fc3f" "17 19c87" "17 1e046"; do
    read -r size mask <<<"$set"
    expected=$("$program" rowset "$size" "$mask" --quiet)
    found=$(oclgrind --data-races --uniform-writes --check-api --compute-units 2 --local-mem-size 32768 \
        --build-options "-UROOM -DROOM=2" \
        "$program" rowset "$size" "$mask" --device opencl:0 --quiet 2>"$log") || true
    if [[ $found != "$expected" || -s $log ]]; then
        cat "$log" >&2
        echo "$0: row set $mask of N = $size gave '$found', and the CPU $expected" >&2
        exit 1
    fi
    echo "row set $mask of N = $size: $found, with no finding"
done

echo "passed"

#!/usr/bin/env bash
# Checks a card against known values, and prints its projected times for N = 25 to 30.
#
# usage: scripts/check-card.sh [--quick] [DEVICE [PROGRAM]]
#   --quick    only the small checks, for a slow device such as PoCL
#   DEVICE     gpu, the default, opencl:I, or a list such as opencl:0,1
#   PROGRAM    default: a release build of this checkout
set -euo pipefail

boards=16..22
chunks=("25 63" "26 1984" "27 0" "27 3968" "28 2011" "28 2047")
budget=30
if [[ ${1:-} == --quick ]]; then
    boards=16..17
    chunks=("25 4063" "26 2046" "27 4083" "28 2047")
    budget=5
    shift
fi

device=${1:-gpu}
program=${2:-}
if [[ -z $program ]]; then
    cd "$(dirname "$0")/.."
    cargo build --quiet --release --locked
    program=${CARGO_TARGET_DIR:-target}/release/nqueens
fi

# The program itself compares counts and chunks with the published values, and exits with 1 if they differ.
on_card() {
    "$program" "$@" --device "$device" --quiet
}

"$program" info

printf '\n== Q(N), against the OEIS\n'
on_card count "$boards"

printf "\n== Chunks, against ColorSplit's\n"
for chunk in "${chunks[@]}"; do
    read -r size number <<<"$chunk"
    sum=$(on_card chunk "$size" "$number")
    echo "$size $number $sum"
done

printf '\n== Row sets, against the CPU\n'
for set in "29 b94562f" "29 1ee745af" "30 1aaef574"; do
    read -r size mask <<<"$set"
    found=$(on_card rowset "$size" "$mask")
    expected=$("$program" rowset "$size" "$mask" --quiet)
    if [[ $found != "$expected" ]]; then
        echo "$0: row set $mask of N = $size gave $found, and the CPU $expected" >&2
        exit 1
    fi
    echo "$size $mask $found"
done

printf '\n== Projections, each from %s seconds of sampled units\n' "$budget"
for size in {25..30}; do
    echo "N = $size"
    on_card estimate "$size" --budget "$budget"
done

printf '\npassed\n'

#!/usr/bin/env bash
# Writes the journals that pin an engine's newest plan to tests/journals/PLAN/.
#
# Run it once for each new plan. Those of a released plan are what every later release must resume, so it will not
# replace a folder that exists.
set -euo pipefail
cd "$(dirname "$0")/.."

# Boards of both parities: small ones to count whole, and the biggest of which a test can afford one unit.
engine=${1-}
case $engine in
    split) small=(14 15) big=(20 21) ;;
    backtrack) small=(12 13) big=(19 20) ;;
    *)
        echo "usage: [NQUEENS=BINARY] $0 split|backtrack" >&2
        exit 2
        ;;
esac
readonly CONSTRAINTS=(--queens c4 --blocked "a1,h7")

# tests/journals/main.rs knows this share.
readonly HALF=(--shard 1/2 --deal 7)

# No plan has a unit for this share, so its journal is a header alone.
readonly NOTHING=(--shard 999999999/1000000000)

if [[ -z ${NQUEENS-} ]]; then
    cargo build --quiet
    NQUEENS=${CARGO_TARGET_DIR:-target}/debug/nqueens
fi
draft=$(mktemp -d)
trap 'rm -rf "$draft"' EXIT

# journal NAME N [OPTION...]
journal() {
    "$NQUEENS" count "${@:2}" --engine "$engine" --threads 1 --journal "$draft/$1.journal" --quiet >/dev/null
}

header() {
    journal header "$@" "${NOTHING[@]}"
    cat "$draft/header.journal" >>"$draft/headers.txt"
    rm "$draft/header.journal"
}

header 0
folder=tests/journals/$(grep -oE "$engine-[0-9]+" "$draft/headers.txt")
if [[ -e $folder ]]; then
    echo "$folder exists. If that plan has never been released, remove it first." >&2
    exit 2
fi

for size in {1..32}; do
    header "$size"
done
for size in 8 9 20 21 26; do
    header "$size" "${CONSTRAINTS[@]}"
done
for size in "${small[@]}"; do
    journal "whole-$size" "$size"
    journal "half-$size" "$size" "${HALF[@]}"
done
journal whole-constrained "${small[0]}" "${CONSTRAINTS[@]}"
journal half-constrained "${small[1]}" "${CONSTRAINTS[@]}" "${HALF[@]}"
for size in "${big[@]}"; do
    journal "one-unit-$size" "$size" --redo 7
done

mkdir "$folder"
cp "$draft"/* "$folder"
echo "wrote $folder"

#!/usr/bin/env bash
# Writes the journals that pin the plan of a family to tests/journals/PLAN/.
#
# Run it once for each new plan. Those of a released plan are what every later release must resume, so it will not
# replace a folder that exists.
set -euo pipefail
cd "$(dirname "$0")/.."

# Boards of both parities: small ones to count whole, and the biggest of which a test can afford one unit.
# Two families are taken only for boards with `tight` rows or columns. Their sizes have solutions.
family=${1-} tight='' turn=() plan=() unit=7 variant=queens
case $family in
    split-half-turn) engine=split small=(18 19) big=(32 33) turn=(--symmetric half) ;;
    split-quarter-turn) engine=split small=(28 29) big=(52 53) turn=(--symmetric quarter) unit=60000 ;;
    half-turn) engine=backtrack small=(12 13) big=(24 25) turn=(--symmetric half) ;;
    quarter-turn) engine=backtrack small=(16 17) big=(36 37) turn=(--symmetric quarter) ;;
    split) engine=split small=(14 15) big=(20 21) plan=(--plan split-1) ;;
    split-halves) engine=split small=(14 15) big=(20 21) plan=(--plan split-2) ;;
    backtrack) engine=backtrack small=(12 13) big=(19 20) ;;
    split-transposed) engine=split small=(18 19) big=(20 21) tight=columns ;;
    tightest) engine=backtrack small=(19 20) big=(21 25) tight=rows ;;
    split-semi) engine=split small=(9 10) big=(16 17) variant=semi ;;
    backtrack-semi) engine=backtrack small=(9 10) big=(14 15) variant=semi ;;
    backtrack-super) engine=backtrack small=(11 12) big=(19 20) variant=super ;;
    backtrack-torus) engine=backtrack small=(11 13) big=(19 23) variant=torus ;;
    backtrack-torus-semi) engine=backtrack small=(9 11) big=(15 17) variant=torus-semi ;;
    *)
        echo "usage: [NQUEENS=BINARY] $0 FAMILY, one of split, split-halves, backtrack, split-transposed, split-semi," \
            "tightest, [split-]half-turn, [split-]quarter-turn and backtrack-VARIANT" >&2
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

# Draws a board whose last rows or columns keep four squares of one colour each, and whose first eleven are free.
tight_board() {
    awk -v n="$1" -v tight="$tight" 'BEGIN {
        for (row = 0; row < n; row++) {
            for (column = 0; column < n; column++) {
                line = tight == "rows" ? row : column
                along = row + column - line
                first = 5 * line % (n - 12) + int(line / 2) % 2
                printf "%s", (line < 11 || along >= first && along <= first + 12 && (along - first) % 4 == 0) ? "." : "X"
            }
            print ""
        }
    }'
}

# journal NAME N [OPTION...]
journal() {
    local board=()
    if [[ $tight ]]; then
        tight_board "$2" >"$draft/.board"
        board=(--board "$draft/.board")
    fi
    "$NQUEENS" count "${@:2}" "${board[@]}" "${turn[@]}" "${plan[@]}" --variant "$variant" --engine "$engine" \
        --threads 1 --journal "$draft/$1.journal" --quiet >/dev/null
}

header() {
    journal header "$@" "${NOTHING[@]}"
    cat "$draft/header.journal" >>"$draft/headers.txt"
    rm "$draft/header.journal"
}

header "${small[0]}"
folder=tests/journals/$(grep -oE "${family%-halves}-[0-9]+" "$draft/headers.txt")
if [[ -e $folder ]]; then
    echo "$folder exists. If that plan has never been released, remove it first." >&2
    exit 2
fi

if [[ $tight ]]; then
    sizes=("${small[@]}" "${big[@]}" 24 32)
elif [[ ${turn[*]} ]]; then
    sizes=({0..33} 44 45 62 63 64)
elif [[ $family == split-semi ]]; then
    sizes=({0..24}) constrained_sizes=(8 11 13 19)
elif [[ $variant != queens ]]; then
    sizes=({0..17} 19 23 31) constrained_sizes=(8 11 13 19)
else
    sizes=({0..32}) constrained_sizes=(8 9 20 21 26)
fi
rm "$draft/headers.txt"
for size in "${sizes[@]}"; do
    header "$size"
done
for size in "${small[@]}"; do
    journal "whole-$size" "$size"
    journal "half-$size" "$size" "${HALF[@]}"
done
if [[ ! $tight && ! ${turn[*]} && $family != split-halves ]]; then
    for size in "${constrained_sizes[@]}"; do
        header "$size" "${CONSTRAINTS[@]}"
    done
    journal whole-constrained "${small[0]}" "${CONSTRAINTS[@]}"
    journal half-constrained "${small[1]}" "${CONSTRAINTS[@]}" "${HALF[@]}"
fi
for size in "${big[@]}"; do
    journal "one-unit-$size" "$size" --redo "$unit"
done

mkdir "$folder"
cp "$draft"/* "$folder"
echo "wrote $folder"

#!/usr/bin/env bash
# Checks the star search on big boards, in about half an hour of one core.
#
# A half fails unless the cell search agrees on a random cell for each of its column halves. These halves rank high, so
# they have few. Then come row sets whose values ColorSplit's code gives too.
set -euo pipefail
cd "$(dirname "$0")/.."

for half in "25 b13" "26 115e" "27 198b" "28 1e8d" "28 20ff" "29 344b" "30 419f"; do
    # shellcheck disable=SC2086 # a size and a mask
    echo "half $half: $(cargo run --quiet --release -- half $half --quiet)"
done
cargo test --release --lib -- --ignored --nocapture the_stars_get

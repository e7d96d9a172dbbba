#!/usr/bin/env bash
# Checks the three ways in which others get the committed project, each outside this checkout: installing the packaged
# crate, installing from a git URL, and depending on the library alone.
#
# usage: scripts/test-package.sh
set -euo pipefail

checkout=$(git -C "$(dirname "$0")" rev-parse --show-toplevel)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
export CARGO_TARGET_DIR=$scratch/target # shared, so that each dependency is built once

# expect TEXT COMMAND...
expect() {
    local output
    output=$("${@:2}")
    if [[ $output != "$1" ]]; then
        echo "$0: '${*:2}' printed '$output', not '$1'" >&2
        exit 1
    fi
}

echo "== the packaged crate"
git clone --quiet "$checkout" clone
cargo package --quiet --locked --no-verify --manifest-path clone/Cargo.toml
mkdir crate
tar -xzf target/package/nqueens-count-*.crate --strip-components 1 -C crate
cargo install --quiet --locked --path crate --root from-crate
expect 14200 from-crate/bin/nqueens 12 --quiet

echo "== a git URL"
cargo install --quiet --git "file://$scratch/clone" --root from-git
expect 14200 from-git/bin/nqueens 12 --quiet

echo "== the library alone"
cargo new --quiet --vcs none user
cd user
cargo add --quiet nqueens-count --path ../crate --no-default-features
echo 'fn main() { println!("{}", nqueens::count(12).unwrap()); }' >src/main.rs
expect 14200 cargo run --quiet
if grep -E '^name = ".*(clap|mimalloc|opencl)' Cargo.lock; then
    echo "$0: the library alone must not need these" >&2
    exit 1
fi

echo "passed"

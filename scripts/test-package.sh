#!/usr/bin/env bash
# Checks the ways in which others get the committed project, each outside this checkout: the packaged crate, a git URL,
# the Phoronix test profile, the Python package from a wheel and from a git URL, and the library alone.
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

echo "== the Phoronix test profile, installed as the suite would"
mkdir profile
ln -s "$scratch/clone/phoronix/nqueens" linked-profile
env -C profile DEBUG_REAL_HOME="$HOME" HOME="$scratch/profile" CARGO_TERM_QUIET=true bash ../linked-profile/install.sh
expect 0 cat profile/install-exit-status
expect 14200 profile/bin/nqueens 12 --quiet

# expect_package ENVIRONMENT SOURCE
expect_package() {
    python3 -m venv "$1"
    "$1/bin/pip" install --quiet "$2"
    expect "14200 (1, 3, 0, 2)" "$1/bin/python" -c 'import nqueens; print(nqueens.count(12), next(nqueens.solutions(4)))'
    ls "$1"/lib/python*/site-packages/nqueens/{py.typed,_native.pyi} >/dev/null
}

echo "== Python, from a wheel"
python3 -m venv builder
builder/bin/pip wheel --quiet --wheel-dir wheels ./clone/python
expect_package from-wheel wheels/nqueens_count-*-abi3-*.whl

echo "== Python, from a git URL"
expect_package python-from-git "git+file://$scratch/clone#subdirectory=python"

echo "== the library alone"
cargo new --quiet --vcs none user
cd user
cargo add --quiet nqueens-count --path ../crate --no-default-features
echo 'fn main() { println!("{}", nqueens::count(12).unwrap()); }' >src/main.rs
expect 14200 cargo run --quiet
if grep -E '^name = ".*(clap|mimalloc|opencl|pyo3)' Cargo.lock; then
    echo "$0: the library alone must not need these" >&2
    exit 1
fi

echo "passed"

#!/usr/bin/env bash
# Builds the clone that holds this profile. The suite runs this in the test's own folder, which it also makes HOME.

clone=$(dirname "$(readlink -f "$0")")/../..
HOME=$DEBUG_REAL_HOME cargo install --locked --path "$clone" --root "$PWD"
echo $? >~/install-exit-status

# The suite repeats the test itself, so each of its runs is one timed count.
cat >nqueens <<'END'
#!/bin/sh
./bin/nqueens bench --quiet --runs 1 --threads "$NUM_CPU_CORES" "$@" >"$LOG_FILE" 2>&1
echo $? >~/test-exit-status
END
chmod +x nqueens

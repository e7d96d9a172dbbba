//! Runs of a plan on many threads.

//! The colour split.

//! The backtracker.

//! Simple one-thread searches that the engines are measured against. They share no code with the library.

mod symmetric;
mod textbook;

/// A function from N to Q(N), for N from 4 to 31.
type Search = fn(usize) -> u64;

pub const BASELINES: [(&str, Search); 2] = [("textbook", textbook::count), ("symmetric", symmetric::count)];

//! Simple one-thread searches that the engines are measured against. They share no code with the library.

mod symmetric;
mod textbook;
mod variants;

/// A function from N to the number of solutions, for N from 4 to 31.
type Search = fn(usize) -> u64;

pub const BASELINES: [(&str, Search); 2] = [("textbook", textbook::count), ("symmetric", symmetric::count)];

/// The textbook search of each variant, by the variant's name.
pub const VARIANTS: [(&str, Search); 4] = [
    ("semi", variants::semi),
    ("super", variants::superqueens),
    ("torus", variants::torus),
    ("torus-semi", variants::torus_semi),
];

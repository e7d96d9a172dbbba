//! The vector layer: the operations that the kernels are written over, and the run-time choice of instruction set.
//!
//! A kernel is generic over [`Simd`]. Each kind of vector has a folder, with one file for each instruction set.
//!
//! May import: `error`, `types`.

pub(crate) mod bits;
mod hint;
mod isa;
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
mod operators;
pub(crate) mod planes;
pub(crate) mod shorts;
mod token;
pub(crate) mod words;

pub(crate) use hint::expect_stores;
pub(crate) use isa::{Isa, Simd, dispatch, dispatch_planes};
pub(crate) use token::Portable;

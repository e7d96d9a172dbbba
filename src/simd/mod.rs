//! The vector layer: the operations that the kernels are written over, and the run-time choice of instruction set.
//!
//! A kernel is generic over [`Simd`]. `bits`, `shorts` and `words` each have the traits of one kind of vector, and each
//! instruction set has a file that implements them. `planes` has those of the star search.
//!
//! May import: `error`, `types`.

#[cfg(target_arch = "x86_64")]
mod avx2;
pub(crate) mod bits;
#[cfg(target_arch = "x86_64")]
mod ice_lake;
mod isa;
#[cfg(target_arch = "aarch64")]
mod neon;
pub(crate) mod planes;
mod portable;
pub(crate) mod shorts;
#[cfg(target_arch = "x86_64")]
mod skylake;
pub(crate) mod token;
mod vector;
pub(crate) mod words;

pub(crate) use isa::{Isa, Simd, dispatch, dispatch_planes};
pub(crate) use token::Portable;
pub(crate) use vector::{Lanewise, expect_stores, prefetch_item, transposed};

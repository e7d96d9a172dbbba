//! Evaluates units on OpenCL devices, by the cell search. `docs/gpu.md` is its manual.
//!
//! May import: `split::cpu`, `split::plan`, `split::model`, `plan`, `timing`, `cancel`, `simd`, `problem`, `hash`,
//! `error`, `types`.

#[cfg(not(feature = "gpu"))]
mod absent;
#[cfg(feature = "gpu")]
mod opencl;
mod scope;

#[cfg(not(feature = "gpu"))]
pub(crate) use absent::{devices, worker};
#[cfg(feature = "gpu")]
pub(crate) use opencl::{devices, worker};
pub(crate) use scope::suits_devices;

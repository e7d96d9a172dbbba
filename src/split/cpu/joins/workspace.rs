//! The buffers that a thread keeps from batch to batch.

use super::dense::{DenseScratch, ProbeFilter};
use super::limits::FIXED_BYTES;
use super::matrix::Matrix;
use super::sparse::SparseScratch;
use crate::simd::Simd;
use crate::split::cpu::parts::Parts;

/// The buffers of one thread.
pub(crate) struct Workspace<S: Simd> {
    pub dense: DenseScratch,
    pub sparse: Box<SparseScratch<S>>,
    pub light_matrix: Matrix,
    pub heavy_matrix: Matrix,
    pub light_y: ProbeFilter,
    pub heavy_y: ProbeFilter,
    pub bucket: Parts,
}

impl<S: Simd> Workspace<S> {
    pub fn new() -> Self {
        const { assert!(size_of::<SparseScratch<S>>() <= FIXED_BYTES) };
        Self {
            dense: DenseScratch::new(),
            sparse: SparseScratch::new(),
            light_matrix: Matrix::default(),
            heavy_matrix: Matrix::default(),
            light_y: ProbeFilter::default(),
            heavy_y: ProbeFilter::default(),
            bucket: Parts::default(),
        }
    }

    /// Gives back the memory of Y's lists, and of what was filtered from them.
    pub fn drop_lists(&mut self) {
        (self.light_y, self.heavy_y) = Default::default();
    }
}

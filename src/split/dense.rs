//! The dense join, for colours where most probes match.
//!
//! Each byte of a strip belongs to one cell of X, and Y comes cell by cell, so byte popcounts add straight into the
//! matrix of counts.

use bytemuck::{Pod, Zeroable, bytes_of, cast_slice, cast_slice_mut};

use super::matrix::Count;
use super::parts::{Key, Pairs, Quarter};
use super::planes::{Keys, Table, probe, tabulate};
use crate::Cancel;
use crate::error::Result;
use crate::simd::Simd;
use crate::simd::bits::{LANES, Lanes, MOST_TALLIED};

/// The most pairs of rows in a part that the dense join probes.
pub(super) const MOST_PAIRS: usize = 4;

/// Room for the tables of two layers, with any instruction set.
pub(super) type Tables = [Table<[Lanes; 2]>; MOST_PAIRS];

/// The number of cells in a stripe: one for each byte of a strip.
pub(super) const fn stripe_width<S: Simd>() -> usize {
    size_of::<S::Strip>()
}

/// The cells of X, side by side in stripes. A stripe is a stack of *layers*, each with eight more parts of every cell.
pub(super) struct Stripes {
    /// The planes of each block in turn. A block holds as many layers as it has strips.
    planes: Vec<Lanes>,
    planes_per_block: usize,
    /// Each stripe's first layer, and the end of the last.
    starts: Vec<usize>,
}

impl Stripes {
    /// The fullest cell sets a stripe's depth, so cells of like size should be neighbours.
    pub fn new<S: Simd>(simd: S, quarter: &Quarter, cells: &[&[Key]]) -> Self {
        let (mut starts, mut layers) = (vec![0], Vec::new());
        for stripe in cells.chunks(stripe_width::<S>()) {
            let depth = stripe.iter().map(|cell| cell.len()).max().unwrap_or(0);
            layers.extend((0..depth).step_by(8).map(|first| (stripe, first)));
            starts.push(layers.len());
        }
        let blocks = layers.chunks(LANES / 8 / stripe_width::<S>());
        let planes_per_block = quarter.spare_diagonal() + 1;
        let mut planes = Vec::with_capacity(blocks.len() * planes_per_block);
        simd.vectorize(
            #[inline(always)]
            || {
                for block in blocks {
                    let mut keys = Keys::vacant();
                    for (strip, &(stripe, first)) in block.iter().enumerate() {
                        for (byte, cell) in stripe.iter().enumerate() {
                            for (bit, &key) in cell.iter().skip(first).take(8).enumerate() {
                                keys.set((strip * stripe_width::<S>() + byte) * 8 + bit, key);
                            }
                        }
                    }
                    planes.extend_from_slice(&keys.planes()[..planes_per_block]);
                }
            },
        );
        Self { planes, planes_per_block, starts }
    }

    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    /// The planes of one layer, by diagonal.
    #[inline(always)]
    fn layer<V: Pod>(&self, layer: usize) -> impl Fn(usize) -> V {
        let strips = size_of::<Lanes>() / size_of::<V>();
        let block: &[V] = cast_slice(&self.planes[layer / strips * self.planes_per_block..][..self.planes_per_block]);
        #[inline(always)]
        move |diagonal| block[diagonal * strips + layer % strips]
    }
}

/// A cell of Y, and the offset in the matrix of the row that it adds to.
#[derive(Clone, Copy)]
pub(super) struct Row<'a> {
    pub offset: usize,
    pub parts: &'a [Pairs],
}

/// The dense join of some X with these cells of Y.
pub(super) struct Join<'a, S> {
    pub simd: S,
    /// Where Y's parts stand.
    pub quarter: &'a Quarter,
    /// Sorted by size, so that the branch predictor knows when each ends.
    pub rows: &'a [Row<'a>],
    pub cancel: &'a Cancel,
}

impl<S: Simd> Join<'_, S> {
    /// Adds, to the start of each row, the number of its matches with each cell of one stripe. Counts saturate.
    pub fn count<C: Count>(&self, x: &Stripes, stripe: usize, matrix: &mut [C], tables: &mut Tables) -> Result<()> {
        let end = x.starts[stripe + 1];
        for layer in (x.starts[stripe]..end).step_by(2) {
            self.cancel.check()?;
            // Two layers at a time share the cost of decoding each part of Y.
            if layer + 1 < end {
                self.count_layers::<C, 2>(x, layer, matrix, tables);
            } else {
                self.count_layers::<C, 1>(x, layer, matrix, tables);
            }
        }
        Ok(())
    }

    fn count_layers<C: Count, const LAYERS: usize>(
        &self,
        x: &Stripes,
        first: usize,
        matrix: &mut [C],
        tables: &mut Tables,
    ) {
        let simd = self.simd;
        let strips: &mut [S::Strip] = cast_slice_mut(tables);
        let tables = strips.as_chunks_mut::<LAYERS>().0.as_chunks_mut::<256>().0;
        simd.vectorize(
            #[inline(always)]
            || {
                let layers: [_; LAYERS] = std::array::from_fn(|i| x.layer::<S::Strip>(first + i));
                tabulate(
                    tables,
                    self.quarter,
                    #[inline(always)]
                    |diagonal| std::array::from_fn(|i| layers[i](diagonal)),
                    #[inline(always)]
                    |a, b| meet(simd, a, b),
                );
            },
        );
        match self.quarter.pairs() {
            1 => self.probe_rows::<C, LAYERS, 1>(tables, matrix),
            2 => self.probe_rows::<C, LAYERS, 2>(tables, matrix),
            3 => self.probe_rows::<C, LAYERS, 3>(tables, matrix),
            MOST_PAIRS => self.probe_rows::<C, LAYERS, MOST_PAIRS>(tables, matrix),
            _ => unreachable!("no colour of more than 16 queens takes the dense join"),
        }
    }

    fn probe_rows<C: Count, const LAYERS: usize, const PAIRS: usize>(
        &self,
        tables: &[Table<[S::Strip; LAYERS]>],
        matrix: &mut [C],
    ) {
        let (simd, rows) = (self.simd, self.rows);
        let tables = &tables.as_chunks::<PAIRS>().0[0];
        simd.vectorize(
            #[inline(always)]
            move || {
                for row in rows {
                    let counts = &mut matrix[row.offset..][..stripe_width::<S>()];
                    for run in row.parts.chunks(MOST_TALLIED) {
                        let mut tally = Zeroable::zeroed();
                        for &pairs in run {
                            let matches = probe(
                                tables,
                                pairs,
                                #[inline(always)]
                                |a, b| meet(simd, a, b),
                            );
                            tally = simd.tally(tally, matches[0], *matches.get(1).unwrap_or(&Zeroable::zeroed()));
                        }
                        let [a, b] = simd.tally_bytes(tally);
                        for ((count, &a), &b) in counts.iter_mut().zip(bytes_of(&a)).zip(bytes_of(&b)) {
                            *count = count.plus(u16::from(a) + u16::from(b));
                        }
                    }
                }
            },
        );
    }
}

#[inline(always)]
fn meet<S: Simd, const LAYERS: usize>(simd: S, mut a: [S::Strip; LAYERS], b: [S::Strip; LAYERS]) -> [S::Strip; LAYERS] {
    for (a, b) in a.iter_mut().zip(b) {
        *a = simd.meet(*a, b);
    }
    a
}

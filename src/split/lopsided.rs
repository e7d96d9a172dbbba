//! Row sets with clearly more queens of one colour: a dense join of the light colour, and a sparse join of the heavy
//! one in which each match is worth its cell of the light colour's matrix.
//!
//! All the odd halves of a batch share one sparse join, because blocks drawn from more parts share more diagonals. Their
//! matrices are stacked, and made a *window* of columns at a time, so that the matches find them in the cache.

use std::cell::Cell;
use std::cmp::Reverse;
use std::ops::Range;

use super::batch::{Batch, Joiner, Line, Member, Slab, Sources, Workspace};
use super::cover::{Cover, Lane};
use super::dense::{Join, Row, Stripes, stripe_width};
use super::labels::{Label, Weigher};
use super::matrix::{Count, stride};
use super::parts::{Key, Part, Source};
use super::row_set::Parity;
use super::sparse::{Blocks, Tile};
use crate::error::Result;
use crate::plan::Outcome;
use crate::simd::Simd;
use crate::simd::bits::LANES;

/// The stride of the narrowest window.
pub(super) const LEAST_STRIDE: usize = 96;

/// Sorts the heavy colour's X into the blocks of the workspace.
pub(super) fn cover<S: Simd>(batch: &Batch<S>, x: &Slab, space: &mut Workspace) -> Result<()> {
    let sample = sample_of_y(batch, &mut space.cell);
    let patience = (batch.lines.len() / 4).clamp(1, 4);
    let cover = Cover::new(batch.simd, &sample, patience, batch.cancel);
    let group_size = (batch.limits.memory / 8 / size_of::<Lane>()).clamp(LANES, 1 << 20);
    let stride = stride(window(batch, x));
    let mut group = Vec::new();
    space.blocks.clear();
    for label in 0..x.labels.len() {
        for odd in 0..batch.odd_halves.len() {
            let row = ((odd * x.labels.len() + label) * stride) as u32;
            group.extend(x.cell(label, odd).iter().map(|&key| Lane { key, row }));
        }
        if group.len() >= group_size || label + 1 == x.labels.len() {
            cover.arrange(&mut group)?;
            space.blocks.extend(batch.simd, &x.quarter, &group);
            group.clear();
        }
    }
    Ok(())
}

/// Keys from across the heavy colour's Y, to show which diagonals it uses most.
fn sample_of_y<S: Simd>(batch: &Batch<S>, cell: &mut Vec<Part>) -> Vec<Key> {
    fn spaced<T>(all: &[T], most: usize) -> impl Iterator<Item = &T> {
        all.iter().step_by(all.len().div_ceil(most).max(1))
    }
    let (heavy, mut sample) = (batch.class.heavy(), Vec::new());
    for line in spaced(&batch.lines, 4) {
        let source = batch.source(heavy, Parity::Even, line.members[0].set.even);
        for label in spaced(&batch.class.labels(heavy, line.demand), 16) {
            sample.extend(spaced(source.cell(label.half, cell), 32).map(|part| part.key));
        }
    }
    sample
}

/// The number of columns in a window.
fn window<S: Simd>(batch: &Batch<S>, heavy_x: &Slab) -> usize {
    let bytes = if batch.class.excess() <= 4 { 512 << 10 } else { 4096 << 10 };
    let column = batch.odd_halves.len() * heavy_x.labels.len() * size_of::<u16>();
    (bytes.min(batch.limits.memory / 16) / column / 64).clamp(1, 64) * 64
}

/// The light colour's X for each odd half. The heavy colour's is in the workspace.
pub(super) struct Joins<'a, S> {
    batch: &'a Batch<'a, S>,
    heavy_x: &'a Slab<'a>,
    /// In the order of the stripes, which all odd halves share.
    columns: Vec<Label>,
    light: Vec<Stripes>,
    window: usize,
}

impl<'a, S: Simd> Joins<'a, S> {
    pub fn new(batch: &'a Batch<'a, S>, heavy_x: &'a Slab<'a>, light_x: &Slab) -> Self {
        let halves = 0..batch.odd_halves.len();
        let size = |label| halves.clone().map(|odd| light_x.cell(label, odd).len()).sum::<usize>();
        let mut order: Vec<_> = (0..light_x.labels.len()).filter(|&label| size(label) > 0).collect();
        order.sort_by_cached_key(|&label| Reverse(size(label)));
        let stripes = |odd| {
            let cells: Vec<_> = order.iter().map(|&label| light_x.cell(label, odd)).collect();
            Stripes::new(batch.simd, &light_x.quarter, &cells)
        };
        let columns = order.iter().map(|&label| light_x.labels[label]).collect();
        Self { batch, heavy_x, columns, light: halves.map(stripes).collect(), window: window(batch, heavy_x) }
    }

    /// Where a row set's matrix lies in the stack.
    fn place(&self, odd: usize) -> Range<usize> {
        let size = self.heavy_x.labels.len() * stride(self.window);
        odd * size..(odd + 1) * size
    }

    /// The labels whose rows of the matrix a match can reach.
    fn reachable(&self, member: &Member, order: &[usize]) -> Vec<usize> {
        let wanted = |&&label: &&usize| {
            member.demand.admits(&self.heavy_x.labels[label]) && !self.heavy_x.cell(label, member.odd).is_empty()
        };
        order.iter().filter(wanted).copied().collect()
    }

    /// Sums `worth` over the heavy colour's matches in a window.
    fn scan(
        &self,
        (line, y): (&Line, &Source),
        columns: &[Label],
        (tile, x, cell): (&mut Tile, &Blocks, &mut Vec<Part>),
        worth: impl Fn(usize) -> u32 + Copy,
    ) -> Result<u128> {
        let Batch { simd, cancel, .. } = *self.batch;
        let mut sum = 0;
        tile.clear();
        for (column, label) in (0..).zip(columns).filter(|(_, label)| line.demand.admits(label)) {
            let mut rest = tile.fill(y.cell(label.half, cell), column);
            while !rest.is_empty() {
                sum += tile.join(simd, x, &y.quarter, worth, cancel)?;
                rest = tile.fill(rest, column);
            }
        }
        Ok(sum + tile.join(simd, x, &y.quarter, worth, cancel)?)
    }
}

impl<S: Simd> Joiner for Joins<'_, S> {
    fn join<C: Count>(&self, line: &Line, y: &Sources, limit: u64, space: &mut Workspace) -> Result<Option<Outcome>> {
        let Batch { simd, class, cancel, witness, .. } = *self.batch;
        let (labels, width, stride) = (self.heavy_x.labels, stripe_width::<S>(), stride(self.window));
        let order = self.batch.list(&y.light, labels, line, &mut space.light_y, &mut space.cell)?;
        // One sum serves the whole line, so the larger orbits go into the weights.
        let least_orbit = line.members.iter().map(|member| class.orbit(member.set)).min().unwrap_or(1);
        let witness = line.members.iter().find(|member| Some(member.set) == witness);
        let (mut sum, witnessed) = (0, Cell::new(0));

        for (window, columns) in self.columns.chunks(self.window).enumerate() {
            let matrix = space.light_matrix.zeroed::<C>(self.place(self.light.len()).start);
            for member in &line.members {
                let (matrix, reachable) = (&mut matrix[self.place(member.odd)], self.reachable(member, &order));
                let row = |&label: &usize| Row { offset: label * stride, parts: space.light_y.get(label) };
                let rows: Vec<_> = reachable.iter().map(row).collect();
                let join = Join { simd, quarter: &y.light.quarter, rows: &rows, cancel };
                for first in (0..columns.len()).step_by(width) {
                    let stripe = (window * self.window + first) / width;
                    join.count(&self.light[member.odd], stripe, &mut matrix[first..], &mut space.tables)?;
                }
                let factor = (class.orbit(member.set) / least_orbit) as u8;
                let rows = reachable.iter().map(|&label| (label * stride, labels[label]));
                if Weigher::new(class, member.set, member.demand, columns, factor).weigh(simd, matrix, rows) > limit {
                    return Ok(None);
                }
            }

            let (matrix, buffers) = (&*matrix, (&mut space.tile, &space.blocks, &mut space.cell));
            sum += match witness.map(|member| self.place(member.odd)) {
                None => self.scan((line, &y.heavy), columns, buffers, |offset| matrix[offset].into())?,
                Some(place) => self.scan((line, &y.heavy), columns, buffers, |offset| {
                    let worth: u32 = matrix[offset].into();
                    witnessed.set(witnessed.get() + u128::from(worth * u32::from(place.contains(&offset))));
                    worth
                })?,
            };
        }
        let least_orbit = u128::from(least_orbit);
        Ok(Some(Outcome { value: sum * least_orbit, witness: witnessed.get() * least_orbit }))
    }
}

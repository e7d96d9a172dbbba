//! Parts as bit lanes, and the tables that test one part against all the lanes at once.

use bytemuck::{Pod, Zeroable};

use super::parts::{Key, Pairs, Quarter};
use crate::simd::bits::{LANES, Lanes};

/// The keys of one block, on their way to becoming planes.
pub(super) struct Keys([Lanes; 64]);

impl Keys {
    /// A lane with no part holds every diagonal, the spare one too, and so matches nothing.
    #[inline(always)]
    pub fn vacant() -> Self {
        Self([Lanes([!0; LANES / 64]); 64])
    }

    /// The first lanes hold these keys, and the others are vacant.
    #[inline(always)]
    pub fn of(keys: impl Iterator<Item = Key>) -> Self {
        let mut block = Self::vacant();
        for (lane, key) in keys.enumerate() {
            block.set(lane, key);
        }
        block
    }

    #[inline(always)]
    pub fn set(&mut self, lane: usize, key: Key) {
        self.0[lane % 64].0[lane / 64] = key;
    }

    /// For each diagonal, its *plane*: the lanes that leave it free.
    #[inline(always)]
    pub fn planes(&mut self) -> &[Lanes; 64] {
        self.exchange::<32>();
        self.exchange::<16>();
        self.exchange::<8>();
        self.exchange::<4>();
        self.exchange::<2>();
        self.exchange::<1>();
        for plane in &mut self.0 {
            plane.0 = plane.0.map(|word| !word);
        }
        &self.0
    }

    /// One step in transposing eight 64 by 64 matrices of bits: swaps the squares of this side that lie off the diagonal.
    #[inline(always)]
    fn exchange<const SIDE: usize>(&mut self) {
        let low = u64::MAX / ((1 << SIDE) + 1);
        for rows in self.0.chunks_exact_mut(2 * SIDE) {
            let (upper, lower) = rows.split_at_mut(SIDE);
            for (a, b) in
                bytemuck::cast_slice_mut::<_, u64>(upper).iter_mut().zip(bytemuck::cast_slice_mut::<_, u64>(lower))
            {
                let change = (*a >> SIDE ^ *b) & low;
                *a ^= change << SIDE;
                *b ^= change;
            }
        }
    }
}

/// For one pair of rows, the lanes that each pair of squares leaves unattacked.
pub(super) type Table<V> = [V; 256];

/// Fills the tables for the rows of `quarter`, from the planes of a block.
#[inline(always)]
pub(super) fn tabulate<V: Pod>(
    tables: &mut [Table<V>],
    quarter: &Quarter,
    plane: impl Fn(usize) -> V,
    meet: impl Fn(V, V) -> V,
) {
    let width = quarter.width();
    if quarter.rows.is_empty() {
        tables[0][0] = plane(quarter.spare_diagonal());
    }
    for (table, rows) in tables.iter_mut().zip(quarter.rows.chunks(2)) {
        let mut first: [V; 16] = Zeroable::zeroed();
        for (place, square) in first[..width].iter_mut().enumerate() {
            let [rising, falling] = quarter.diagonals(rows[0], place);
            *square = meet(plane(rising), plane(falling));
        }
        let Some(&second) = rows.get(1) else { return table[..width].copy_from_slice(&first[..width]) };
        for (place, entries) in table.chunks_exact_mut(width).take(width).enumerate() {
            let [rising, falling] = quarter.diagonals(second, place);
            let square = meet(plane(rising), plane(falling));
            for (entry, &other) in entries.iter_mut().zip(&first) {
                *entry = meet(square, other);
            }
        }
    }
}

/// The lanes that share no diagonal with a part.
#[inline(always)]
pub(super) fn probe<V: Pod, const PAIRS: usize>(
    tables: &[Table<V>; PAIRS],
    pairs: Pairs,
    meet: impl Fn(V, V) -> V,
) -> V {
    let mut lanes = tables[0][pairs as u8 as usize];
    for (i, table) in tables.iter().enumerate().skip(1) {
        lanes = meet(lanes, table[(pairs >> (8 * i)) as u8 as usize]);
    }
    lanes
}

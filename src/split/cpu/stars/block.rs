//! Blocks: the column sets whose halves are members of an odd star and of an even star.
//!
//! ```text
//! for each member of the odd star:  tally the even colour for the whole even star, and keep the counts
//! for each member of the even star: tally the odd colour for the whole odd star
//!     for each member of the odd star: add up the products of the two colours' counts, by their weights
//! ```
//!
//! A colour's even rows take the columns of its own parity, so the odd star holds columns of the odd colour, and the even
//! star those of the even colour. Its odd rows take the columns that a member of the other star leaves.

use std::ops::Range;

use bytemuck::cast_slice;

use super::partials::Partials;
use super::table::{DIGIT_BITS, Entry, entry_numbers};
use super::tally::{Colour, Tally};
use crate::cancel::Cancel;
use crate::error::Result;
use crate::problem::low_bits;
use crate::simd::Simd;
use crate::simd::planes::{MEMBERS, Planes};
use crate::split::model::{Parity, RowSet, Star, own_half, reverse};

/// Some row sets with one odd half, in the order in which their counts are listed.
pub(super) struct RowSetOrder {
    pub sets: Vec<RowSet>,
    ranks: Vec<(u32, u32)>,
    /// Runs of the sets with as many images, each in the order of their ranks.
    orbits: Vec<(Range<usize>, u32)>,
    /// For each colour, the numbers of their entries in its table. The last tile is filled up with any.
    numbers: [Vec<[u16; MEMBERS]>; 2],
}

impl RowSetOrder {
    pub fn new(n: usize, mut sets: Vec<RowSet>) -> Self {
        sets.sort_by_cached_key(|set| (set.orbit(n), set.rank(n)));
        let mut orbits = Vec::<(Range<usize>, u32)>::new();
        for run in sets.chunk_by(|a, b| a.orbit(n) == b.orbit(n)) {
            let start = orbits.last().map_or(0, |(last, _)| last.end);
            orbits.push((start..start + run.len(), run[0].orbit(n)));
        }
        let numbers = [Parity::Even, Parity::Odd].map(|colour| {
            let own = |set: &RowSet| own_half(n, colour, Parity::Even, set.even);
            let all = entry_numbers(n.div_ceil(2), own(&sets[0]).count_ones() as usize);
            let mut listed = Vec::from_iter(sets.iter().map(|set| all[own(set) as usize]));
            listed.resize(sets.len().next_multiple_of(MEMBERS), 0);
            listed.as_chunks().0.to_vec()
        });
        Self { ranks: sets.iter().map(|set| set.rank(n)).collect(), sets, orbits, numbers }
    }
}

/// The solutions with one column set: each colour's counts for each row set, digit by digit.
pub(super) struct Product<'a> {
    rows: &'a RowSetOrder,
    /// The member of the odd star that has its odd half.
    pub member: usize,
    /// That of the column set, and how many column sets it stands for.
    rank: (u32, u32),
    copies: u32,
    /// For each colour the lists of each digit, and which list it is.
    counts: [(&'a [Vec<Entry>], usize); 2],
}

impl Product<'_> {
    /// What it adds to the values of the row sets in some places.
    #[inline(always)]
    pub fn value(&self, places: Range<usize>) -> u128 {
        let mut value = 0;
        for (run, images) in &self.rows.orbits {
            // A row set weighs 2 if its rank is below that of the columns, and 1 if it is the same.
            let (start, end) = (run.start.max(places.start), run.end.min(places.end));
            let ranks = self.rows.ranks.get(start..end).unwrap_or_default();
            let below = start + ranks.partition_point(|&rank| rank < self.rank);
            let through = start + ranks.partition_point(|&rank| rank <= self.rank);
            value +=
                u128::from(images * self.copies) * (2 * self.solutions(start..below) + self.solutions(below..through));
        }
        value
    }

    #[inline(always)]
    fn digits(&self, colour: usize) -> impl Iterator<Item = &[u16]> {
        let (digits, list) = self.counts[colour];
        digits.iter().map(move |lists| cast_slice(&lists[list * self.rows.numbers[0].len()..]))
    }

    #[inline(always)]
    fn solutions(&self, places: Range<usize>) -> u128 {
        let mut sum = 0;
        for (i, even) in self.digits(0).enumerate() {
            for (j, odd) in self.digits(1).enumerate() {
                // There are fewer than 2^14 products, of 30 bits each.
                let mut digits = 0;
                for (&a, &b) in even[places.clone()].iter().zip(&odd[places.clone()]) {
                    digits += u64::from(u32::from(a) * u32::from(b));
                }
                sum += u128::from(digits) << (DIGIT_BITS * (i + j));
            }
        }
        sum
    }
}

/// The buffers in which one thread evaluates the blocks of one class.
pub(super) struct BlockCounter<S: Planes> {
    simd: S,
    partials: Partials<S>,
    tallies: [Tally<S>; 2],
    /// The even colour's counts, by the member of the odd star, the digit, the member of the even star and the row set.
    kept: [Vec<Vec<Entry>>; MEMBERS],
    /// The odd colour's for one member of the even star, by the digit, the member of the odd star and the row set.
    met: Vec<Vec<Entry>>,
}

impl<S: Simd + Planes> BlockCounter<S> {
    pub fn new(simd: S, colours: &[Colour; 2]) -> Self {
        let tallies = colours.each_ref().map(|colour| Tally::new(simd, colour));
        Self { simd, partials: Partials::new(simd, colours[0].n), tallies, kept: Default::default(), met: Vec::new() }
    }
}

/// A [`BlockCounter`] for any instruction set.
pub(super) trait CountBlocks {
    /// Hands `take` the product of each column set of a block, and returns the sum of their values. The members of the
    /// odd star are the odd colour's columns.
    fn count(
        &mut self,
        colours: &[Colour; 2],
        rows: &RowSetOrder,
        stars: [&Star; 2],
        cancel: &Cancel,
        take: &mut dyn FnMut(&Product),
    ) -> Result<u128>;
}

impl<S: Simd + Planes> CountBlocks for BlockCounter<S> {
    fn count(
        &mut self,
        colours: &[Colour; 2],
        rows: &RowSetOrder,
        [odd_star, even_star]: [&Star; 2],
        cancel: &Cancel,
        take: &mut dyn FnMut(&Product),
    ) -> Result<u128> {
        let Self { simd, partials, tallies: [even_tally, odd_tally], kept, met } = self;
        let (n, odd_rows, tiles) = (colours[0].n, rows.sets[0].odd, rows.numbers[0].len());
        let (all_odd, all_even) = (low_bits(n / 2), low_bits(n.div_ceil(2)));
        let read = |tally: &Tally<S>, numbers: &[[u16; MEMBERS]], star: &Star, lists: &mut Vec<Vec<Entry>>| {
            lists.resize(tally.table.digits.len(), Vec::new());
            for (digit, lists) in lists.iter_mut().enumerate() {
                lists.reserve_exact((MEMBERS * tiles).saturating_sub(lists.len()));
                lists.resize(MEMBERS * tiles, Entry([0; MEMBERS]));
                simd.vectorize(
                    #[inline(always)]
                    || tally.table.read(digit, numbers, &mut lists[..star.members.len() * tiles]),
                );
            }
        };

        // 1. The even colour.
        for (&odd, kept) in odd_star.members.iter().zip(&mut *kept) {
            even_tally.count(partials, &colours[0], [odd_rows, odd ^ all_odd], even_star, cancel)?;
            read(even_tally, &rows.numbers[0], even_star, kept);
        }

        let mut value = 0;
        for (lane, &even) in even_star.members.iter().enumerate() {
            // 2. The odd colour.
            odd_tally.count(partials, &colours[1], [odd_rows ^ all_odd, even ^ all_even], odd_star, cancel)?;
            read(odd_tally, &rows.numbers[1], odd_star, met);

            // 3. The products. On an odd board a column set stands for its mirror image too.
            for (member, odd) in odd_star.members.iter().map(|odd| odd ^ all_odd).enumerate() {
                let counts = [(&kept[member][..], lane), (&met[..], member)];
                let copies = if n % 2 == 1 && odd != reverse(odd, n / 2) { 2 } else { 1 };
                let product = Product { rows, member, rank: RowSet { odd, even }.rank(n), copies, counts };
                value += simd.vectorize(
                    #[inline(always)]
                    || product.value(0..rows.sets.len()),
                );
                take(&product);
            }
        }
        Ok(value)
    }
}

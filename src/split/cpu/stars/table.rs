//! One colour's counts, by the set of its even rows and the member of a star.
//!
//! No count wraps. It is kept in digits of 15 bits, as many as it needs. The spare bit of the first digit takes what a
//! leaf adds, and is carried at once. Nearly all tables have that one digit, and so stay in the cache.

use std::array::from_fn;

use bytemuck::{Pod, Zeroable};

use crate::simd::planes::MEMBERS;
use crate::split::model::subsets;

pub(super) const DIGIT_BITS: usize = 15;

/// A digit of each member's count.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(32))]
pub(super) struct Entry(pub [u16; MEMBERS]);

/// Numbers the sets of one size in rising order, from their two bytes.
pub(super) struct Numbering {
    high: [u16; 256],
    low: [u8; 256],
}

impl Numbering {
    #[inline(always)]
    pub fn number(&self, set: u16) -> usize {
        usize::from(self.high[usize::from(set >> 8)]) + usize::from(self.low[usize::from(set as u8)])
    }
}

pub(super) struct Table {
    pub numbering: Numbering,
    pub digits: Vec<Vec<Entry>>,
}

impl Table {
    /// For the sets of `size` out of `width` rows.
    pub fn new(width: usize, size: usize) -> Self {
        let sets = Vec::from_iter(subsets(width, size));
        let high = from_fn(|byte| sets.partition_point(|&set| set >> 8 < byte as u32) as u16);
        let low = from_fn(|byte| (0..byte).filter(|less| less.count_ones() == byte.count_ones()).count() as u8);
        Self { numbering: Numbering { high, low }, digits: vec![vec![Entry::zeroed(); sets.len()]] }
    }

    /// Carries the spare bits of a set's entry.
    #[cold]
    pub fn carry(&mut self, set: u16) {
        let (number, mut digit) = (self.numbering.number(set), 0);
        while self.digits[digit][number].0.iter().any(|count| count >> DIGIT_BITS != 0) {
            if self.digits.len() == digit + 1 {
                self.digits.push(vec![Entry::zeroed(); self.digits[0].len()]);
            }
            for member in 0..MEMBERS {
                let count = &mut self.digits[digit][number].0[member];
                let carried = std::mem::replace(count, *count & !(1 << DIGIT_BITS)) >> DIGIT_BITS;
                self.digits[digit + 1][number].0[member] += carried;
            }
            digit += 1;
        }
    }

    pub fn clear(&mut self) {
        self.digits.iter_mut().for_each(|entries| entries.fill(Entry::zeroed()));
    }

    /// Copies a digit of the entries with these numbers into a list for each of the first members. The lists lie one
    /// after another.
    #[inline(always)]
    pub fn read(&self, digit: usize, numbers: &[[u16; MEMBERS]], lists: &mut [Entry]) {
        for (tile, own) in numbers.iter().enumerate() {
            let mut rows = [Entry::zeroed(); MEMBERS];
            for (row, &number) in rows.iter_mut().zip(own) {
                *row = self.digits[digit][usize::from(number)];
            }
            let turned = zip(zip(zip(zip(rows))));
            for (list, counts) in lists.chunks_exact_mut(numbers.len()).zip(&turned) {
                list[tile] = *counts;
            }
        }
    }
}

/// Interleaves the two halves of a square of counts. Four times over, that transposes it.
#[inline(always)]
fn zip(square: [Entry; MEMBERS]) -> [Entry; MEMBERS] {
    let mut zipped = [Entry::zeroed(); MEMBERS];
    let (first, second) = bytemuck::cast_slice::<_, u16>(&square).split_at(MEMBERS * MEMBERS / 2);
    let pairs = bytemuck::cast_slice_mut::<_, [u16; 2]>(&mut zipped);
    for ((pair, &a), &b) in pairs.iter_mut().zip(first).zip(second) {
        *pair = [a, b];
    }
    zipped
}

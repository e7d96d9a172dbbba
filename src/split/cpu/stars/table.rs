//! One colour's counts, by the set of its even rows and the member of a star.
//!
//! No count wraps. It is kept in digits of 15 bits, as many as it needs. The spare bit of the first digit takes what a
//! leaf adds, and is carried at once. Nearly all tables have that one digit, and so stay in the cache.

use bytemuck::{Pod, Zeroable};

use crate::simd::planes::MEMBERS;
use crate::simd::transposed;
use crate::split::model::subsets;

pub(super) const DIGIT_BITS: usize = 15;

/// A digit of each member's count.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(32))]
pub(super) struct Entry(pub [u16; MEMBERS]);

impl Entry {
    /// Whether any spare bit is set.
    #[inline(always)]
    pub fn must_carry(&self) -> bool {
        self.0.iter().fold(0, |any, count| any | count) >> DIGIT_BITS != 0
    }
}

/// For each set of `size` out of `width` rows, the number of its entry.
pub(super) fn entry_numbers(width: usize, size: usize) -> Vec<u16> {
    let mut numbers = vec![0; 1 << width];
    subsets(width, size).zip(0..).for_each(|(set, number)| numbers[set as usize] = number);
    numbers
}

pub(super) struct CountTable {
    pub digits: Vec<Vec<Entry>>,
}

impl CountTable {
    /// For the sets of `size` out of `width` rows.
    pub fn new(width: usize, size: usize) -> Self {
        Self { digits: vec![vec![Entry::zeroed(); subsets(width, size).count()]] }
    }

    /// Carries the spare bits of an entry.
    #[cold]
    pub fn carry(&mut self, number: usize) {
        let mut digit = 0;
        while self.digits[digit][number].must_carry() {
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
            let mut rows = [[0; MEMBERS]; MEMBERS];
            for (row, &number) in rows.iter_mut().zip(own) {
                *row = self.digits[digit][usize::from(number)].0;
            }
            for (list, counts) in lists.chunks_exact_mut(numbers.len()).zip(&transposed(rows)) {
                list[tile] = Entry(*counts);
            }
        }
    }
}

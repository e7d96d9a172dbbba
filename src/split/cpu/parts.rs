//! Makes a quarter's parts one label at a time, so that no list has to be held whole.
//!
//! A search for each label would spend its time on dead ends and mispredicted branches. This pairs the stored
//! placements of the upper and the lower rows, a vector at a time, with no branch on the outcome.

use std::ops::Range;

use crate::problem::Problem;
use crate::simd::Simd;
use crate::simd::words::{MAX_LANES, WordVector};
use crate::split::model::{Key, MAX_ROWS, Quarter, subsets};

/// The lower rows are at least this many where they can be, so that their buckets fill a vector.
const LOWER_ROWS: usize = 5;

/// From place `MAX_LANES - k` on, a vector whose first `k` lanes are not zero.
static LEADING: [[u32; MAX_LANES]; 2] = [[1; _], [0; _]];

/// All that it takes to make the parts of a quarter.
pub(crate) struct PartSource {
    pub quarter: Quarter,
    halves: RowHalves,
}

impl PartSource {
    pub fn new<S: Simd>(simd: S, problem: &Problem, quarter: Quarter) -> Self {
        Self { halves: RowHalves::new(simd, problem, &quarter, 0..quarter.rows.len()), quarter }
    }

    /// The parts with this label. `scratch` is kept between calls.
    pub fn bucket<'a, S: Simd>(&self, simd: S, label: u32, scratch: &'a mut Parts) -> &'a Parts {
        scratch.len = 0;
        self.halves.join(simd, self.quarter.columns_of(label), scratch);
        scratch
    }

    /// A bound on the memory that the source of a quarter with this many rows and columns holds.
    pub fn bytes(rows: usize, width: usize) -> usize {
        let list = |rows: usize| (width - rows + 1..=width).product::<usize>() * size_of::<Part>() + (8 << width);
        list(lower_rows(rows)) + list(rows - lower_rows(rows))
    }
}

/// How many of some rows count as the lower ones.
fn lower_rows(rows: usize) -> usize {
    rows.div_ceil(2).max(LOWER_ROWS).min(rows.saturating_sub(1))
}

/// The placements on the upper and on the lower of some rows.
struct RowHalves {
    upper: PartList,
    lower: PartList,
    /// Each way to pick the upper rows' columns from the whole's.
    picks: Vec<u32>,
}

impl RowHalves {
    fn new<S: Simd>(simd: S, problem: &Problem, quarter: &Quarter, rows: Range<usize>) -> Self {
        let lower = lower_rows(rows.len());
        Self {
            upper: PartList::new(simd, problem, quarter, rows.start..rows.end - lower),
            lower: PartList::new(simd, problem, quarter, rows.end - lower..rows.end),
            picks: subsets(rows.len(), rows.len() - lower).collect(),
        }
    }

    /// Adds the placements on these columns to `out`.
    fn join<S: Simd>(&self, simd: S, columns: u32, out: &mut Parts) {
        simd.vectorize(
            #[inline(always)]
            move || {
                let shares = Shares::of(columns);
                out.reserve(0);
                for &pick in &self.picks {
                    let share = shares.get(pick);
                    self.pair(simd, self.upper.bucket(share), self.lower.bucket(columns ^ share), out);
                }
            },
        );
    }

    #[inline(always)]
    fn pair<S: Simd>(&self, simd: S, upper: Range<usize>, lower: Range<usize>, out: &mut Parts) {
        out.reserve(upper.len() * lower.len());
        let [a, b, c, d] = &mut out.words;
        let (mut to, mut len) = ([&mut a[..], b, c, d], out.len);
        let mut at = lower.start;
        while at < lower.end {
            let live = simd.load_words(&LEADING.as_flattened()[MAX_LANES.saturating_sub(lower.end - at)..]);
            let [a, b, c, d] = &self.lower.parts.words;
            let below = [
                simd.load_words(&a[at..]),
                simd.load_words(&b[at..]),
                simd.load_words(&c[at..]),
                simd.load_words(&d[at..]),
            ];
            for i in upper.clone() {
                let [a, b, c, d] = &self.upper.parts.words;
                let above =
                    [simd.splat_word(a[i]), simd.splat_word(b[i]), simd.splat_word(c[i]), simd.splat_word(d[i])];
                let (choice, count) = live.choose(above[0] & below[0] | above[1] & below[1]);
                for (word, to) in to.iter_mut().enumerate() {
                    (above[word] | below[word]).pack(choice, &mut to[len..]);
                }
                len += count;
            }
            at += S::WordVector::LANES;
        }
        out.len = len;
    }
}

/// The subsets of some columns, by which of them they pick: one table for each four.
struct Shares([[u16; 16]; MAX_ROWS / 4]);

impl Shares {
    #[inline(always)]
    fn of(columns: u32) -> Self {
        let (mut tables, mut left) = ([[0; 16]; _], columns as u16);
        for table in &mut tables {
            for i in 0..4 {
                let column = left & left.wrapping_neg();
                left ^= column;
                for (pick, share) in (0u16..).zip(&mut *table) {
                    *share |= (pick >> i & 1) * column;
                }
            }
        }
        Self(tables)
    }

    #[inline(always)]
    fn get(&self, pick: u32) -> u32 {
        self.0.iter().enumerate().map(|(i, table)| u32::from(table[pick as usize >> (4 * i) & 15])).sum()
    }
}

/// Every placement on some consecutive rows of a quarter, grouped by the columns that it uses.
struct PartList {
    parts: Parts,
    /// Where the parts on each set of columns start and end.
    buckets: Vec<[u32; 2]>,
}

impl PartList {
    fn new<S: Simd>(simd: S, problem: &Problem, quarter: &Quarter, rows: Range<usize>) -> Self {
        let (mut parts, mut buckets) = (Parts::default(), vec![[0; 2]; 1 << quarter.width()]);
        let halves = (rows.len() > 1).then(|| RowHalves::new(simd, problem, quarter, rows.clone()));
        for columns in subsets(quarter.width(), rows.len()) {
            let start = parts.len as u32;
            if let Some(halves) = &halves {
                halves.join(simd, columns, &mut parts);
            } else if rows.is_empty() {
                parts.push(Part::default());
            } else if let Some(key) = quarter.queen(problem, rows.start, columns.trailing_zeros() as usize) {
                parts.push(Part { key, places: Places::from(columns.trailing_zeros()) << (4 * rows.start) });
            }
            buckets[columns as usize] = [start, parts.len as u32];
        }
        Self { parts, buckets }
    }

    #[inline(always)]
    fn bucket(&self, columns: u32) -> Range<usize> {
        let [start, end] = self.buckets[columns as usize];
        start as usize..end as usize
    }
}

/// The place of each of a part's queens in its row, in four bits. The top two bytes are spare.
pub(crate) type Places = u64;

/// Queens on a quarter lattice that do not attack each other.
#[derive(Clone, Copy, Default)]
struct Part {
    key: Key,
    places: Places,
}

/// Parts in words: the two halves of the key, then those of the places. Each array has a vector's worth of slack.
#[derive(Default)]
pub(crate) struct Parts {
    words: [Vec<u32>; 4],
    len: usize,
}

impl Parts {
    pub fn len(&self) -> usize {
        self.len
    }

    /// `parts` may reach into the slack.
    #[inline(always)]
    pub fn keys(&self, parts: Range<usize>) -> impl ExactSizeIterator<Item = Key> {
        self.joined(0, parts)
    }

    #[inline(always)]
    pub fn places(&self, parts: Range<usize>) -> impl ExactSizeIterator<Item = Places> {
        self.joined(2, parts)
    }

    pub fn all_keys(&self) -> impl ExactSizeIterator<Item = Key> {
        self.keys(0..self.len)
    }

    #[inline(always)]
    fn joined(&self, first: usize, parts: Range<usize>) -> impl ExactSizeIterator<Item = u64> {
        let (low, high) = (&self.words[first][parts.clone()], &self.words[first + 1][parts]);
        low.iter().zip(high).map(|(&low, &high)| u64::from(low) | u64::from(high) << 32)
    }

    #[inline(always)]
    fn reserve(&mut self, more: usize) {
        let room = self.len + more + MAX_LANES;
        if self.words[0].len() < room {
            self.words.iter_mut().for_each(|words| words.resize(room + room / 4, 0));
        }
    }

    fn push(&mut self, Part { key, places }: Part) {
        self.reserve(1);
        for (words, word) in self.words.iter_mut().zip([key, key >> 32, places, places >> 32]) {
            words[self.len] = word as u32;
        }
        self.len += 1;
    }
}

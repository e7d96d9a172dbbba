//! For each key, the number of parts of Y that it matches, in a lane for each of some labels.
//!
//! By inclusion and exclusion, the parts that share no diagonal with a key K number the sum, over the subsets S of K, of
//! (-1)^|S| times the parts that hold all of S. Both sums are made one diagonal at a time, and neither needs a set that
//! is larger than a key. This is the trimmed Möbius inversion of Björklund, Husfeldt, Kaski and Koivisto.
//!
//! ```text
//! table(parts, diagonals):
//!     lacking = table(all the parts, all diagonals but the last)
//!     holding = table(the parts that hold the last, all diagonals but the last)
//!     a key without the last has its row of lacking; one with it has that less its row of holding
//! ```
//!
//! `fill` does this on lists of parts, until a block of the table fits in the cache. `invert` goes on in the block itself.
//!
//! The steps wrap, and only the results have to fit. A bucket of `k` rows has at most `k!` parts, so a result fits in 16
//! bits up to 8 rows and in 32 up to 12. A sum of results over a bucket of X fits in twice as many.

use std::hint::black_box;
use std::num::Wrapping;
use std::ops::{Add, BitOr, Mul, Shl, Shr, Sub};

use bytemuck::{Pod, fill_zeroes};

use super::buckets::{Buckets, GROUP, Group, Merged};
use super::keys::{KeyOrder, KeySums, SETS, SharedDiagonals};
use crate::problem::low_bits;
use crate::simd::{Simd, prefetch_item};

/// So many rows of a table stay in the second-level cache.
const CACHED_ROWS: usize = 4096;

/// A row is fetched into the cache this many rows before its turn.
const AHEAD: usize = 24;

/// Two entries of a table, each in half of a word; or one sum of entries.
///
/// All steps are linear, so what one half carries into the other on the way is given back by the end.
pub(super) trait Word:
    Pod
    + Add<Output = Self>
    + BitOr<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Shl<usize, Output = Self>
    + Shr<usize, Output = Self>
{
    const HALF_BITS: usize = 4 * size_of::<Self>();

    fn of(parts: u32) -> Self;

    fn get(self) -> u64;
}

impl<T: Pod + From<u32> + Into<u64>> Word for Wrapping<T>
where
    Self: Add<Output = Self>
        + BitOr<Output = Self>
        + Sub<Output = Self>
        + Mul<Output = Self>
        + Shl<usize, Output = Self>
        + Shr<usize, Output = Self>,
{
    #[inline(always)]
    fn of(parts: u32) -> Self {
        Self(parts.into())
    }

    #[inline(always)]
    fn get(self) -> u64 {
        self.0.into()
    }
}

/// A sum for each lane: those of the words' lower halves, and then those of the upper.
pub(super) type Sums<E, const W: usize> = [[E; W]; 2];

/// A row of `W` words, and so of twice as many lanes, for each key.
pub(super) struct MatchTable<'a, S, E, const W: usize> {
    simd: S,
    order: &'a KeyOrder,
    shared: SharedDiagonals,
    rows: &'a mut [[E; W]],
}

/// Some parts of Y: their key by the shared diagonals, and what they add to which word of its row.
#[derive(Clone, Copy)]
struct Seed<E> {
    key: u32,
    word: u32,
    parts: E,
}

impl<'a, S: Simd, E: Word, const W: usize> MatchTable<'a, S, E, W> {
    /// The table of `y`'s buckets with these labels, one for each lane. It is for these keys of X.
    pub fn new(
        simd: S,
        &KeySums { order, held, .. }: &KeySums<'a>,
        (y, labels): (&Buckets<Merged>, &[u32]),
        rows: &'a mut [[E; W]],
    ) -> Self {
        let keys = labels.iter().flat_map(|&label| y.get(label)).map(|it| it.key);
        let (shared, mut seeds) = (SharedDiagonals::new(order.diagonals, held, keys), Vec::new());
        for (lane, &label) in labels.iter().enumerate() {
            let (word, shift) = ((lane % W) as u32, lane / W * E::HALF_BITS);
            let seed = |it: &Merged| Seed { key: shared.of(it.key), word, parts: E::of(it.parts) << shift };
            seeds.extend(y.get(label).iter().map(seed));
        }
        let mut table = Self { simd, order, shared, rows };
        table.fill(0, table.shared.len, &seeds);
        table
    }

    /// Fills the block of the keys that have just `upper` above so many diagonals, from the parts that hold all of `upper`.
    /// The parts are split only while they are fewer than the rows.
    fn fill(&mut self, upper: u32, diagonals: usize, seeds: &[Seed<E>]) {
        let Self { simd, order, .. } = *self;
        let (start, most) = (order.place(upper), order.most - upper.count_ones() as usize);
        let block = start..start + SETS[diagonals][most] as usize;
        if block.len() > CACHED_ROWS.max(seeds.len()) && !seeds.is_empty() {
            let last = 1 << (diagonals - 1);
            self.fill(upper | last, diagonals - 1, &holders(seeds, last));
            self.fill(upper, diagonals - 1, seeds);
            let (lacking, holding) = self.rows[block].split_at_mut(SETS[diagonals - 1][most] as usize);
            return subtract(simd, lacking, holding, order.smaller(most));
        }
        fill_zeroes(&mut self.rows[block.clone()]);
        for seed in seeds {
            let word = &mut self.rows[order.place(upper | seed.key & low_bits(diagonals))][seed.word as usize % W];
            *word = *word + seed.parts;
        }
        if !seeds.is_empty() {
            invert(simd, order, &mut self.rows[block], diagonals, most);
        }
    }

    /// Copies the rows of these keys, which lie all over the table, into `rows`.
    #[inline(always)]
    pub fn select<'r>(&self, keys: &[u32], rows: &'r mut [[E; W]]) -> Selection<'r, E, W> {
        let places = Vec::from_iter(keys.iter().map(|&key| self.order.place(self.shared.of(key))));
        let mut all = [E::of(0); W];
        rows[0] = all;
        for (number, (row, &place)) in rows[1..=keys.len()].iter_mut().zip(&places).enumerate() {
            if let Some(&upcoming) = places.get(number + AHEAD) {
                prefetch_item(self.rows, upcoming);
            }
            *row = self.rows[place];
            all = lanewise(&all, row, E::bitor);
        }
        let all = all.into_iter().fold(0, |all, word| all | word.get());
        let bound = (all | all >> E::HALF_BITS) % (1 << E::HALF_BITS);
        Selection { rows: &rows[..=keys.len()], is_small: bound * (GROUP as u64) < 1 << E::HALF_BITS }
    }
}

/// The seeds that hold a diagonal, found without a branch.
fn holders<E: Word>(seeds: &[Seed<E>], diagonal: u32) -> Vec<Seed<E>> {
    let (mut holders, mut len) = (seeds.to_vec(), 0);
    for seed in seeds {
        holders[len] = *seed;
        len += usize::from(seed.key & diagonal != 0);
    }
    holders.truncate(len);
    holders.shrink_to_fit();
    holders
}

/// A row of zeros, and then the rows of the keys with one sum.
pub(super) struct Selection<'a, E, const W: usize> {
    rows: &'a [[E; W]],
    /// Whether the entries of any group add up within half a word.
    pub is_small: bool,
}

impl<E: Word, const W: usize> Selection<'_, E, W> {
    /// For each lane, its matches with a bucket of X.
    ///
    /// # Safety
    ///
    /// The bucket's keys must be numbered among those that were selected.
    #[inline(always)]
    pub unsafe fn matches(&self, x: &[Group]) -> Sums<E, W> {
        // SAFETY: as the caller says.
        unsafe { if self.is_small { self.add_up::<GROUP>(x) } else { self.add_up::<1>(x) } }
    }

    /// The same. It adds the rows of `RUN` keys before it widens their lanes.
    ///
    /// # Safety
    ///
    /// As for [`Self::matches`].
    #[inline(always)]
    unsafe fn add_up<const RUN: usize>(&self, x: &[Group]) -> Sums<E, W> {
        let [mut whole, mut upper] = [[E::of(0); W]; 2];
        for group in x {
            // Without this the compiler would fill each vector from several groups.
            black_box(());
            let parts = E::of(group.parts);
            for run in group.keys.as_chunks::<RUN>().0 {
                let mut sum = [E::of(0); W];
                for &key in run {
                    debug_assert!(usize::from(key) < self.rows.len());
                    // SAFETY: the key was selected, so it has a row.
                    sum = lanewise(&sum, unsafe { self.rows.get_unchecked(usize::from(key)) }, E::add);
                }
                whole = lanewise(&whole, &sum, |whole, sum| whole + sum * parts);
                upper = lanewise(&upper, &sum, |upper, sum| upper + (sum >> E::HALF_BITS) * parts);
            }
        }
        [lanewise(&whole, &upper, |whole, upper| whole - (upper << E::HALF_BITS)), upper]
    }
}

/// Turns the number of parts with each key into the number that match it. `rows` are those of the sets of at most `most`
/// out of `diagonals`. The recursion keeps most steps in the cache.
fn invert<S: Simd, E: Word, const W: usize>(
    simd: S,
    order: &KeyOrder,
    rows: &mut [[E; W]],
    diagonals: usize,
    most: usize,
) {
    simd.vectorize(
        #[inline(always)]
        move || {
            if let Some(pairs) = order.pairs(diagonals, most) {
                for [without, with] in pairs.iter().map(|pair| pair.map(usize::from)) {
                    rows[without] = lanewise(&rows[without], &rows[with], E::add);
                }
                for [without, with] in pairs.iter().map(|pair| pair.map(usize::from)) {
                    rows[with] = lanewise(&rows[without], &rows[with], E::sub);
                }
                return;
            }
            let (lacking, holding) = rows.split_at_mut(SETS[diagonals - 1][most] as usize);
            for (with, &place) in holding.iter().zip(order.smaller(most)) {
                lacking[place as usize] = lanewise(&lacking[place as usize], with, E::add);
            }
            invert(simd, order, holding, diagonals - 1, most - 1);
            invert(simd, order, lacking, diagonals - 1, most);
            subtract(simd, lacking, holding, order.smaller(most));
        },
    );
}

/// A key that holds the last diagonal has the matches of the key that lacks it, less those that hold it too.
fn subtract<S: Simd, E: Word, const W: usize>(simd: S, lacking: &[[E; W]], holding: &mut [[E; W]], places: &[u32]) {
    simd.vectorize(
        #[inline(always)]
        move || {
            for (number, (with, &place)) in holding.iter_mut().zip(places).enumerate() {
                if let Some(&upcoming) = places.get(number + AHEAD) {
                    prefetch_item(lacking, upcoming as usize);
                }
                *with = lanewise(&lacking[place as usize], with, E::sub);
            }
        },
    );
}

#[inline(always)]
fn lanewise<E: Word, const W: usize>(a: &[E; W], b: &[E; W], combine: impl Fn(E, E) -> E) -> [E; W] {
    let mut row = *a;
    for lane in 0..W {
        row[lane] = combine(row[lane], b[lane]);
    }
    row
}

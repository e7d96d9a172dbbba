//! The partials of one colour: placements on some rows, as keys, in a list for each set of the columns that they use.
//!
//! ```text
//! to add a row, for each set of columns that is one bigger:
//!     for each column of the set, and each key in the list of the set without it:
//!         if the key leaves that square free, copy it with the square taken
//! ```
//!
//! Here a key has a bit set for each diagonal that is still free.
//!
//! The levels of a depth-first search lie one after another in a stack of keys, so they stay in the cache. Lists are
//! padded to whole *runs*, with keys that leave nothing free. A level's runs are *linked* once into the order in which
//! its children read them, so that one loop, with one branch to mispredict, makes each list.

use std::array::from_fn;
use std::slice;

use bytemuck::{Pod, Zeroable, cast_slice, cast_slice_mut};

use crate::simd::planes::MEMBERS;
use crate::simd::words::WordVector;
use crate::simd::{Lanewise, Simd, expect_stores};
use crate::split::model::{bits, subsets};

/// The rising and the falling diagonal of each square that a row may use, as bits of a key.
pub(super) type Squares = [[u32; 2]; MEMBERS];

/// A source is the place of a run's first key, plus the number of the square that it is tested against.
const SQUARE_MASK: u32 = MEMBERS as u32 - 1;

/// Sources are linked this many at a time, whether or not a list has so many runs.
const LINKED: usize = 16;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct Line([u32; 16]);

/// For each size of a set of some columns, and each such set in turn, its parents: the number of the set without one
/// of its columns, and the number of that column.
pub(super) struct Lattice(Vec<Vec<[u16; 2]>>);

impl Lattice {
    pub fn new(columns: usize) -> Self {
        let level = |size: usize| {
            let smaller = &Vec::from_iter(subsets(columns, size));
            let parent =
                |set: u32, column: usize| [smaller.partition_point(|&it| it < set ^ 1 << column) as u16, column as u16];
            let parents = |set: u32| bits(set.into()).map(move |column| parent(set, column));
            subsets(columns, size + 1).flat_map(parents).collect()
        };
        Self((0..columns).map(level).collect())
    }
}

/// The partials on one set of rows.
#[derive(Default)]
struct Level {
    /// Where each list starts among the keys, and where the last ends.
    starts: Vec<u32>,
    /// The runs that make a child's lists, and where those of each list end. Any beyond are stale, but in bounds.
    sources: Vec<u32>,
    ends: Vec<usize>,
}

/// A stack of levels, by their number of queens.
pub(super) struct Partials<S> {
    simd: S,
    /// The rising words of the keys, and the falling ones.
    keys: [Vec<Line>; 2],
    levels: Vec<Level>,
}

impl<S: Simd> Partials<S> {
    /// The keys in a run.
    const RUN: usize = if S::WordVector::LANES > 8 { 32 } else { 16 };

    /// The keys of padding after a list, which fill a run or a layer.
    const PADDING: usize = if S::WordVector::LANES == 8 { 16 } else { 32 };

    /// The first level has the empty board.
    pub fn new(simd: S, queens: usize) -> Self {
        let mut keys = [vec![Line::zeroed(); 4], vec![Line::zeroed(); 4]];
        keys.iter_mut().for_each(|words| words[0].0[0] = !0);
        let mut levels = Vec::from_iter((0..=queens).map(|_| Level::default()));
        levels[0].starts = vec![0, Self::RUN as u32];
        Self { simd, keys, levels }
    }

    /// The bytes that it holds.
    #[cfg(test)]
    pub fn bytes(&self) -> usize {
        let sources: usize = self.levels.iter().map(|level| level.sources.capacity()).sum();
        2 * self.keys[0].capacity() * size_of::<Line>() + sources * size_of::<u32>()
    }

    /// Prepares a level to get children. It has a list for each set of `size` of the lattice's columns.
    #[inline(always)]
    pub fn link(&mut self, depth: usize, lattice: &Lattice, size: usize) {
        let Level { starts, sources, ends } = &mut self.levels[depth];
        let (parents, end) = (&lattice.0[size], starts[starts.len() - 1] as usize);
        let runs = (end - starts[0] as usize) / Self::RUN * (lattice.0.len() - size);
        grow(sources, runs + LINKED + 1);

        let mut len = 0;
        ends.clear();
        for parents in parents.chunks_exact(size + 1) {
            for &[list, column] in parents {
                let (mut source, end) = (starts[usize::from(list)], starts[usize::from(list) + 1]);
                let (mut at, after) = (len, len + (end - source) as usize / Self::RUN);
                loop {
                    let linked: [u32; LINKED] = from_fn(|run| source + (run * Self::RUN) as u32 + u32::from(column));
                    sources[at..][..LINKED].copy_from_slice(&linked);
                    (source, at) = (source + (LINKED * Self::RUN) as u32, at + LINKED);
                    if at >= after {
                        break;
                    }
                }
                len = after;
            }
            ends.push(len);
        }
        // The filter reads one source ahead.
        sources[len] = 0;
    }

    /// Makes the next level from a linked one, with a queen on one of these squares. Returns the keys of its last list,
    /// without the padding that follows them.
    #[inline(always)]
    pub fn extend(&mut self, depth: usize, squares: &Squares) -> usize {
        let [level, next] = self.levels.get_disjoint_mut([depth, depth + 1]).expect("there is a level for each queen");
        let (mut at, mut done, mut len) = (level.starts[level.starts.len() - 1] as usize, 0, 0);
        next.starts.clear();
        next.starts.push(at as u32);
        for &end in &level.ends {
            let room = at + (end - done) * Self::RUN + Self::PADDING;
            if room > 16 * self.keys[0].len() {
                assert!(u32::try_from(2 * room).is_ok(), "a source can name any key");
                self.keys.iter_mut().for_each(|words| grow(words, room / 16));
            }
            let [rising, falling] = self.keys.each_mut().map(|words| cast_slice_mut(&mut words[..]));
            // SAFETY: `link` made the sources from the runs of the level, which lie below `at`, and ended them with
            // the first run of all. There is room for every key that they name, and for the padding.
            len = unsafe { Self::filter(self.simd, [rising, falling], &level.sources[done..=end], squares, at) };
            (at, done) = (at + len.next_multiple_of(Self::RUN), end);
            next.starts.push(at as u32);
        }
        len
    }

    /// The keys from the start of a level on.
    #[inline(always)]
    pub fn keys(&self, depth: usize) -> [&[u32]; 2] {
        self.keys.each_ref().map(|words| &cast_slice(words)[self.levels[depth].starts[0] as usize..])
    }

    /// Copies to `at` the keys that leave their source's square free, with that square taken, and pads them. Returns
    /// their number. The last source is only read: a load that comes after a store waits for the store's address.
    ///
    /// # Safety
    ///
    /// Each source must name a run within the keys, which must have room from `at` for all of them and the padding.
    #[inline(always)]
    unsafe fn filter(simd: S, keys: [&mut [u32]; 2], sources: &[u32], squares: &Squares, at: usize) -> usize {
        let lanes = S::WordVector::LANES;
        debug_assert!(at + (sources.len() - 1) * Self::RUN + Self::PADDING <= keys[0].len());
        debug_assert!(sources.iter().all(|&source| (source & !SQUARE_MASK) as usize + Self::RUN <= at));
        let [rising, falling] = keys.map(|words| words.as_mut_ptr());
        // SAFETY: the caller vouches for the places that are read and written below.
        let words = |words: *mut u32, at: usize, len: usize| unsafe { slice::from_raw_parts_mut(words.add(at), len) };
        macro_rules! sift {
            ($source:expr, $vector:expr) => {{
                let ([up, down], at) = (squares[($source & SQUARE_MASK) as usize], ($source & !SQUARE_MASK) as usize);
                let (up, down, at) = (simd.splat_word(up), simd.splat_word(down), at + $vector * lanes);
                let (a, b) = (simd.load_words(words(rising, at, lanes)), simd.load_words(words(falling, at, lanes)));
                (a ^ up, b ^ down, simd.splat_word(1).choose(up.without(a) | down.without(b)))
            }};
        }
        let mut end = at;
        macro_rules! keep {
            ($sifted:expr) => {{
                let (a, b, (choice, count)) = $sifted;
                expect_stores::<S::WordVector>(words(rising, end, lanes));
                expect_stores::<S::WordVector>(words(falling, end, lanes));
                a.pack(choice, words(rising, end, lanes));
                b.pack(choice, words(falling, end, lanes));
                end += count;
            }};
        }
        let (mut source, mut sifted) = (sources[0], [sift!(sources[0], 0), sift!(sources[0], 1)]);
        for &next in &sources[1..] {
            let ahead = [sift!(next, 0), sift!(next, 1)];
            keep!(sifted[0]);
            keep!(sifted[1]);
            for vector in 2..Self::RUN / lanes {
                keep!(sift!(source, vector));
            }
            (source, sifted) = (next, ahead);
        }
        words(rising, end, Self::PADDING).fill(0);
        words(falling, end, Self::PADDING).fill(0);
        end - at
    }
}

/// Makes a list at least so long, and at most a quarter longer than it has ever had to be.
#[inline(always)]
pub(super) fn grow<T: Zeroable + Clone>(list: &mut Vec<T>, len: usize) {
    #[cold]
    fn lengthen<T: Zeroable + Clone>(list: &mut Vec<T>, len: usize) {
        list.reserve_exact(len - list.len());
        list.resize(len, T::zeroed());
    }
    if list.len() < len {
        lengthen(list, len + len / 4);
    }
}

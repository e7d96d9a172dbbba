//! The tally of one colour: its placements for every set of even rows, and every member of a star.
//!
//! ```text
//! place the queens of the odd rows, whose columns are fixed
//! for each set of even rows in the tree, give its last row one of the core's columns
//! at a leaf, where the core's columns are all taken:
//!     transpose the keys into layers
//!     for each layer, each pair of free rows, and each member at once:
//!         count the keys that leave room for the member's two columns in these rows, either way round
//!     add each pair's counts to the table, unless its two queens attack each other
//! ```

use std::array::from_fn;

use bytemuck::Zeroable;

use super::cover::Branch;
use super::partials::{Lattice, Partials, Squares, grow};
use super::table::{CountTable, Entry, entry_numbers};
use crate::cancel::Cancel;
use crate::error::Result;
use crate::problem::low_bits;
use crate::simd::Simd;
use crate::simd::planes::{MEMBERS, Planes, bit_of};
use crate::split::model::{Parity, Star, bits};

/// The fewest and the most even rows that a leaf may leave free.
pub(super) const FREE_ROWS: std::ops::RangeInclusive<usize> = 5..=12;

/// Their number, for a colour with so many queens on even rows.
pub(super) fn free_rows(n: usize, queens: usize) -> usize {
    n.div_ceil(2) + 2 - queens
}

/// What the tallies of one colour of a class share.
pub(super) struct Colour {
    pub n: usize,
    /// That of its squares, and so of the columns that its even rows use.
    pub parity: Parity,
    /// Its queens on odd rows, and on even rows.
    pub queens: [usize; 2],
    /// The sets of even rows that take a core's columns.
    pub tree: Vec<Branch>,
    /// For each leaf in turn, the pairs of its free rows. To work them out at each leaf costs 3 to 12%.
    tails: Vec<Tail>,
}

/// Two rows for the last two queens.
#[derive(Clone, Copy)]
struct Tail {
    /// The number of the set that they complete, in the table.
    entry: u16,
    distance: u8,
}

impl Colour {
    pub fn new(n: usize, parity: Parity, queens: [usize; 2], tree: Vec<Branch>) -> Self {
        let (width, mut tails) = (n.div_ceil(2), Vec::new());
        let numbers = entry_numbers(width, queens[1]);
        for rows in tree.iter().map(|it| u32::from(it.rows)).filter(|rows| rows.count_ones() as usize + 2 == queens[1])
        {
            let free = || bits((rows ^ low_bits(width)).into());
            for (i, j) in free().flat_map(|i| free().take_while(move |&j| j < i).map(move |j| (i, j))) {
                tails.push(Tail { entry: numbers[rows as usize | 1 << i | 1 << j], distance: (i - j) as u8 });
            }
        }
        tails.shrink_to_fit();
        Self { n, parity, queens, tree, tails }
    }

    /// The bytes of its tails.
    #[cfg(test)]
    pub fn bytes(&self) -> usize {
        self.tails.capacity() * size_of::<Tail>()
    }
}

/// A star as vectors.
struct Tips<S: Planes> {
    /// The two columns that each member has beside the core.
    columns: [S::Lanes; 2],
    /// For each distance between two rows, all ones for the members whose columns are not that far apart.
    peaceful: [Entry; MEMBERS],
}

impl<S: Planes> Tips<S> {
    fn new(simd: S, star: &Star) -> Self {
        let tips = |member: usize| star.members.get(member).map_or(1, |set| set ^ star.core);
        let (first, second) = (from_fn(|it| tips(it).trailing_zeros() as u8), from_fn(|it| tips(it).ilog2() as u8));
        let is_peaceful =
            |it: usize, rows: usize| it < star.members.len() && usize::from(second[it] - first[it]) != rows;
        let peaceful = from_fn(|rows| Entry(from_fn(|member| if is_peaceful(member, rows) { !0 } else { 0 })));
        Self { columns: [simd.columns(first), simd.columns(second)], peaceful }
    }
}

/// The buffers in which one thread tallies a colour.
pub(super) struct Tally<S: Planes> {
    simd: S,
    /// Of the columns of the odd rows, and of a core.
    lattices: [Lattice; 2],
    layers: Vec<S::Layer>,
    pub table: CountTable,
}

impl<S: Simd + Planes> Tally<S> {
    pub fn new(simd: S, &Colour { n, queens: [odd, even], .. }: &Colour) -> Self {
        let (lattices, table) = ([Lattice::new(odd), Lattice::new(even - 2)], CountTable::new(n.div_ceil(2), even));
        Self { simd, lattices, layers: Vec::new(), table }
    }

    /// Fills the table with the placements that have these odd rows on these columns.
    pub fn count(
        &mut self,
        partials: &mut Partials<S>,
        colour: &Colour,
        [rows, columns]: [u32; 2],
        star: &Star,
        cancel: &Cancel,
    ) -> Result<()> {
        let (simd, &Colour { n, parity, queens: [odd, even], .. }) = (self.simd, colour);
        let squares = |row: usize, parity: Parity, columns: u32| -> Squares {
            let square = |column: usize| [row + column, column + n - 1 - row].map(|it| bit_of(it / 2));
            let mut squares = parity.members(columns).map(square);
            from_fn(|_| squares.next().unwrap_or_default())
        };
        let mut rows = Vec::from_iter(Parity::Odd.members(rows));
        // The central rows attack the most, so they go first.
        rows.sort_by_key(|row| (2 * row + 1).abs_diff(n));
        let odd_rows = Vec::from_iter(rows.into_iter().map(|row| squares(row, parity.other(), columns)));
        let even_rows = Vec::from_iter((0..n).step_by(2).map(|row| squares(row, parity, star.core)));
        let tips = Tips::new(simd, star);
        let mut tails = colour.tails.chunks_exact(free_rows(n, even) * (free_rows(n, even) - 1) / 2);
        self.table.clear();

        simd.vectorize(
            #[inline(always)]
            || {
                // 1. The odd rows, which end in one list.
                for (depth, squares) in odd_rows.iter().enumerate() {
                    partials.link(depth, &self.lattices[0], depth);
                    partials.extend(depth, squares);
                }
                partials.link(odd, &self.lattices[1], 0);

                for &Branch { rows, added } in &colour.tree {
                    // 2. One more even row.
                    let size = rows.count_ones() as usize;
                    let keys = partials.extend(odd + size - 1, &even_rows[usize::from(added)]);
                    if size < even - 2 {
                        cancel.check()?;
                        partials.link(odd + size, &self.lattices[1], size);
                        continue;
                    }

                    // 3. A leaf has one list, which becomes layers.
                    let ([rising, falling], len) = (partials.keys(odd + size), keys.div_ceil(S::KEYS));
                    grow(&mut self.layers, len);
                    let layers = &mut self.layers[..len];
                    for (at, layer) in layers.iter_mut().enumerate() {
                        *layer = simd.transpose(&rising[at * S::KEYS..], &falling[at * S::KEYS..]);
                    }

                    // 4. The last two queens.
                    let tails = tails.next().expect("each leaf has its tails");
                    for layers in layers.chunks(S::MAX_LAYERS) {
                        Leaf { simd, colour, rows, layers, tails, tips: &tips }.finish(&mut self.table);
                    }
                }
                Ok(())
            },
        )
    }
}

/// Some of the partials on one set of rows that lack two queens.
struct Leaf<'a, S: Planes> {
    simd: S,
    colour: &'a Colour,
    rows: u16,
    layers: &'a [S::Layer],
    tails: &'a [Tail],
    tips: &'a Tips<S>,
}

/// Does something for each number below a constant, unrolled. The compiler leaves a triangle of loops as it is.
macro_rules! unrolled {
    ($i:ident < $end:expr => $body:expr) => { unrolled!(@ $i, $end, $body, 0 1 2 3 4 5 6 7 8 9 10 11) };
    (@ $i:ident, $end:expr, $body:expr, $($each:literal)*) => {{ $({ let $i: usize = $each; if $i < $end { $body } })* }};
}

impl<S: Simd + Planes> Leaf<'_, S> {
    #[inline(always)]
    fn finish(&self, table: &mut CountTable) {
        macro_rules! by_free_rows {
            ($($free:literal)*) => {
                match free_rows(self.colour.n, self.colour.queens[1]) {
                    $($free => self.simd.vectorize(#[inline(always)] || self.add_tails::<$free, { $free * ($free - 1) / 2 }>(table)),)*
                    _ => unreachable!("a leaf has {FREE_ROWS:?} free rows"),
                }
            };
        }
        by_free_rows!(5 6 7 8 9 10 11 12);
    }

    /// Adds to the table every way to put two more queens in any two of the free rows.
    #[inline(always)]
    fn add_tails<const FREE: usize, const PAIRS: usize>(&self, table: &mut CountTable) {
        let &Self { simd, colour: &Colour { n, parity, .. }, rows: taken, layers, tails, tips } = self;
        // 1. The free rows.
        let mut rows = [0; FREE];
        let mut free = !u32::from(taken);
        for row in &mut rows {
            (*row, free) = (free.trailing_zeros() as usize % MEMBERS, free & (free - 1));
        }
        // The falling diagonal of the top row's first square. The `min` below only spares a check of bounds.
        let corner = (n - 1 + parity as usize) / 2;

        // 2. For each pair of them, the sum over all layers.
        let mut sums = [S::Lanes::zeroed(); PAIRS];
        for layer in layers {
            let mut free = [S::Row::zeroed(); FREE];
            unrolled!(i < FREE => free[i] = simd.row(layer, [rows[i], (corner - rows[i]).min(MEMBERS)], tips.columns));
            unrolled!(i < FREE => unrolled!(j < i => {
                let sum = &raw mut sums[(i * i - i) / 2 + j];
                // SAFETY: the sum is in the array. Volatile, since the compiler would spill far more to keep it in a register.
                unsafe { sum.write_volatile(simd.add_ways(sum.read_volatile(), free[i], free[j])) };
            }));
        }

        // 3. Each sum goes to the table, for the members whose two queens are at peace.
        let (entries, mut any) = (&mut table.digits[0][..], Entry::zeroed());
        for (&sum, tail) in sums.iter().zip(&tails[..PAIRS]) {
            let (Entry(entry), counts) = (&mut entries[usize::from(tail.entry)], simd.counts(sum));
            let Entry(peaceful) = tips.peaceful[usize::from(tail.distance) % MEMBERS];
            for member in 0..MEMBERS {
                entry[member] += counts[member] & peaceful[member];
                any.0[member] |= entry[member];
            }
        }
        if any.must_carry() {
            tails.iter().for_each(|tail| table.carry(tail.entry.into()));
        }
    }
}

//! Regions: sets of solutions, given as the squares that each row may use. Their lines, and the eight ways up.

use crate::problem::{Problem, Turn, low_bits};
use crate::types::{MAX_SIZE, Variant};

/// The positions of a mask's set bits, lowest first.
pub(crate) fn bits(mut mask: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (mask != 0).then(|| mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        bit
    })
}

/// The solutions whose queens all stand on open squares. Constraints, symmetry and prefixes are all regions.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Region {
    size: usize,
    open: [u32; MAX_SIZE],
    /// The rows whose queen is placed: the squares that it attacks are closed.
    placed: u32,
    variant: Variant,
}

impl Region {
    pub fn new(problem: &Problem) -> Self {
        let mut open = [0; MAX_SIZE];
        open[..problem.size()].copy_from_slice(problem.allowed());
        Self { size: problem.size(), open, placed: 0, variant: problem.variant() }
    }

    pub fn size(&self) -> usize {
        self.size
    }

    pub fn variant(&self) -> Variant {
        self.variant
    }

    /// The open columns of each row.
    pub fn rows(&self) -> &[u32] {
        &self.open[..self.size]
    }

    /// The rows with no queen placed, as a mask.
    pub fn unplaced(&self) -> u32 {
        low_bits(self.size) & !self.placed
    }

    /// The number of rows with more than one open square.
    pub fn undecided(&self) -> usize {
        self.rows().iter().filter(|&&open| open & open.wrapping_sub(1) != 0).count()
    }

    /// Whether every row has an open square.
    pub fn is_live(&self) -> bool {
        !self.rows().contains(&0)
    }

    /// Whether every column has an open square.
    pub fn reaches_every_column(&self) -> bool {
        self.rows().iter().fold(0, |reached, open| reached | open) == low_bits(self.size)
    }

    /// The region with its rows and columns exchanged.
    pub fn transposed(&self) -> Self {
        let mut open = [0; MAX_SIZE];
        open[..self.size].copy_from_slice(self.rows());
        // Exchanges the upper right and the lower left quarter of each block, for blocks of each size.
        for (half, left) in [(16, 0xFFFF), (8, 0x00FF_00FF), (4, 0x0F0F_0F0F), (2, 0x3333_3333), (1, 0x5555_5555)] {
            for block in open.chunks_exact_mut(2 * half) {
                let (upper, lower) = block.split_at_mut(half);
                for (upper, lower) in upper.iter_mut().zip(lower) {
                    let change = (*upper >> half ^ *lower) & left;
                    (*upper, *lower) = (*upper ^ change << half, *lower ^ change);
                }
            }
        }
        Self { open, placed: bits(self.placed).fold(0, |columns, row| columns | self.open[row]), ..*self }
    }

    /// The one of its images that they all share: the least, by the masks of its rows from the top, of those whose
    /// pieces still attack as the variant's do.
    pub fn least_image(&self) -> Self {
        let suits = |way: &Orientation| self.variant.is_mirror_symmetric() || way.upside_down == way.mirrored;
        let images = Orientation::all().filter(suits).map(|way| way.image(self));
        images.min_by(|a, b| a.rows().cmp(b.rows())).expect("there are at least four")
    }

    /// Closes some columns of a row.
    pub fn close(&mut self, row: usize, columns: u32) {
        self.open[row] &= !columns;
    }

    /// Places a queen. If the square is closed, its row is left with no open square.
    pub fn place(&mut self, row: usize, column: usize) {
        let queen = 1 << column;
        let own = self.open[row] & queen;
        let rows = self.open[..self.size].iter_mut().enumerate();
        if self.variant == Variant::Queens {
            for (other, open) in rows {
                let distance = other.abs_diff(row);
                *open &= !(queen | queen << distance | queen >> distance);
            }
        } else {
            rows.for_each(|(other, open)| *open &= !attacked(self.variant, self.size, (row, column), other));
        }
        self.open[row] = own;
        self.placed |= 1 << row;
    }

    pub fn with_queen(mut self, row: usize, column: usize) -> Self {
        self.place(row, column);
        self
    }

    /// The region with a queen on a square, and on its images under a turn.
    pub fn with_orbit(self, turn: Turn, row: usize, column: usize) -> Self {
        turn.orbit(self.size, row, column).fold(self, |region, (row, column)| region.with_queen(row, column))
    }

    /// The same solutions with every forced queen placed, or `None` once it is plain that there are none.
    pub fn settled(mut self) -> Option<Self> {
        loop {
            let (mut once, mut twice) = (0, 0);
            for open in self.rows() {
                (once, twice) = (once | open, twice | once & open);
            }
            if once != low_bits(self.size) || !self.is_live() {
                return None;
            }
            let placed = self.placed;
            for row in bits(self.unplaced()) {
                let open = self.open[row];
                let forced = if open.is_power_of_two() { open } else { open & !twice };
                if forced != 0 {
                    self.place(row, forced.trailing_zeros() as usize);
                }
            }
            if self.placed == placed {
                return Some(self);
            }
        }
    }
}

/// The columns that a piece attacks in another row.
fn attacked(variant: Variant, size: usize, (row, column): (usize, usize), other: usize) -> u32 {
    let (queen, distance) = (1u32 << column, other.abs_diff(row));
    let (mut right, mut left) = (queen << distance, queen >> distance);
    if variant.wraps() {
        right |= queen.unbounded_shr((size - distance) as u32);
        left |= queen.unbounded_shl((size - distance) as u32);
    }
    let (rising, falling) = if other < row { (right, left) } else { (left, right) };
    let leaps = match distance {
        1 | 2 if variant.leaps() => queen << (3 - distance) | queen >> (3 - distance),
        _ => 0,
    };
    queen | rising | leaps | if variant.is_mirror_symmetric() { falling } else { 0 }
}

/// A row or a column. Each solution has one queen on it, so its open squares cut a region into parts.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Line {
    is_column: bool,
    index: usize,
    open: u32,
}

impl Line {
    pub fn row(region: &Region, row: usize) -> Self {
        Self { is_column: false, index: row, open: region.rows()[row] }
    }

    /// The line without a queen that has the fewest open squares, given a region and its transpose. Ties go to the
    /// middle of the board, where a queen closes the most squares.
    pub fn tightest(region: &Region, transposed: &Region) -> Option<Self> {
        let rows = bits(region.unplaced()).map(|row| Self::row(region, row));
        let columns =
            bits(transposed.unplaced()).map(|column| Self { is_column: true, ..Self::row(transposed, column) });
        rows.chain(columns).min_by_key(|line| (line.choices(), (2 * line.index + 1).abs_diff(region.size())))
    }

    /// The number of open squares.
    pub fn choices(self) -> usize {
        self.open.count_ones() as usize
    }

    /// The row and column of each open square, from the left or from the top.
    pub fn squares(self) -> impl Iterator<Item = (usize, usize)> {
        bits(self.open).map(move |along| if self.is_column { (along, self.index) } else { (self.index, along) })
    }

    /// Stacks the parts that it cuts a region into, the first on top. Under a turn, each has a queen's whole orbit.
    pub fn push_parts(self, region: &Region, turn: Option<Turn>, stack: &mut Vec<Region>) {
        let first = stack.len();
        stack.extend(self.squares().map(|(row, column)| match turn {
            None => region.with_queen(row, column),
            Some(turn) => region.with_orbit(turn, row, column),
        }));
        stack[first..].reverse();
    }
}

/// A turn or reflection: these steps, in this order.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Orientation {
    pub transposed: bool,
    pub upside_down: bool,
    pub mirrored: bool,
}

impl Orientation {
    pub fn all() -> impl Iterator<Item = Self> {
        (0..8).map(|steps| Self { transposed: steps & 1 != 0, upside_down: steps & 2 != 0, mirrored: steps & 4 != 0 })
    }

    pub fn image(self, region: &Region) -> Region {
        let reversed = |mask: u32| mask.reverse_bits().unbounded_shr((MAX_SIZE - region.size) as u32);
        let mut image = if self.transposed { region.transposed() } else { *region };
        if self.upside_down {
            image.open[..region.size].reverse();
            image.placed = reversed(image.placed);
        }
        if self.mirrored { Region { open: image.open.map(reversed), ..image } } else { image }
    }

    /// The row and column that a square of the image came from.
    pub fn source(self, size: usize, row: usize, column: usize) -> (usize, usize) {
        let column = if self.mirrored { size - 1 - column } else { column };
        let row = if self.upside_down { size - 1 - row } else { row };
        if self.transposed { (column, row) } else { (row, column) }
    }
}

//! What is counted: the problem, how its piece attacks, and the turn that may leave its solutions unchanged.

use strum::{IntoStaticStr, VariantArray};

use crate::error::{Error, Result};
use crate::hash;
use crate::types::{MAX_SIZE, MAX_SYMMETRIC_SIZE, Square, Variant};

/// A size, a piece, the squares that it may use, and the symmetry that a solution must have.
///
/// Two ways to state one problem compare equal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Problem {
    variant: Variant,
    allowed: Vec<u32>,
    turn: Option<Turn>,
}

impl Problem {
    /// All the solutions of queens on a board with no constraints.
    pub fn free(size: usize) -> Result<Self> {
        if size > MAX_SIZE {
            return Err(Error::Size(size));
        }
        Ok(Self { variant: Variant::Queens, allowed: vec![low_bits(size); size], turn: None })
    }

    /// The same on these masks, one for each row.
    pub fn from_allowed(allowed: &[u32]) -> Result<Self> {
        let mut problem = Self::free(allowed.len())?;
        problem.allowed.iter_mut().zip(allowed).for_each(|(row, mask)| *row &= mask);
        Ok(problem)
    }

    /// The solutions of a free board that a turn leaves unchanged. It may be wider than a mask, so its plans never ask
    /// for the [`allowed`](Self::allowed) squares.
    pub fn symmetric(size: usize, turn: Turn) -> Result<Self> {
        if size > MAX_SYMMETRIC_SIZE {
            return Err(Error::SymmetricSize(size));
        }
        Ok(Self { variant: Variant::Queens, allowed: vec![low_bits(size.min(MAX_SIZE)); size], turn: Some(turn) })
    }

    /// The same allowed squares for another piece. Any that is to be placed must be placed after this.
    pub fn with_variant(self, variant: Variant) -> Self {
        Self { variant, ..self }
    }

    /// The same with every square allowed.
    pub fn unconstrained(self) -> Self {
        Self { allowed: vec![low_bits(self.size().min(MAX_SIZE)); self.size()], ..self }
    }

    /// Keeps the solutions with a piece on this square, which is on the board.
    pub fn place(&mut self, placed: Square) {
        let (size, variant) = (self.size(), self.variant);
        let squares = (0..size).flat_map(|file| (0..size).map(move |rank| Square::new(file, rank)));
        squares.filter(|&square| variant.attacks(size, placed, square)).for_each(|square| self.bar(square));
    }

    /// Keeps the solutions with no piece on this square, which is on the board.
    pub fn bar(&mut self, square: Square) {
        let row = self.size() - 1 - square.rank();
        self.allowed[row] &= !(1 << square.file());
    }

    /// The problem with its rows and columns exchanged.
    pub fn transposed(&self) -> Self {
        let column = |column| self.allowed.iter().rev().fold(0, |rows, row| rows << 1 | row >> column & 1);
        Self { allowed: (0..self.size()).map(column).collect(), ..self.clone() }
    }

    pub fn size(&self) -> usize {
        self.allowed.len()
    }

    pub fn variant(&self) -> Variant {
        self.variant
    }

    /// For each row from the top, the columns that its piece may use; bit 0 is the leftmost. A placed piece is the
    /// only square of its row, and the squares that it attacks are cleared.
    pub fn allowed(&self) -> &[u32] {
        &self.allowed
    }

    /// The turn that must leave a solution unchanged, if only such solutions count.
    pub fn turn(&self) -> Option<Turn> {
        self.turn
    }

    /// Whether every square is allowed.
    pub fn is_unconstrained(&self) -> bool {
        self.turn.is_some() || self.allowed.iter().all(|&row| row == low_bits(self.size()))
    }

    /// Whether this is about all the solutions of ordinary queens, with or without constraints.
    pub fn is_ordinary(&self) -> bool {
        self.variant == Variant::Queens && self.turn.is_none()
    }

    /// Whether this is a torus of a size that has no solution, whatever the constraints.
    ///
    /// Rows, columns and wrapped diagonals each take every residue once. Adding them up leaves no solution for an even
    /// size (Euler), and with both diagonals, adding their squares leaves none for a multiple of 3 (Pólya).
    pub fn is_ruled_out_by_size(&self) -> bool {
        let has_factor = |factor| self.size() > 0 && self.size().is_multiple_of(factor);
        self.variant.wraps() && (has_factor(2) || (self.variant.is_mirror_symmetric() && has_factor(3)))
    }

    /// Whether all eight turns and reflections are known to map solutions to solutions. Released plans depend on this.
    /// Semi-queens on a free board have only four: those that the half turn and the transposition make.
    pub fn has_all_symmetries(&self) -> bool {
        self.is_unconstrained() && self.variant.is_mirror_symmetric()
    }

    /// The rows and columns that the turns and reflections which map solutions to solutions take a square to.
    pub fn images_of_square(&self, row: usize, column: usize) -> Vec<(usize, usize)> {
        let (last, mut images) = (self.size() - 1, vec![(row, column)]);
        if self.is_unconstrained() {
            images.extend([(column, row), (last - row, last - column), (last - column, last - row)]);
        }
        if self.has_all_symmetries() {
            images.extend(images.clone().into_iter().map(|(row, column)| (row, last - column)));
        }
        images
    }

    /// Whether moving every piece by one row or one column, around the edge, maps solutions to solutions.
    pub fn has_shift_symmetry(&self) -> bool {
        self.is_unconstrained() && self.turn.is_none() && self.variant.wraps()
    }

    /// The squares that are not allowed, by rank and then by file.
    pub fn barred(&self) -> impl Iterator<Item = Square> {
        let size = if self.is_unconstrained() { 0 } else { self.size() };
        let squares = (0..size).flat_map(move |rank| (0..size).map(move |file| Square::new(file, rank)));
        squares.filter(move |square| self.allowed[size - 1 - square.rank()] >> square.file() & 1 == 0)
    }

    /// The stem of its journals' default names. It ends in a hash of the constraints, if there are any.
    pub fn journal_name(&self) -> String {
        let hash = self.allowed.iter().fold(0, |hash, &mask| hash::mix(hash ^ u64::from(mask))) as u32;
        let constraints = if self.is_unconstrained() { String::new() } else { format!("-{hash:08x}") };
        let variant = if self.variant == Variant::Queens { String::new() } else { format!("-{}", self.variant) };
        let turn = self.turn.map(|turn| format!("-{turn}-turn")).unwrap_or_default();
        format!("nqueens-{}{variant}{turn}{constraints}", self.size())
    }

    /// The piece and the symmetry in words, such as "queens with half-turn symmetry".
    pub fn title(&self) -> String {
        let turn = self.turn.map(|turn| format!(" with {turn}-turn symmetry")).unwrap_or_default();
        format!("{}{turn}", self.variant.title())
    }

    /// The allowed squares as a journal's header gives them.
    pub fn journal_squares(&self) -> String {
        if self.is_unconstrained() {
            return "free".into();
        }
        Vec::from_iter(self.allowed.iter().map(|mask| format!("{mask:x}"))).join(",")
    }
}

/// A mask of the lowest `count` bits, for a count up to 32.
pub(crate) const fn low_bits(count: usize) -> u32 {
    ((1u64 << count) - 1) as u32
}

impl Variant {
    /// Whether pieces on these two squares of a board attack each other.
    pub(crate) fn attacks(self, size: usize, a: Square, b: Square) -> bool {
        let meet = |x: usize, y: usize| if self.wraps() { x % size == y % size } else { x == y };
        let rising = meet(a.file() + b.rank(), b.file() + a.rank());
        let falling = self.is_mirror_symmetric() && meet(a.file() + a.rank(), b.file() + b.rank());
        let (across, up) = (a.file().abs_diff(b.file()), a.rank().abs_diff(b.rank()));
        a != b && (across == 0 || up == 0 || rising || falling || (self.leaps() && across * up == 2))
    }

    /// Whether its attacks look the same in a mirror. If not, it has only the diagonals of constant row + column, with
    /// rows numbered from the top. The half turn and the transposition keep the attacks of every variant.
    pub(crate) const fn is_mirror_symmetric(self) -> bool {
        !matches!(self, Self::Semi | Self::TorusSemi)
    }

    /// Whether its diagonals wrap around the edges.
    pub(crate) const fn wraps(self) -> bool {
        matches!(self, Self::Torus | Self::TorusSemi)
    }

    /// Whether it also attacks as a knight.
    pub(crate) const fn leaps(self) -> bool {
        matches!(self, Self::Super)
    }
}

/// A turn of the board about its centre.
///
/// ```
/// use nqueens::{Options, Turn};
///
/// assert_eq!(Options::new().symmetric(8, Turn::Half)?.value(), 4);
/// # Ok::<(), nqueens::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::Display, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum Turn {
    /// By 180 degrees. The solutions that it leaves unchanged include those of a quarter turn.
    Half,
    /// By 90 degrees.
    Quarter,
}

impl Turn {
    /// Both turns.
    pub const ALL: &[Self] = Self::VARIANTS;

    /// The name in lower case, as the command line and journals spell it.
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// Whether whole orbits of queens, and perhaps one in the centre, can come to this many.
    pub(crate) fn can_fill(self, size: usize) -> bool {
        self == Self::Half || size % 4 < 2
    }

    /// The rows and columns that the turn takes a square through, itself first.
    pub(crate) fn orbit(self, size: usize, row: usize, column: usize) -> impl Iterator<Item = (usize, usize)> {
        let turned = move |(row, column): (usize, usize)| match self {
            Self::Half => (size - 1 - row, size - 1 - column),
            Self::Quarter => (column, size - 1 - row),
        };
        let start = (row, column);
        std::iter::successors(Some(start), move |&square| Some(turned(square)).filter(|&next| next != start))
    }
}

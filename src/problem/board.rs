//! Boards: a problem as its user states it, by placed queens and barred squares.

use std::collections::BTreeSet;

use super::definition::{Problem, Turn};
use crate::error::{Error, Result};
use crate::types::{Square, Variant};

/// A problem to solve: the size of the board, the queens that already stand on it, and the squares that are barred.
///
/// ```
/// let mut board = nqueens::Board::new(8)?;
/// assert!(board.is_free());
///
/// board.place("b4".parse()?)?;
/// board.block("a1".parse()?)?;
/// assert!(!board.is_free());
/// # Ok::<(), nqueens::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Board {
    problem: Problem,
    queens: BTreeSet<Square>,
    blocked: BTreeSet<Square>,
}

impl Board {
    /// A board for queens, with no constraints.
    pub fn new(size: usize) -> Result<Self> {
        Problem::free(size).map(Self::of)
    }

    /// A free board on which only the solutions that a turn leaves unchanged count. Its size may be up to
    /// [`MAX_SYMMETRIC_SIZE`](crate::MAX_SYMMETRIC_SIZE).
    ///
    /// It takes no constraints and no variant, and is listed only up to
    /// [`MAX_SIZE`](crate::MAX_SIZE).
    ///
    /// ```
    /// use nqueens::{Board, Options, Turn};
    ///
    /// let mut board = Board::symmetric(36, Turn::Quarter)?;
    /// assert_eq!(Options::new().count(&board)?.value(), 5_845_504);
    /// assert!(board.block("a1".parse()?).is_err());
    /// # Ok::<(), nqueens::Error>(())
    /// ```
    pub fn symmetric(size: usize, turn: Turn) -> Result<Self> {
        Problem::symmetric(size, turn).map(Self::of)
    }

    /// The board of a problem. That has no record of queens, so the squares that they attack count as barred.
    pub(crate) fn of(problem: Problem) -> Self {
        Self { queens: BTreeSet::new(), blocked: problem.barred().collect(), problem }
    }

    /// The same placed queens and barred squares, with pieces that attack as this variant's do.
    ///
    /// ```
    /// use nqueens::{Board, Options, Variant};
    ///
    /// let board = Board::new(10)?.with_variant("super".parse()?);
    /// assert_eq!(board.variant(), Variant::Super);
    /// assert_eq!(Options::new().count(&board)?.value(), 4);
    /// # Ok::<(), nqueens::Error>(())
    /// ```
    #[must_use]
    pub fn with_variant(self, variant: Variant) -> Self {
        let mut problem = self.problem.unconstrained().with_variant(variant);
        self.queens.iter().for_each(|&queen| problem.place(queen));
        self.blocked.iter().for_each(|&square| problem.bar(square));
        Self { problem, ..self }
    }

    /// Puts a queen on a square, so that only the solutions with that queen count.
    ///
    /// It fails only for a square off the board, or on a symmetric one. A queen that is attacked or barred leaves no
    /// solution, and [`conflicts`](Self::conflicts) names it.
    pub fn place(&mut self, queen: Square) -> Result<()> {
        self.check_holds(queen)?;
        self.queens.insert(queen);
        self.problem.place(queen);
        Ok(())
    }

    /// Bars a square, so that only the solutions with no queen there count. It fails as [`place`](Self::place) does.
    pub fn block(&mut self, square: Square) -> Result<()> {
        self.check_holds(square)?;
        self.blocked.insert(square);
        self.problem.bar(square);
        Ok(())
    }

    /// The number of rows, columns and queens.
    pub fn size(&self) -> usize {
        self.problem.size()
    }

    /// How its pieces attack.
    pub fn variant(&self) -> Variant {
        self.problem.variant()
    }

    /// The turn of a [symmetric](Self::symmetric) board.
    pub fn turn(&self) -> Option<Turn> {
        self.problem.turn()
    }

    /// The queens that were [placed](Self::place), by file and then by rank.
    pub fn queens(&self) -> impl ExactSizeIterator<Item = Square> {
        self.queens.iter().copied()
    }

    /// The squares that were [barred](Self::block), in the same order.
    pub fn blocked(&self) -> impl ExactSizeIterator<Item = Square> {
        self.blocked.iter().copied()
    }

    /// Whether the board has no constraints.
    pub fn is_free(&self) -> bool {
        self.problem.is_unconstrained()
    }

    /// Refuses a board whose solutions are not [sorted into classes](crate::Options::classify_board): any but a free one
    /// of queens or superqueens.
    pub fn check_classes(&self) -> Result<()> {
        let has_classes = self.problem.has_all_symmetries() && !self.variant().wraps() && self.turn().is_none();
        if has_classes { Ok(()) } else { Err(Error::NoClasses) }
    }

    /// The constraints that contradict each other outright, and a size that the variant rules out. A board with any has
    /// no solution.
    ///
    /// ```
    /// let mut board = nqueens::Board::new(8)?;
    /// board.place("a1".parse()?)?;
    /// board.place("c3".parse()?)?;
    /// assert_eq!(board.conflicts()[0].to_string(), "the queens on a1 and c3 attack each other");
    /// # Ok::<(), nqueens::Error>(())
    /// ```
    pub fn conflicts(&self) -> Vec<Conflict> {
        let pairs = self.queens.iter().flat_map(|&a| self.queens.range(a..).map(move |&b| (a, b)));
        let attacks = pairs.filter(|&(a, b)| self.variant().attacks(self.size(), a, b));
        let barred = self.queens.intersection(&self.blocked).copied().map(Conflict::Barred);
        let size = self.problem.is_ruled_out_by_size().then_some(Conflict::Size(self.variant()));
        size.into_iter().chain(attacks.map(|(a, b)| Conflict::Attack(a, b))).chain(barred).collect()
    }

    /// What is counted.
    pub(crate) fn problem(&self) -> &Problem {
        &self.problem
    }

    fn check_holds(&self, square: Square) -> Result<()> {
        if self.turn().is_some() {
            return Err(Error::SymmetricSquare);
        }
        let size = self.size();
        if square.file() < size && square.rank() < size { Ok(()) } else { Err(Error::OffBoard { square, size }) }
    }
}

/// Why a board plainly has no solution. See [`Board::conflicts`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, derive_more::Display)]
#[non_exhaustive]
pub enum Conflict {
    /// Two queens attack each other.
    #[display("the queens on {_0} and {_1} attack each other")]
    Attack(Square, Square),
    /// A queen stands on a barred square.
    #[display("the queen on {_0} stands on a barred square")]
    Barred(Square),
    /// The variant is on a torus, and has no solution at this size.
    #[display("{} need a size that is not a multiple of {}", _0.title(), barring_factors(*_0))]
    Size(Variant),
}

fn barring_factors(variant: Variant) -> &'static str {
    if variant.is_mirror_symmetric() { "2 or 3" } else { "2" }
}

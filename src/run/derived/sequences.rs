//! How the terms of each published sequence are computed.
//!
//! Nothing here reads a published value, so a term that matches one has been computed afresh.

use crate::backtrack::solutions;
use crate::error::Result;
use crate::problem::{Board, Turn};
use crate::published::Sequence;
use crate::run::options::Options;

impl Sequence {
    /// The board whose solutions a term is computed from, which tells what the term costs.
    pub fn board(self, size: usize) -> Result<Board> {
        match self {
            Self::HalfTurn | Self::ClassesOfFour => Board::symmetric(size, Turn::Half),
            Self::QuarterTurn | Self::ClassesOfTwo => Board::symmetric(size, Turn::Quarter),
            _ => Ok(Board::new(size)?.with_variant(self.variant())),
        }
    }
}

impl Options {
    /// Computes a sequence's numbers for one board size, in the form of [`Sequence::row`].
    ///
    /// ```
    /// use nqueens::Options;
    /// use nqueens::published::Sequence;
    ///
    /// assert_eq!(Options::new().term(Sequence::ClassesOfFour, 12)?, [18]);
    /// assert_eq!(Options::new().term(Sequence::FirstSolution, 4)?, [2, 4, 1, 3]);
    /// # Ok::<(), nqueens::Error>(())
    /// ```
    pub fn term(&self, sequence: Sequence, size: usize) -> Result<Vec<u128>> {
        use Sequence::*;
        let board = sequence.board(size)?;
        let count = || self.count(&board).map(|count| count.value());
        Ok(match sequence {
            Solutions | HalfTurn | QuarterTurn | Semi | Super | Torus | TorusSemi => vec![count()?],
            Unique | SuperUnique => vec![self.classify_board(&board, count()?)?.unique()],
            ClassesOfEight => vec![self.classify_board(&board, count()?)?.of_eight()],
            // These two need no Q(N), and so reach much further than the classes would.
            ClassesOfFour => vec![count()?.saturating_sub(self.symmetric(size, Turn::Quarter)?.value()) / 4],
            ClassesOfTwo => vec![count()?.div_ceil(2)],
            ByFirstColumn => self.by_first_column(&board)?.value(),
            FirstSolution => match solutions(&board).next() {
                Some(solution) => solution.columns().iter().map(|&column| u128::from(column) + 1).collect(),
                None => vec![0; size],
            },
        })
    }
}

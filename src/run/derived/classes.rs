//! Solutions under the eight symmetries of the square.
//!
//! No solution with two or more queens is its own mirror image, so only the turns can leave one unchanged. Q(N) and the
//! two symmetric counts therefore give everything else, by Burnside's lemma.

use std::ops::ControlFlow;

use crate::backtrack::unchanged_by;
use crate::error::Result;
use crate::problem::{Board, Turn};
use crate::run::count::{Count, exact_quotient, sum};
use crate::run::options::Options;
use crate::types::{Device, Variant};

/// The solutions of a free board, sorted into classes of boards that turns and reflections map to each other. The
/// sequences that are named here are those of ordinary queens.
///
/// ```
/// let classes = nqueens::Options::new().classes(8)?.value();
/// assert_eq!((classes.solutions(), classes.unique()), (92, 12));
/// assert_eq!((classes.of_eight(), classes.of_four(), classes.of_two()), (11, 1, 0));
/// # Ok::<(), nqueens::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct Classes {
    solutions: u128,
    half_turn: u128,
    quarter_turn: u128,
    unique: u128,
}

impl Classes {
    /// All the solutions (A000170).
    pub fn solutions(&self) -> u128 {
        self.solutions
    }

    /// The number of classes (A002562).
    pub fn unique(&self) -> u128 {
        self.unique
    }

    /// The solutions that a turn leaves unchanged (A032522 and A033148).
    pub fn symmetric(&self, turn: Turn) -> u128 {
        match turn {
            Turn::Half => self.half_turn,
            Turn::Quarter => self.quarter_turn,
        }
    }

    /// The classes with no symmetry, of eight boards each (A260320).
    pub fn of_eight(&self) -> u128 {
        self.solutions.saturating_sub(self.half_turn) / 8
    }

    /// The classes with half-turn symmetry alone, of four boards each (A260319).
    pub fn of_four(&self) -> u128 {
        self.half_turn.saturating_sub(self.quarter_turn) / 4
    }

    /// The classes with quarter-turn symmetry (A260318). Each has two boards, or one when N is 0 or 1.
    pub fn of_two(&self) -> u128 {
        self.quarter_turn.div_ceil(2)
    }
}

impl Options {
    /// Counts the solutions that a turn leaves unchanged, which is far quicker than Q(N). This is the
    /// [`count`](Self::count) of a [`Board::symmetric`].
    ///
    /// ```
    /// use nqueens::{Options, Turn};
    ///
    /// assert_eq!(Options::new().symmetric(12, Turn::Quarter)?.value(), 8);
    /// # Ok::<(), nqueens::Error>(())
    /// ```
    pub fn symmetric(&self, size: usize, turn: Turn) -> Result<Count> {
        self.count(&Board::symmetric(size, turn)?)
    }

    /// Counts the solutions of a free board and their [`Classes`].
    pub fn classes(&self, size: usize) -> Result<Count<Classes>> {
        self.count(&Board::new(size)?)?.and_then(|solutions| self.classify(size, solutions))
    }

    /// The [`Classes`] of a board whose number of solutions has already been counted, perhaps on other machines.
    ///
    /// ```
    /// assert_eq!(nqueens::Options::new().classify(10, 724)?.unique(), 92);
    /// assert!(nqueens::Options::new().classify(10, 725).is_err());
    /// # Ok::<(), nqueens::Error>(())
    /// ```
    pub fn classify(&self, size: usize, solutions: u128) -> Result<Classes> {
        self.classes_of(size, Variant::Queens, solutions)
    }

    /// The same for any board that [has classes](Board::check_classes).
    ///
    /// ```
    /// use nqueens::{Board, Options, Variant};
    ///
    /// let (board, options) = (Board::new(12)?.with_variant(Variant::Super), Options::new());
    /// assert_eq!(options.classify_board(&board, options.count(&board)?.value())?.unique(), 22);
    /// # Ok::<(), nqueens::Error>(())
    /// ```
    pub fn classify_board(&self, board: &Board, solutions: u128) -> Result<Classes> {
        board.check_classes()?;
        self.classes_of(board.size(), board.variant(), solutions)
    }

    fn classes_of(&self, size: usize, variant: Variant, solutions: u128) -> Result<Classes> {
        let mut on_cpu = self.clone().device(Device::Cpu);
        // A plan for all the solutions is none for the symmetric ones.
        on_cpu.plan = None;
        let symmetric = |turn| -> Result<u128> {
            if variant == Variant::Queens {
                return Ok(on_cpu.symmetric(size, turn)?.value());
            }
            // Symmetric superqueens are so few that to list them costs little beside the count of all.
            let (listing, mut found) = (unchanged_by(turn, Board::new(size)?.with_variant(variant).problem()), 0);
            let add = |more: usize| {
                found += more as u128;
                ControlFlow::<()>::Continue(())
            };
            on_cpu.list(listing, |batch| batch.len(), add).map(|_| found)
        };
        let (half_turn, quarter_turn) = (symmetric(Turn::Half)?, symmetric(Turn::Quarter)?);
        let mirror_images = if size < 2 { 4 } else { 0 };
        let unique = exact_quotient(sum([solutions, half_turn, 2 * quarter_turn, mirror_images])?, 8)?;
        Ok(Classes { solutions, half_turn, quarter_turn, unique })
    }
}

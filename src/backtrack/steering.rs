//! Steers the search of a constrained region, so that its cost does not depend on which way up it lies.
//!
//! ```text
//! steer(region): place its forced queens, and give up if some line has no square
//!     if the forecast of its nodes is small: hand it to the kernel
//!     else for each square of its tightest line: steer(region with a queen there)
//! ```
//!
//! The kernel fills rows from the top and sees only a few ahead, so it would try every filling of the loose rows before
//! it met a tight one. Here the tightest row or column is filled first, one queen at a time. That is hundreds of times
//! slower for each node, so it stops as soon as the rest is small, and hands the kernel the *leaf*, best way up.

use super::frontier::Placement;
use super::model::{Line, Orientation, Region, bits};
use crate::cancel::Cancel;
use crate::error::{Error, Result};
use crate::problem::Solution;
use crate::types::Variant;

/// The most nodes in a leaf, as [`Forecast`] counts them, for each cube of the choices on its tightest line: the fewer
/// those are, the more a further step saves.
#[derive(Clone, Copy)]
pub(crate) struct LeafSize(f64);

impl LeafSize {
    /// Speed is flat from 300 to 30,000.
    pub const FOR_ALL_SOLUTIONS: Self = Self(1e4);
    /// A tally holds all the solutions of a leaf, and semi-queens have nearly one for every node.
    pub const FOR_TALLY: Self = Self(5e2);
    /// The kernel cannot stop at the first, so these are smaller. Much smaller ones make dead ends slow to prove.
    pub const FOR_ONE_SOLUTION: Self = Self(1e3);
}

/// A settled region that the kernel searches quickly, as an image of a part of the board.
pub(crate) struct Leaf {
    pub region: Region,
    pub orientation: Orientation,
}

impl Leaf {
    /// A region the way up that it was given.
    pub fn unturned(region: Region) -> Self {
        Self { region, orientation: Orientation::default() }
    }

    /// The solutions that its placements stand for, on the board as it was given.
    pub fn solutions(self, placements: Vec<Placement>) -> impl DoubleEndedIterator<Item = Solution> {
        let mut solution = self.placed_queens();
        placements.into_iter().map(move |placement| {
            self.set(&mut solution, bits(self.region.unplaced()).zip(placement.columns()));
            solution
        })
    }

    /// A solution with only the queens that all its own share.
    pub fn placed_queens(&self) -> Solution {
        let mut solution = Solution::blank(self.region.size());
        let first_squares = self.region.rows().iter().map(|open| open.trailing_zeros() as usize).enumerate();
        self.set(&mut solution, first_squares.filter(|(row, _)| self.region.unplaced() >> row & 1 == 0));
        solution
    }

    fn set(&self, solution: &mut Solution, queens: impl Iterator<Item = (usize, usize)>) {
        let sources = queens.map(|(row, column)| self.orientation.source(self.region.size(), row, column));
        sources.for_each(|(row, column)| solution.set(row, column));
    }
}

pub(crate) enum Move {
    Fill(Line),
    Search(Leaf),
}

impl Move {
    /// What to do with a settled region.
    pub fn best_for(region: &Region, size: LeafSize) -> Self {
        let transposed = region.transposed();
        let Some(line) = Line::tightest(region, &transposed) else {
            return Self::Search(Leaf::unturned(*region));
        };
        if region.unplaced().count_ones() as usize > Placement::LEVELS {
            return Self::Fill(line);
        }
        let (by_rows, by_columns) = (Forecast::new(region), Forecast::new(&transposed));
        let is_transposed = by_columns.least_nodes() < by_rows.least_nodes();
        let forecast = if is_transposed { by_columns } else { by_rows };
        if forecast.least_nodes() > size.0 * line.choices().pow(3) as f64 {
            return Self::Fill(line);
        }
        let upside_down = forecast.nodes_upward < forecast.nodes_downward;
        let mirrored = upside_down && !region.variant().is_mirror_symmetric();
        let orientation = Orientation { transposed: is_transposed, upside_down, mirrored };
        Self::Search(Leaf { region: orientation.image(region), orientation })
    }
}

/// Cuts a region into leaves, as they are asked for.
pub(crate) fn leaves(region: Region, size: LeafSize, cancel: &Cancel) -> impl Iterator<Item = Result<Leaf>> {
    let mut ahead = vec![region];
    std::iter::from_fn(move || {
        loop {
            let Some(region) = ahead.pop()?.settled() else { continue };
            match Move::best_for(&region, size) {
                Move::Search(leaf) => return Some(Ok(leaf)),
                Move::Fill(_) if cancel.is_cancelled() => return Some(Err(Error::Cancelled)),
                Move::Fill(line) => line.push_parts(&region, None, &mut ahead),
            }
        }
    })
}

/// What a row-by-row search of a settled region would meet if its open squares were scattered at random. It takes a
/// few steps for each row, and only ever decides how work is done.
pub(crate) struct Forecast {
    nodes_downward: f64,
    nodes_upward: f64,
    pub solutions: f64,
}

impl Forecast {
    pub fn new(region: &Region) -> Self {
        let levels = f64::from(region.unplaced().count_ones());
        // Two open squares share a diagonal more often as the placed queens leave fewer diagonals.
        let share = match region.variant() {
            Variant::Queens | Variant::Super => 3.0 / (region.size() as f64 + levels),
            Variant::Semi => 1.5 / (region.size() as f64 + levels),
            Variant::Torus => 2.0 / levels,
            Variant::TorusSemi => 1.0 / levels,
        };
        let miss = 1.0 - share.min(0.5);
        let choices = |row: usize| f64::from(region.rows()[row].count_ones());
        let upward = bits(region.unplaced().reverse_bits()).map(|bit| 31 - bit);
        let mut forecast = Self { nodes_downward: 0.0, nodes_upward: 0.0, solutions: 1.0 };
        let (mut upward_width, mut free_columns, mut free_diagonals) = (1.0, 1.0, 1.0);
        for (from_top, from_bottom) in bits(region.unplaced()).zip(upward) {
            forecast.solutions *= choices(from_top) * free_columns * free_diagonals;
            upward_width *= choices(from_bottom) * free_columns * free_diagonals;
            forecast.nodes_downward += forecast.solutions;
            forecast.nodes_upward += upward_width;
            (free_columns, free_diagonals) = (free_columns - 1.0 / levels, free_diagonals * miss);
        }
        forecast
    }

    fn least_nodes(&self) -> f64 {
        self.nodes_downward.min(self.nodes_upward)
    }
}

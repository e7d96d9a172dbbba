//! The plans `half-turn-1` and `quarter-turn-1`, whose units are prefixes of one length.
//!
//! `docs/plan-backtrack.md` specifies them. Journals depend on every constant here, so none may ever change.

use crate::plan::Plan;
use crate::problem::Turn;
use crate::types::MAX_SYMMETRIC_SIZE;

pub(crate) const HALF_TURN_1: &str = "half-turn-1";
pub(crate) const QUARTER_TURN_1: &str = "quarter-turn-1";

const MIN_DEPTH: usize = 2;

/// Up to this span a board is too small to share out. Each further step doubles the units wanted.
const SMALL_SPAN: usize = 7;

/// At most 2 to these powers of units are wanted, up to this size and beyond it. No plan then has 2^20.
const MAX_WANTED_BITS: (usize, usize, usize) = (15, 32, 12);

/// A witness is at least this many rows deeper than its unit, so that it adds under 1% to the unit's work.
const WITNESS_EXTRA_ROWS: usize = 3;

/// A witness leaves at most this many rows undecided.
const WITNESS_UNDECIDED: usize = 12;

pub(crate) struct OrbitPlan {
    pub(super) size: usize,
    pub(super) turn: Turn,
    /// The columns of each unit's queens, from the top row.
    units: Vec<Box<[u8]>>,
}

impl OrbitPlan {
    pub fn new(size: usize, turn: Turn) -> Self {
        let span = match turn {
            Turn::Half => size * 3 / 4,
            Turn::Quarter => size / 2,
        };
        let (up_to, limit, beyond) = MAX_WANTED_BITS;
        let wanted = 1 << span.saturating_sub(SMALL_SPAN).min(if size <= limit { up_to } else { beyond });
        Self::cut(size, turn, |depth, units| depth >= MIN_DEPTH && units >= wanted)
    }

    /// Lengthens the prefixes until they fill the board, or their length and number are `enough`.
    pub fn cut(size: usize, turn: Turn, enough: impl Fn(usize, usize) -> bool) -> Self {
        let mut plan = Self { size, turn, units: vec![Box::default()] };
        for depth in 0..size {
            if enough(depth, plan.units.len()) {
                break;
            }
            let children = (0..plan.units.len()).flat_map(|unit| plan.unit(unit).live_children());
            plan.units = children.map(|child| child.columns().into()).collect();
        }
        plan
    }

    pub(super) fn unit(&self, unit: usize) -> OrbitPrefix {
        let mut prefix = OrbitPrefix::empty(self.size, self.turn);
        self.units[unit].iter().for_each(|&column| prefix.extend(column));
        prefix
    }

    /// The piece of a unit that `pick` selects: its digits, in a mixed radix, choose the further queens.
    pub(super) fn witness(&self, unit: usize, mut pick: u64) -> OrbitPrefix {
        let mut piece = self.unit(unit);
        let least_depth = piece.depth + WITNESS_EXTRA_ROWS;
        while (piece.depth < least_depth || piece.undecided() > WITNESS_UNDECIDED)
            && let Some(radix) = piece.extend_by(pick)
        {
            pick /= radix;
        }
        piece
    }
}

impl Plan for OrbitPlan {
    fn name(&self) -> &'static str {
        match self.turn {
            Turn::Half => HALF_TURN_1,
            Turn::Quarter => QUARTER_TURN_1,
        }
    }

    fn units(&self) -> usize {
        self.units.len()
    }

    fn identity(&self, unit: usize) -> Vec<u64> {
        self.units[unit].iter().map(|&column| column.into()).collect()
    }
}

/// The queens of the top rows and their turned images, as the squares that they leave open.
/// A queen is the only open square of its row.
#[derive(Clone)]
pub(super) struct OrbitPrefix {
    turn: Turn,
    size: usize,
    depth: usize,
    columns: [u8; MAX_SYMMETRIC_SIZE],
    open: [u64; MAX_SYMMETRIC_SIZE],
}

impl OrbitPrefix {
    pub fn empty(size: usize, turn: Turn) -> Self {
        let low_bits = |count: usize| !u64::MAX.unbounded_shl(count as u32);
        let mut open = [low_bits(size); _];
        if size >= 2 {
            // Their mirror images are symmetric too, and a middle column belongs to the queen in the centre.
            open[0] = low_bits(size / 2);
        }
        Self { turn, size, depth: 0, columns: [0; _], open }
    }

    /// What each solution counts for.
    pub fn worth(&self) -> u128 {
        if self.size >= 2 { 2 } else { 1 }
    }

    /// The column of each top row's queen.
    pub fn columns(&self) -> &[u8] {
        &self.columns[..self.depth]
    }

    pub fn open(&self) -> &[u64] {
        &self.open[..self.size]
    }

    pub fn is_live(&self) -> bool {
        !self.open().contains(&0)
    }

    /// The rows that have two or more open squares.
    pub fn undecided(&self) -> usize {
        self.open().iter().filter(|row| row.count_ones() > 1).count()
    }

    /// The open columns of the next row, if there is one.
    pub fn choices(&self) -> impl Iterator<Item = u8> + use<> {
        columns(self.open().get(self.depth).copied().unwrap_or(0))
    }

    /// Puts a queen in the next row.
    pub fn extend(&mut self, column: u8) {
        for (row, column) in self.turn.orbit(self.size, self.depth, column.into()) {
            let queen = 1u64 << column;
            for (other, open) in self.open[..self.size].iter_mut().enumerate() {
                let gap = row.abs_diff(other);
                *open &= if gap == 0 { queen } else { !(queen | queen << gap | queen >> gap) };
            }
        }
        self.columns[self.depth] = column;
        self.depth += 1;
    }

    /// The live prefixes with a queen in the next row.
    fn live_children(self) -> impl Iterator<Item = Self> {
        self.choices().filter_map(move |column| {
            let mut child = self.clone();
            child.extend(column);
            child.is_live().then_some(child)
        })
    }

    /// Those with queens in the next two rows.
    pub fn grandchildren(&self) -> Vec<Self> {
        self.clone().live_children().flat_map(Self::live_children).collect()
    }

    /// Extends it by the square that `pick` selects, unless there is none. Gives the number of choices.
    pub fn extend_by(&mut self, pick: u64) -> Option<u64> {
        let choices = self.choices().count() as u64;
        self.extend(self.choices().nth(pick.checked_rem(choices)? as usize)?);
        Some(choices)
    }
}

/// The columns of a row's mask, from the left.
pub(super) fn columns(row: u64) -> impl Iterator<Item = u8> {
    let rests = std::iter::successors(Some(row), |rest| Some(rest & rest.wrapping_sub(1)));
    rests.take_while(|&rest| rest != 0).map(|rest| rest.trailing_zeros() as u8)
}

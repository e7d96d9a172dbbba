//! The plans `half-turn-1` and `quarter-turn-1`, whose units are prefixes of one length.
//!
//! `docs/plan-backtrack.md` specifies them. Journals depend on every constant here, so none may ever change.

use super::prefix::Prefix;
use crate::plan::Plan;
use crate::problem::Turn;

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
            plan.units = plan.units.iter().flat_map(|columns| plan.live_children(columns)).collect();
        }
        plan
    }

    fn live_children(&self, columns: &[u8]) -> impl Iterator<Item = Box<[u8]>> {
        let parent = self.prefix(columns);
        parent.choices().filter_map(move |column| {
            let mut child = parent.clone();
            child.extend(column);
            child.is_live().then(|| [columns, &[column]].concat().into())
        })
    }

    pub(super) fn columns(&self, unit: usize) -> &[u8] {
        &self.units[unit]
    }

    pub(super) fn prefix(&self, columns: &[u8]) -> Prefix {
        let mut prefix = Prefix::empty(self.size, self.turn);
        columns.iter().for_each(|&column| prefix.extend(column));
        prefix
    }

    /// The piece of a unit that `pick` selects: its digits, in a mixed radix, choose the further queens.
    pub(super) fn witness(&self, unit: usize, mut pick: u64) -> Vec<u8> {
        let mut columns = self.columns(unit).to_vec();
        let (least_depth, mut piece) = (columns.len() + WITNESS_EXTRA_ROWS, self.prefix(&columns));
        while (piece.depth() < least_depth || piece.undecided() > WITNESS_UNDECIDED)
            && let Some((column, radix)) = piece.extend_by(pick)
        {
            columns.push(column);
            pick /= radix;
        }
        columns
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

    fn weight(&self, _unit: usize) -> u64 {
        1
    }

    fn identity(&self, unit: usize) -> Vec<u64> {
        self.columns(unit).iter().map(|&column| column.into()).collect()
    }
}

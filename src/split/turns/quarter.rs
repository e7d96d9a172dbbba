//! The quarter turn folds rows and columns onto the same lines, so a solution is a way to pair those off.
//!
//! ```text
//! completions(free lines, held distances):
//!     if no line is free: 1
//!     else take the innermost, and sum over the free partners whose sum and difference with it are not held:
//!         completions(the other lines, held with those two)
//! ```
//!
//! The units of the plan `split-quarter-turn-1` are the first pairs. `docs/plan-turns.md` specifies it. Journals depend
//! on the order of pairing and on the plan's constants, so those may never change.

use super::reference;
use crate::cancel::Cancel;
use crate::error::Result;
use crate::plan::{Crew, Memory, Outcome, Plan, Task, Work, Worker};
use crate::problem::low_bits;
use crate::simd::Isa;
use crate::split::model::bits;
use crate::timing::Timing;

/// A search with no more lines left than this takes a millisecond at most, and does not look at the flag.
const UNWATCHED_LINES: u32 = 14;

/// Some pairs of lines.
///
/// Four queens that a quarter turn takes to each other hold the rows and the columns of two lines, and every diagonal at
/// two distances from the centre. Their mirror images hold just the same, so a pair stands for both.
#[derive(Clone, Copy, Debug)]
struct Pairing {
    /// The lines that have no partner yet.
    free: u32,
    /// The distances of the diagonals that are held.
    distances: u64,
    /// What two lines add to their sum, to give their farther diagonal.
    offset: usize,
}

impl Pairing {
    fn none(size: usize) -> Self {
        Self { free: low_bits(size / 2), distances: 0, offset: 1 + size % 2 }
    }

    fn lines_left(self) -> u32 {
        self.free.count_ones()
    }

    /// The free line that is nearest to the centre. Pairing those first takes a quarter of the nodes that the outermost do.
    fn next_line(self) -> usize {
        self.free.trailing_zeros() as usize
    }

    /// The lines that the next one may pair with.
    fn partners(self) -> u32 {
        let line = self.next_line();
        let attacked = self.distances >> (line + self.offset) | self.distances << line;
        self.free & self.free.wrapping_sub(1) & !(attacked as u32)
    }

    fn with_partner(self, partner: usize) -> Self {
        let line = self.next_line();
        let distances = self.distances | 1 << (line + partner + self.offset) | 1 << (partner - line);
        Self { free: self.free ^ 1 << line ^ 1 << partner, distances, ..self }
    }

    fn children(self) -> impl Iterator<Item = Self> {
        bits(self.partners().into()).map(move |partner| self.with_partner(partner))
    }

    /// The ways to pair off the rest. There are fewer than 31!! < 2^58.
    fn completions(self, cancel: &Cancel) -> Result<u64> {
        if self.lines_left() <= UNWATCHED_LINES {
            return Ok(self.unwatched_completions());
        }
        cancel.check()?;
        self.children().map(|child| child.completions(cancel)).sum()
    }

    fn unwatched_completions(self) -> u64 {
        if self.free == 0 { 1 } else { self.children().map(Self::unwatched_completions).sum() }
    }
}

pub(crate) const SPLIT_QUARTER_TURN_1: &str = "split-quarter-turn-1";

/// A board of up to this many lines is one unit, and each further line doubles the units wanted.
const SMALL_LINES: usize = 12;

/// At most 2 to this power of units are wanted. One more pair multiplies them by less than 32.
const MAX_WANTED_BITS: usize = 15;

/// A witness has at least this many pairs more than its unit, so that it adds under 1% to the unit's work.
const WITNESS_EXTRA_PAIRS: usize = 2;

/// A witness leaves at most this many lines, which takes the reference some milliseconds.
const WITNESS_LINES: u32 = 16;

pub(crate) struct QuarterTurnPlan {
    size: usize,
    /// For each unit, the partner of each next line in turn.
    units: Vec<Box<[u8]>>,
}

impl QuarterTurnPlan {
    pub fn new(size: usize) -> Self {
        let lines = size / 2;
        let wanted = 1 << lines.saturating_sub(SMALL_LINES).min(MAX_WANTED_BITS);
        // An odd number of lines cannot be paired off.
        let mut plan = Self { size, units: Vec::from_iter(lines.is_multiple_of(2).then(Box::default)) };
        while (1..wanted).contains(&plan.units.len()) {
            plan.units = plan.units.iter().flat_map(|partners| plan.children(partners)).collect();
        }
        plan
    }

    fn children(&self, partners: &[u8]) -> impl Iterator<Item = Box<[u8]>> {
        bits(self.pairing(partners).partners().into()).map(move |partner| [partners, &[partner as u8]].concat().into())
    }

    fn pairing(&self, partners: &[u8]) -> Pairing {
        partners.iter().fold(Pairing::none(self.size), |pairing, &partner| pairing.with_partner(partner.into()))
    }

    /// The piece of a unit that `pick` selects: its digits, in a mixed radix, choose the further partners.
    fn witness(&self, unit: usize, mut pick: u64) -> Vec<u8> {
        let mut partners = self.units[unit].to_vec();
        let (least, mut pairing) = (partners.len() + WITNESS_EXTRA_PAIRS, self.pairing(&partners));
        while (partners.len() < least || pairing.lines_left() > WITNESS_LINES)
            && let radix @ 1.. = u64::from(pairing.partners().count_ones())
            && let Some(partner) = bits(pairing.partners().into()).nth((pick % radix) as usize)
        {
            partners.push(partner as u8);
            (pairing, pick) = (pairing.with_partner(partner), pick / radix);
        }
        partners
    }

    /// Roughly how long one core takes, fitted from N = 44 to 64.
    pub fn expected_seconds(size: usize) -> f64 {
        if size % 4 < 2 { 0.15 * 10.5f64.powi(size as i32 / 4 - 11) } else { 0.0 }
    }

    /// Each pair stands for two orbits of four queens.
    fn solutions(&self, pairing: Pairing, cancel: &Cancel) -> Result<u128> {
        Ok(u128::from(pairing.completions(cancel)?) << (self.size / 4))
    }
}

impl Plan for QuarterTurnPlan {
    fn name(&self) -> &'static str {
        SPLIT_QUARTER_TURN_1
    }

    fn units(&self) -> usize {
        self.units.len()
    }

    fn identity(&self, unit: usize) -> Vec<u64> {
        self.units[unit].iter().map(|&partner| partner.into()).collect()
    }
}

impl Work for QuarterTurnPlan {
    fn piece(&self, unit: usize, pick: u64) -> String {
        format!("partners {:?}", self.witness(unit, pick))
    }

    fn reference(&self, unit: usize, pick: u64, cancel: &Cancel) -> Result<u128> {
        reference::paired_solutions(self.size, &self.witness(unit, pick), cancel)
    }

    fn memory(&self) -> Memory {
        Memory::exactly(0)
    }

    fn worker(&self, _isa: Isa, _memory: u64) -> Box<dyn Worker + '_> {
        Box::new(self)
    }
}

/// The search has no buffers.
impl Worker for &QuarterTurnPlan {
    fn evaluate_with(&mut self, task: Task, pick: u64, _: &dyn Crew, cancel: &Cancel) -> Result<Outcome> {
        let value = |partners: &[u8]| self.solutions(self.pairing(partners), cancel);
        Ok(Outcome { value: value(&self.units[task.unit])?, witness: value(&self.witness(task.unit, pick))? })
    }

    /// No unit takes much more than a second, so each is timed whole.
    fn time(&mut self, unit: usize, _: &mut Timing, cancel: &Cancel) -> Result<()> {
        self.evaluate(Task::whole(unit), 0, cancel).map(drop)
    }
}

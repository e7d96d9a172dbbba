//! The plan `split-quarter-turn-1`, whose units are the first pairs of lines.
//!
//! `docs/plan-turns.md` specifies it. Journals depend on every constant here, so none may ever change.

use super::pairing::Pairing;
use crate::plan::Plan;
use crate::split::model::bits;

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
    pub(super) size: usize,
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

    pub(super) fn partners(&self, unit: usize) -> &[u8] {
        &self.units[unit]
    }

    pub(super) fn pairing(&self, partners: &[u8]) -> Pairing {
        partners.iter().fold(Pairing::none(self.size), |pairing, &partner| pairing.with_partner(partner.into()))
    }

    /// The piece of a unit that `pick` selects: its digits, in a mixed radix, choose the further partners.
    pub(super) fn witness(&self, unit: usize, mut pick: u64) -> Vec<u8> {
        let mut partners = self.partners(unit).to_vec();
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
}

impl Plan for QuarterTurnPlan {
    fn name(&self) -> &'static str {
        SPLIT_QUARTER_TURN_1
    }

    fn units(&self) -> usize {
        self.units.len()
    }

    fn weight(&self, _unit: usize) -> u64 {
        1
    }

    fn identity(&self, unit: usize) -> Vec<u64> {
        self.partners(unit).iter().map(|&partner| partner.into()).collect()
    }
}

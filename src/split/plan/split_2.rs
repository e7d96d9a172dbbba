//! The plan `split-2`, as `docs/plan-split.md` specifies it. Stored journals depend on every detail of this file.

use std::cmp::Reverse;

use super::{HalfCost, Outline, RowSetPlan};
use crate::error::{Error, Result};
use crate::plan::Plan;
use crate::problem::{Problem, low_bits};
use crate::split::model::{Class, Parity, RowSet, Slice, half_rank, leads, moment, own_half, subsets};

pub(crate) const SPLIT_2: &str = "split-2";

/// A half that weighs more is cut into slices. A weight is about a millisecond of a Zen 3 core.
const MAX_WEIGHT: u64 = 3_600_000;

/// Above N = 30 the cutting ends at this many slices, which keeps the plan small.
const MAX_VAST_SLICES: usize = 32;

/// The microseconds that a colour takes for a column set with every row set of an average half. A row is a board, from
/// N = 24 on. Column i is for a colour with q queens, where (2q − N + 10)/2 = i.
const PRICES: [[u32; 14]; 9] = [
    [0, 1, 2, 3, 6, 10, 15, 22, 33, 47, 40, 25, 10, 5],
    [1, 4, 5, 12, 19, 34, 51, 66, 115, 65, 135, 40, 10, 5],
    [0, 2, 5, 10, 20, 35, 55, 80, 108, 150, 200, 70, 17, 5],
    [0, 8, 23, 38, 77, 134, 208, 344, 429, 500, 340, 430, 60, 10],
    [0, 8, 20, 39, 80, 154, 270, 451, 700, 1038, 1000, 1000, 150, 17],
    [0, 54, 69, 220, 355, 700, 1300, 1500, 2900, 1730, 2150, 1550, 1000, 50],
    [0, 40, 91, 200, 443, 900, 1700, 2400, 3900, 4500, 4400, 5000, 4000, 500],
    [0, 166, 376, 975, 2500, 3900, 7000, 9700, 12000, 15000, 15000, 12000, 8000, 2000],
    [0, 182, 500, 1110, 2400, 4800, 7500, 11000, 18000, 29000, 30000, 30000, 20000, 8000],
];

/// An odd half of the rows with all its even halves, for a slice of the odd halves of the columns.
#[derive(Clone, Copy)]
struct HalfSlice {
    odd: u32,
    slice: Slice,
    /// The odd halves of the columns that have a weight, or an even share of them.
    columns: u16,
    /// The even halves that have at least its rank.
    families: u16,
    weight: u64,
}

/// The leading odd halves of a free board, or one of them.
pub(crate) struct Halves {
    problem: Problem,
    units: Vec<HalfSlice>,
}

impl Halves {
    pub fn new(problem: &Problem) -> Self {
        Self::cut(problem, MAX_WEIGHT)
    }

    /// With the halves that weigh more than `most` in slices.
    pub fn cut(problem: &Problem, most: u64) -> Self {
        let (n, mut units) = (problem.size(), Vec::new());
        for class in (0..=n / 2).map(|size| Class::new(problem, size)).filter(|class| class.is_possible()) {
            let costs = Costs::new(class);
            for odd in subsets(n / 2, class.half_size(Parity::Odd)).filter(|&odd| leads(n, odd)) {
                let whole = costs.unit(odd);
                let stars = usize::from(whole.columns).div_ceil(Slice::MEMBERS);
                let of =
                    (whole.weight.div_ceil(most) as usize).min(if n > 30 { stars.min(MAX_VAST_SLICES) } else { stars });
                let (columns, weight) = (whole.columns.div_ceil(of as u16), whole.weight.div_ceil(of as u64));
                units.extend((0..of).map(|index| HalfSlice { slice: Slice { index, of }, columns, weight, ..whole }));
            }
        }
        units.sort_by_key(|unit| Reverse(unit.weight));
        Self { problem: problem.clone(), units }
    }

    /// One odd half, uncut.
    pub fn one(n: usize, odd: u32) -> Result<Self> {
        let problem = Problem::free(n)?;
        if odd > low_bits(n / 2) {
            return Err(Error::Half { size: n, half: odd, leader: None });
        }
        if !leads(n, odd) {
            let leader = if n % 2 == 1 { half_rank(n, Parity::Odd, odd) } else { odd ^ low_bits(n / 2) };
            return Err(Error::Half { size: n, half: odd, leader: Some(leader) });
        }
        let class = Some(Class::new(&problem, odd.count_ones() as usize)).filter(|class| class.is_possible());
        let units = Vec::from_iter(class.map(|class| Costs::new(class).unit(odd)));
        Ok(Self { problem, units })
    }
}

/// What the units of a class are expected to cost. For each colour it is a product: of a price, the number of even
/// halves of the columns, and a factor for the odd half of the rows and for each of the columns.
struct Costs<'a> {
    class: Class<'a>,
    /// The odd halves of the columns that stand for themselves: the rank of each, and its factor for each colour.
    columns: Vec<[u32; 3]>,
    /// The ranks of the even halves, in order.
    even: Vec<u32>,
    /// The number of all odd halves, and the sum of their factors for each colour.
    halves: u128,
    totals: [u128; 2],
}

const COLOURS: [Parity; 2] = [Parity::Even, Parity::Odd];

impl<'a> Costs<'a> {
    fn new(class: Class<'a>) -> Self {
        let n = class.n();
        let all = |parity: Parity| subsets(parity.width(n), class.half_size(parity));
        let column = |half| {
            let [even, odd] = COLOURS.map(|colour| factor(class, colour, half));
            [half_rank(n, Parity::Odd, half), even, odd]
        };
        let mut even = Vec::from_iter(all(Parity::Even).map(|half| half_rank(n, Parity::Even, half)));
        even.sort_unstable();
        let totals = COLOURS.map(|colour| all(Parity::Odd).map(|half| u128::from(factor(class, colour, half))).sum());
        // Every half has a weight with the half of rank 0.
        let (columns, halves) = (class.weighty_columns(0).map(column).collect(), all(Parity::Odd).count() as u128);
        Self { class, columns, even, halves, totals }
    }

    fn unit(&self, odd: u32) -> HalfSlice {
        let (n, least) = (self.class.n(), half_rank(self.class.n(), Parity::Odd, odd));
        let (mut columns, mut sums) = (0, [0u32; 2]);
        for &[rank, even, odd] in &self.columns {
            let weighs = u32::from(rank >= least);
            (columns, sums) = (columns + weighs, [sums[0] + weighs * even, sums[1] + weighs * odd]);
        }
        let families = self.even.len() - self.even.partition_point(|&rank| rank < least);
        let microseconds = COLOURS.map(|colour| {
            let (sum, total) = (u128::from(sums[colour as usize]), self.totals[colour as usize]);
            let price =
                PRICES[n.saturating_sub(24)][((2 * self.class.queens(colour) + 10).saturating_sub(n) / 2).min(13)];
            let sets = families as u128 * self.halves.pow(2);
            u128::from(price) * u128::from(factor(self.class, colour, odd)) * sum * sets / total.pow(2)
        });
        let weight = 1 + ((microseconds[0] + microseconds[1]) / 1000) as u64;
        HalfSlice { odd, slice: Slice::WHOLE, columns: columns as u16, families: families as u16, weight }
    }
}

/// Queens that are spread widely attack each other less, and so have more placements. The factor doubles with each 16
/// of its exponent, which goes with the spread of the colour's own members of a half.
fn factor(class: Class, colour: Parity, half: u32) -> u32 {
    let (n, width) = (class.n() as i64, class.n() as i64 / 2);
    let own = own_half(class.n(), colour, Parity::Odd, half);
    let moment = |power| moment(own, class.n() / 2, power);
    let steepness = (5 * class.queens(colour) as i64 + 2 * n - 94).max(0);
    let spread = 3 * moment(0) * moment(2) - 2 * moment(1).pow(2);
    let exponent = (steepness * spread).checked_div(8 * moment(0) * width * width).unwrap_or(0) as u32;
    (16 + exponent % 16) << (exponent / 16)
}

impl Plan for Halves {
    fn name(&self) -> &'static str {
        SPLIT_2
    }

    fn units(&self) -> usize {
        self.units.len()
    }

    fn weight(&self, unit: usize) -> u64 {
        self.units[unit].weight
    }

    fn identity(&self, unit: usize) -> Vec<u64> {
        let HalfSlice { odd, slice, .. } = self.units[unit];
        vec![odd.into(), slice.index as u64, slice.of as u64]
    }
}

impl RowSetPlan for Halves {
    fn problem(&self) -> &Problem {
        &self.problem
    }

    fn row_sets(&self, unit: usize) -> Vec<RowSet> {
        let (n, odd) = (self.problem.size(), self.units[unit].odd);
        let halves = subsets(Parity::Even.width(n), odd.count_ones() as usize + n % 2);
        halves.map(|even| RowSet { odd, even }).filter(|set| set.is_leader(n)).collect()
    }

    fn slice(&self, unit: usize) -> Slice {
        self.units[unit].slice
    }

    fn outline(&self, unit: usize) -> Outline {
        let HalfSlice { odd, columns, families, weight, .. } = self.units[unit];
        let half = Some(HalfCost { columns: columns.into(), seconds: weight as f64 / 1000.0 });
        Outline { size: odd.count_ones() as usize, odd_halves: 1, families: families.into(), half }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_unit_is_too_heavy_up_to_thirty() {
        for n in 27..=30 {
            assert!(Halves::new(&Problem::free(n).unwrap()).weight(0) <= MAX_WEIGHT, "{n}");
        }
    }

    /// The last numbers pin the cut, which no fingerprint shows.
    #[test]
    fn the_slices_of_a_half_have_each_weighty_column_half_once() {
        let mut pins = Vec::new();
        for n in 28..=32 {
            let (plan, mut pin) = (Halves::new(&Problem::free(n).unwrap()), 0);
            let firsts = (0..plan.units()).filter(|&unit| plan.slice(unit).index == 0 && plan.slice(unit).of > 1);
            let firsts = Vec::from_iter(firsts);
            for &first in firsts.iter().step_by(firsts.len().div_ceil(3)) {
                let slices =
                    Vec::from_iter((first..first + plan.slice(first).of).map(|it| plan.sets(it, 0).has_columns()));
                let (unit, mut is_used) = (plan.sets(first, 0), vec![false; slices.len()]);
                for half in unit.class.weighty_columns(unit.witness.odd) {
                    let [index] = Vec::from_iter((0..slices.len()).filter(|&it| slices[it](half)))[..] else {
                        panic!("{n} {first} {half:x}")
                    };
                    (is_used[index], pin) = (true, crate::hash::mix(pin ^ index as u64));
                }
                assert!(!is_used.contains(&false));
            }
            pins.push(pin as u32);
        }
        assert_eq!(pins, [1_330_637_197, 445_830_324, 25_317_499, 3_827_289_164, 1_667_622_663]);
    }
}

//! The plan `split-semi-1`, as `docs/plan-split.md` specifies it. Stored journals depend on every detail of this file.

use std::cmp::Reverse;
use std::ops::Range;

use super::{Outline, RowSetPlan};
use crate::plan::Plan;
use crate::problem::Problem;
use crate::split::model::{Class, Parity, Quarter, RowSet, SemiWeights, cut, subsets};
use crate::types::{MAX_SEMI_SIZE, Variant};

pub(crate) const SPLIT_SEMI_1: &str = "split-semi-1";

/// The most halves of each parity in a unit.
const SIDE: usize = 32;

/// Some odd and some even halves of one class.
struct Rectangle {
    size: usize,
    odd: Range<usize>,
    even: Range<usize>,
    weight: u64,
}

/// Every row set of a board of semi-queens, in rectangles.
pub(crate) struct Rectangles {
    problem: Problem,
    /// The odd and the even halves, by the size of the odd.
    halves: Vec<[Vec<u32>; 2]>,
    units: Vec<Rectangle>,
}

impl Rectangles {
    pub fn is_for(problem: &Problem) -> bool {
        problem.variant() == Variant::Semi && problem.turn().is_none() && problem.size() <= MAX_SEMI_SIZE
    }

    pub fn new(problem: &Problem) -> Self {
        let (n, weights) = (problem.size(), SemiWeights::new(problem));
        let (mut halves, mut units) = (Vec::new(), Vec::new());
        for size in 0..=n / 2 {
            let class = Class::new(problem, size);
            let all = |parity: Parity| subsets(parity.width(n), class.half_size(parity));
            let has_room = |parity, half| {
                [Parity::Even, Parity::Odd].map(|colour| Quarter::new(n, colour, parity, half).has_room(problem))
                    == [true; 2]
            };
            let leads = |&odd: &u32| weights.ties(odd, Parity::Odd, odd).is_some();
            let odd = Vec::from_iter(all(Parity::Odd).filter(|&half| has_room(Parity::Odd, half)).filter(leads));
            let mut even = Vec::from_iter(all(Parity::Even).filter(|&half| has_room(Parity::Even, half)));
            even.sort_by_key(|&half| weights.even_order(half));

            let price = 3u64.pow(size.max(n / 2 - size).min(9) as u32);
            for band in cut(0..odd.len(), SIDE) {
                let labels =
                    |parity| all(parity).filter_map(|half| weights.ties(odd[band.start], parity, half)).count();
                let entries = (labels(Parity::Odd) * labels(Parity::Even)) as u64;
                for run in cut(0..even.len(), SIDE) {
                    let sets = planned(weights, &odd[band.clone()], &even[run.clone()]).count();
                    let weight = price * entries * (sets + 16 * (band.len() + run.len())) as u64;
                    units.extend((sets > 0).then(|| Rectangle { size, odd: band.clone(), even: run, weight }));
                }
            }
            halves.push([odd, even]);
        }
        units.sort_by_key(|unit| Reverse(unit.weight));
        Self { problem: problem.clone(), halves, units }
    }
}

/// The pairs of these halves that can have weight.
fn planned(weights: SemiWeights, odd: &[u32], even: &[u32]) -> impl Iterator<Item = RowSet> {
    let pairs = odd.iter().flat_map(move |&odd| even.iter().map(move |&even| RowSet { odd, even }));
    pairs.filter(move |set| weights.ties(set.odd, Parity::Even, set.even).is_some())
}

impl Plan for Rectangles {
    fn name(&self) -> &'static str {
        SPLIT_SEMI_1
    }

    fn units(&self) -> usize {
        self.units.len()
    }

    fn weight(&self, unit: usize) -> u64 {
        self.units[unit].weight
    }

    fn identity(&self, unit: usize) -> Vec<u64> {
        let Rectangle { size, odd, even, .. } = &self.units[unit];
        [*size, odd.start, odd.end, even.start, even.end].map(|number| number as u64).to_vec()
    }

    fn divisor(&self) -> u128 {
        SemiWeights::new(&self.problem).divisor().into()
    }
}

impl RowSetPlan for Rectangles {
    fn problem(&self) -> &Problem {
        &self.problem
    }

    fn row_sets(&self, unit: usize) -> Vec<RowSet> {
        let unit = &self.units[unit];
        let [odd, even] = &self.halves[unit.size];
        planned(SemiWeights::new(&self.problem), &odd[unit.odd.clone()], &even[unit.even.clone()]).collect()
    }

    fn outline(&self, unit: usize) -> Outline {
        let Rectangle { size, odd, even, .. } = &self.units[unit];
        Outline { size: *size, odd_halves: odd.len(), families: even.len(), half: None }
    }
}

//! The plan `split-1`, as `docs/plan-split.md` specifies it. Stored journals depend on every detail of this file.

use std::cmp::Reverse;
use std::ops::Range;

use super::{Outline, RowSetPlan};
use crate::plan::Plan;
use crate::problem::Problem;
use crate::split::model::{Class, Parity, Quarter, RowSet, cut, half_rank, leads, subsets};

pub(crate) const SPLIT_1: &str = "split-1";
pub(crate) const SPLIT_TRANSPOSED_1: &str = "split-transposed-1";

/// How a board's row sets are cut into units.
struct BandShape {
    /// The most odd halves in a band.
    height: usize,
    /// The fewest units in a band that has enough families.
    units: usize,
    /// A band has more units where they would weigh more than this.
    limit: u64,
}

impl BandShape {
    /// Large units share more work. Small ones fill more threads, and lose less in a crash.
    fn of(n: usize) -> Self {
        let (height, units, limit) = match n {
            ..=18 => (16, 1, u64::MAX),
            19..=20 => (16, 2, u64::MAX),
            21 => (16, 4, u64::MAX),
            22 => (5, 16, u64::MAX),
            23..=24 => (16, 16, u64::MAX),
            25..=26 => (8, 32, u64::MAX),
            27 => (4, 16, 1_200_000),
            28 => (2, 16, 120_000),
            29 => (1, 16, 90_000),
            30.. => (4, 16, 2_000_000),
        };
        Self { height, units, limit }
    }
}

/// The halves of one class, in the plan's order. Its row sets are the pairs of them that the plan evaluates.
struct Grid {
    odd: Vec<u32>,
    even: Vec<u32>,
}

/// Some odd halves of a grid. Its *families* are dealt to its units in turn, so that these take about equally long.
struct Band {
    size: usize,
    odd: Range<usize>,
    families: usize,
    units: usize,
    /// That of each unit.
    weight: u64,
}

/// Every row set of a board, in bands.
pub(crate) struct Bands {
    name: &'static str,
    problem: Problem,
    /// By the size of the odd half.
    grids: Vec<Grid>,
    bands: Vec<Band>,
    /// Each band's first unit, and the end of the last.
    starts: Vec<usize>,
}

impl Bands {
    pub fn new(problem: &Problem) -> Self {
        let classes = (0..=problem.size() / 2).map(|size| Class::new(problem, size));
        let grids: Vec<_> = classes.clone().map(Grid::new).collect();
        let mut bands: Vec<_> = grids.iter().zip(classes).flat_map(|(grid, class)| grid.bands(class)).collect();
        bands.sort_by_key(|band| Reverse(band.weight));
        let mut starts = vec![0];
        bands.iter().for_each(|band| starts.push(starts[starts.len() - 1] + band.units));
        Self { name: SPLIT_1, problem: problem.clone(), grids, bands, starts }
    }

    /// The plan of the board with its rows and columns exchanged, which has as many solutions.
    pub fn transposed(problem: &Problem) -> Self {
        Self { name: SPLIT_TRANSPOSED_1, ..Self::new(&problem.transposed()) }
    }

    /// A unit's band, and its number within that.
    fn find(&self, unit: usize) -> (&Band, usize) {
        let band = self.starts.partition_point(|&start| start <= unit) - 1;
        (&self.bands[band], unit - self.starts[band])
    }
}

impl Plan for Bands {
    fn name(&self) -> &'static str {
        self.name
    }

    fn units(&self) -> usize {
        self.starts[self.bands.len()]
    }

    fn weight(&self, unit: usize) -> u64 {
        self.find(unit).0.weight
    }

    /// From N = 27 the classes that weigh the most take the least time.
    fn has_pace(&self) -> bool {
        self.problem.size() < 27
    }

    fn identity(&self, unit: usize) -> Vec<u64> {
        let (band, turn) = self.find(unit);
        [band.size, band.odd.start, band.odd.end, turn, band.units].map(|number| number as u64).to_vec()
    }
}

impl RowSetPlan for Bands {
    fn problem(&self) -> &Problem {
        &self.problem
    }

    fn row_sets(&self, unit: usize) -> Vec<RowSet> {
        let (band, turn) = self.find(unit);
        let (grid, class) = (&self.grids[band.size], Class::new(&self.problem, band.size));
        let halves = &grid.odd[band.odd.clone()];
        let families: Vec<_> = grid.families(class, halves).skip(turn).step_by(band.units).collect();
        let pairs = halves.iter().flat_map(|&odd| families.iter().map(move |&even| RowSet { odd, even }));
        pairs.filter(|&set| is_planned(class, set)).collect()
    }

    fn outline(&self, unit: usize) -> Outline {
        let (band, turn) = self.find(unit);
        Outline {
            size: band.size,
            odd_halves: band.odd.len(),
            families: (band.families - turn).div_ceil(band.units),
            half: None,
        }
    }
}

impl Grid {
    fn new(class: Class) -> Self {
        let n = class.n();
        let halves = |parity: Parity| {
            let mut halves: Vec<_> = subsets(parity.width(n), class.half_size(parity)).collect();
            if !class.is_possible() {
                halves.clear();
            } else if class.symmetric {
                halves.retain(|&half| parity == Parity::Even || leads(n, half));
                halves.sort_by_key(|&half| half_rank(n, parity, half));
            } else {
                let fits = |colour, half| Quarter::new(n, colour, parity, half).has_room(class.problem);
                halves.retain(|&half| fits(Parity::Even, half) && fits(Parity::Odd, half));
            }
            halves
        };
        Self { odd: halves(Parity::Odd), even: halves(Parity::Even) }
    }

    /// The even halves that make a row set of the plan with any of these odd ones.
    fn families(&self, class: Class, halves: &[u32]) -> impl Iterator<Item = u32> {
        let n = class.n();
        let rank = if class.symmetric { half_rank(n, Parity::Odd, halves[0]) } else { 0 };
        let first = self.even.partition_point(|&half| half_rank(n, Parity::Even, half) < rank);
        let is_family = move |&even: &u32| halves.iter().any(|&odd| is_planned(class, RowSet { odd, even }));
        self.even[first..].iter().copied().filter(is_family)
    }

    fn bands(&self, class: Class) -> Vec<Band> {
        let (shape, costs) = (BandShape::of(class.n()), self.costs(class));
        let band = |odd: Range<usize>| {
            let families = self.families(class, &self.odd[odd.clone()]).count();
            let weight = families as u64 * costs[odd.clone()].iter().sum::<u64>();
            let units = (weight.div_ceil(shape.limit) as usize).max(shape.units).min(families);
            Some(Band {
                size: class.half_size(Parity::Odd),
                odd,
                families,
                units,
                weight: weight.checked_div(units as u64)?,
            })
        };
        cut(0..self.odd.len(), shape.height).filter_map(band).collect()
    }

    /// For each odd half, the expected work of one of its row sets. It goes with the share of labels that its rank leaves.
    fn costs(&self, class: Class) -> Vec<u64> {
        let n = class.n();
        let rank = |half| if class.symmetric { half_rank(n, Parity::Odd, half) } else { 0 };
        let mut ranks: Vec<_> = subsets(n / 2, class.half_size(Parity::Odd)).map(rank).collect();
        ranks.sort_unstable();
        let price = match (n, class.excess() as u64) {
            (27.., excess) => 4 + 3 * excess,
            (_, ..=2) => 8,
            (_, 3..=8) => 4,
            (_, 9..) => 3,
        };
        let cost = |&half: &u32| {
            let left = ranks.len() - ranks.partition_point(|&other| other < rank(half));
            // In the most lopsided classes of big boards, the spread of the rows matters more than the rank.
            let share = if n >= 27 && class.excess() > 10 { 32 } else { (32 * left / ranks.len()) as u64 };
            price * if n % 2 == 1 { 32 * (share + 5) } else { (share + 2).pow(2) }
        };
        self.odd.iter().map(cost).collect()
    }
}

/// On a free board a leader stands for all its images.
fn is_planned(class: Class, set: RowSet) -> bool {
    !class.symmetric || set.is_leader(class.n())
}

//! Covers: sets of rows or columns, gathered into stars. A cover is tuning, and never changes a value.
//!
//! ```text
//! while some set is open:
//!     make a star of the core that offers the most open sets for its price
//! repeat:
//!     drop the stars that are missed the least, until the rest cost less than the best cover so far
//!     make each open set more urgent, and add the best star for one of them
//! ```
//!
//! The second part is the row-weighting local search of Gao, Yao, Weise and Li (2015), with a limit on a star's size.

use std::collections::BinaryHeap;

use crate::cancel::Cancel;
use crate::error::Result;
use crate::hash;
use crate::simd::planes::MEMBERS;
use crate::split::model::{Star, bits, subsets};

/// The greedy cover takes this share of the slope, since all of it leaves many small stars.
const GREEDY_SHARE: f64 = 0.6;

/// A set starts as urgent as its cheapest core is dear. Each step shares out this much more among the open ones.
const GROWTH: f32 = 0.1;

/// The star to drop is the best of this many, at random.
const CANDIDATES: usize = 32;

/// What is to be covered.
pub(super) struct CoverProblem<'a> {
    /// Sets of one size.
    pub sets: &'a [u32],
    pub width: usize,
    /// How many members a core lacks.
    pub lacking: usize,
    /// The logarithm of a core's price is this times its spread. Queens that are close attack more, and leave shorter lists.
    pub slope: f64,
    /// A set that may stand for another.
    pub image: &'a dyn Fn(u32) -> u32,
}

impl CoverProblem<'_> {
    /// Stars that have each set, or its image, once. They are the same for the same `steps` of search.
    pub fn cover(&self, steps: usize, cancel: &Cancel) -> Result<Vec<Star>> {
        if self.sets.is_empty() {
            return Ok(Vec::new());
        }
        let mut search = CoverSearch::new(self);
        search.cover_greedily();
        let mut is_open = vec![true; self.sets.len()];
        let mut best = search.improve(steps, cancel)?;
        // Sets that are in two stars go to the first, so the last stars may get none.
        best.sort_by(|a, b| search.cores[a.core].price.total_cmp(&search.cores[b.core].price));
        let star = |draft: DraftStar| {
            let own = draft.offers.into_iter().filter(|offer| std::mem::take(&mut is_open[offer.number()]));
            Star { core: search.cores[draft.core].mask, members: own.map(|offer| offer.set.into()).collect() }
        };
        let stars = Vec::from_iter(best.into_iter().map(star).filter(|star| !star.members.is_empty()));
        assert!(!is_open.contains(&true), "a cover has every set");
        Ok(stars)
    }
}

/// A set that a core can be extended to, and the number of the wanted set that it is or stands for.
#[derive(Clone, Copy)]
struct Offer {
    set: u16,
    number: u16,
}

impl Offer {
    fn number(self) -> usize {
        self.number.into()
    }
}

struct Core {
    mask: u32,
    price: f32,
    offers: Vec<Offer>,
}

/// A star in the making.
#[derive(Clone)]
struct DraftStar {
    core: usize,
    offers: Vec<Offer>,
}

struct CoverSearch {
    cores: Vec<Core>,
    drafts: Vec<DraftStar>,
    /// For each wanted set: the cores that offer it, the number of drafts that have it, and its urgency.
    suppliers: Vec<Vec<u16>>,
    holders: Vec<u8>,
    urgency: Vec<f32>,
}

impl CoverSearch {
    fn new(&CoverProblem { sets, width, lacking, slope, image }: &CoverProblem) -> Self {
        let mut numbers = vec![None; 1 << width];
        for (number, &set) in (0..).zip(sets) {
            (numbers[set as usize], numbers[image(set) as usize]) = (Some(number), Some(number));
        }
        let additions = Vec::from_iter(subsets(width, lacking));
        let (mut cores, mut suppliers) = (Vec::new(), vec![Vec::new(); sets.len()]);
        for mask in subsets(width, sets[0].count_ones() as usize - lacking) {
            let mut offers = Vec::new();
            for set in additions.iter().filter(|&added| added & mask == 0).map(|added| added | mask) {
                let Some(number) = numbers[set as usize] else { continue };
                // A core may offer a set and its image too.
                if suppliers[usize::from(number)].last() != Some(&(cores.len() as u16)) {
                    suppliers[usize::from(number)].push(cores.len() as u16);
                    offers.push(Offer { set: set as u16, number });
                }
            }
            let places = || bits(mask.into()).map(|place| (2 * place + 1) as f64 / width as f64 - 1.0);
            let drift = places().sum::<f64>().powi(2) / f64::from(2 * mask.count_ones().max(1));
            let spread = places().map(|place| place * place).sum::<f64>() - drift;
            cores.push(Core { mask, price: f64::exp(slope * spread) as f32, offers });
        }
        let urgency = Vec::from_iter(suppliers.iter().map(|own| least_price(&cores, own)));
        Self { cores, drafts: Vec::new(), suppliers, holders: vec![0; sets.len()], urgency }
    }

    fn cover_greedily(&mut self) {
        let merit = |search: &Self, core: usize| {
            let Core { price, offers, .. } = &search.cores[core];
            let open = offers.iter().filter(|offer| search.holders[offer.number()] == 0).count();
            // The bits of numbers that are not negative are in their order.
            (open.min(MEMBERS) as f64 / f64::from(*price).powf(GREEDY_SHARE)).to_bits()
        };
        let mut queue = BinaryHeap::from_iter((0..self.cores.len()).map(|core| (merit(self, core), core)));
        while let Some((known, core)) = queue.pop().filter(|&(known, _)| known > 0) {
            let now = merit(self, core);
            if now == known {
                self.add(core);
            }
            queue.push((now, core));
        }
    }

    /// The cheapest cover that the search meets.
    fn improve(&mut self, steps: usize, cancel: &Cancel) -> Result<Vec<DraftStar>> {
        let mut total: f64 = self.drafts.iter().map(|draft| f64::from(self.cores[draft.core].price)).sum();
        let (mut best, mut least, mut open, mut seed) = (self.drafts.clone(), total, Vec::<usize>::new(), 0);
        let mut below = |end: usize| ((u64::from(hash::next(&mut seed) as u32) * end as u64) >> 32) as usize;
        let growth = Vec::from_iter(self.urgency.iter().map(|urgency| GROWTH * urgency));
        for _ in 0..steps {
            cancel.check()?;
            if open.is_empty() && total < least {
                (best, least) = (self.drafts.clone(), total);
            }
            let mut dropped = None;
            while total >= least * (1.0 - 1e-6) && !self.drafts.is_empty() {
                // The last draft is the newest, and is spared.
                let drawn = (0..CANDIDATES.min(self.drafts.len())).map(|_| below(self.drafts.len() - 1));
                let losses =
                    drawn.map(|at| (self.worth(&self.drafts[at].offers, 1, self.drafts[at].core).to_bits(), at));
                let draft = self.drafts.remove(losses.min().expect("there is a draft").1);
                for number in draft.offers.iter().map(|offer| offer.number()) {
                    self.holders[number] -= 1;
                    open.extend((self.holders[number] == 0).then_some(number));
                }
                (total, dropped) = (total - f64::from(self.cores[draft.core].price), Some(draft.core));
            }
            open.iter().for_each(|&number| self.urgency[number] += growth[number] / open.len() as f32);
            if !open.is_empty() {
                let cores = self.suppliers[open[below(open.len())]].iter().map(|&core| usize::from(core));
                let gain =
                    |core: usize| (Some(core) != dropped, self.worth(&self.cores[core].offers, 0, core).to_bits());
                let core = cores.max_by_key(|&core| gain(core)).expect("a set has a core");
                self.add(core);
                total += f64::from(self.cores[core].price);
            }
            open.retain(|&number| self.holders[number] == 0);
        }
        Ok(best)
    }

    /// The urgency of those of some offers that have so many holders, for the price of a core.
    fn worth(&self, offers: &[Offer], holders: u8, core: usize) -> f32 {
        let urgency = |offer: &Offer| self.urgency[offer.number()] * f32::from(self.holders[offer.number()] == holders);
        offers.iter().map(urgency).sum::<f32>() / self.cores[core].price
    }

    /// Makes a star of a core's most wanted offers. Room that is left goes to sets that other stars have, and frees those.
    fn add(&mut self, core: usize) {
        let mut offers = self.cores[core].offers.clone();
        if offers.len() > MEMBERS {
            let need = |offer: &Offer| (self.holders[offer.number()], !self.urgency[offer.number()].to_bits());
            offers.select_nth_unstable_by_key(MEMBERS, need);
            offers.truncate(MEMBERS);
        }
        offers.iter().for_each(|offer| self.holders[offer.number()] += 1);
        self.drafts.push(DraftStar { core, offers });
    }
}

fn least_price(cores: &[Core], among: &[u16]) -> f32 {
    among.iter().map(|&core| cores[usize::from(core)].price).fold(f32::INFINITY, f32::min)
}

/// A node of a tree of rows: a set of rows, and the one that it has more than its parent.
#[derive(Clone, Copy)]
pub(super) struct Branch {
    pub rows: u16,
    pub added: u8,
}

/// A tree that reaches every set of `size` rows by adding one at a time, depth first. Each level covers the next.
pub(super) fn tree(width: usize, size: usize, slope: f64, steps: usize, cancel: &Cancel) -> Result<Vec<Branch>> {
    let (mut level, mut children) = (Vec::from_iter(subsets(width, size)), vec![Vec::new(); 1 << width]);
    for _ in 0..size {
        let stars = CoverProblem { sets: &level, width, lacking: 1, slope, image: &|set| set }.cover(steps, cancel)?;
        level = stars.iter().map(|star| star.core).collect();
        stars.into_iter().for_each(|star| children[star.core as usize] = star.members);
    }
    let (mut branches, mut stack) = (Vec::new(), vec![(0, 0)]);
    while let Some((rows, parent)) = stack.pop() {
        branches.extend((rows != 0).then(|| Branch { rows: rows as u16, added: u32::ilog2(rows ^ parent) as u8 }));
        stack.extend(children[rows as usize].iter().map(|&child| (child, rows)));
    }
    Ok(branches)
}

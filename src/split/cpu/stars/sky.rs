//! A unit's *sky*: all its stars. The threads share one, and each task takes some odd stars with every even star.
//!
//! ```text
//! for each odd star of the task:
//!     draw a row set for each of its members
//!     for each even star, on any thread of the crew: count their block
//! ```
//!
//! Beside its value, an odd star yields that of one random cell for each member. The caller has them checked. One
//! partial feeds dozens of row sets, so a mistake tends to reach these cells.

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};
use std::sync::{Arc, Mutex, PoisonError, Weak};
use std::time::Duration;

use super::block::{BlockCounter, CountBlocks, Product, RowSetOrder};
use super::cover::{CoverProblem, tree};
use super::tally::{Colour, FREE_ROWS, free_rows};
use crate::cancel::Cancel;
use crate::error::Result;
use crate::hash;
use crate::plan::{Crew, Outcome, Task};
use crate::simd::planes::MEMBERS;
use crate::simd::{Isa, dispatch_planes};
use crate::split::model::{Class, Parity, RowSet, Slice, Star, UnitSets, half_rank, own_half, reverse, subsets};
use crate::timing::Timing;

const _: () = assert!(Slice::MEMBERS <= MEMBERS, "a slice's stars must fit in a vector");

/// A search for a cover gains next to nothing after so many steps, or for more sets than this.
const MAX_STEPS: usize = 50_000;
const MAX_SEARCHED_SETS: usize = 4000;

/// How steeply the price of a core rises with its spread. It is 0.3 to 0.6 from N = 24 to 31, and hardly matters.
const SLOPE: f64 = 0.5;

/// Each child in a tree reads all of its parent's lists. Once those are long, cheap parents gain 5% over few parents.
const LONG_TREE_SLOPE: f64 = 3.0;

/// A sample that may take less time than this does without the search for covers, which gains up to 10%.
const MIN_SEARCHING_SAMPLE: Duration = Duration::from_secs(1);

/// So does a unit that has less than a second of work for this many steps.
const STEPS_PER_SECOND: f64 = 5000.0;

/// The steps of that search. Each takes about 4 microseconds, and all of them some thousandths of a usual unit's time.
fn steps(n: usize) -> usize {
    3usize.pow(n.saturating_sub(17) as u32).min(MAX_STEPS)
}

/// Whether the star search can evaluate a class: each colour needs a core, and its tails are written for few free rows.
pub(crate) fn applies_to(class: Class) -> bool {
    let (width, even) = (Parity::Even.width(class.n()), class.half_size(Parity::Even));
    class.symmetric && [even, width - even].iter().all(|queens| FREE_ROWS.contains(&free_rows(class.n(), *queens)))
}

/// The most bytes that a thread holds for a board. A test holds the longest lists to it.
pub(crate) fn memory(n: usize) -> u64 {
    let mebibytes = match n {
        ..=27 => 8,
        28..=30 => 16,
        _ => 48,
    };
    mebibytes << 20
}

/// What the stars found for the cell of a row set and an odd half of the columns.
pub(crate) struct Probe {
    pub set: RowSet,
    pub columns: u32,
    pub value: u128,
}

/// One thread's star search.
pub(crate) struct StarCounter {
    isa: Isa,
    shapes: HashMap<usize, Arc<Slot<ClassShape>>>,
    sky: Arc<Slot<Sky>>,
    /// For the class of this size, which was met last.
    buffers: Option<(usize, Box<dyn CountBlocks>)>,
    /// It differs from run to run, so that a second run probes other cells.
    seed: u64,
}

impl StarCounter {
    pub fn new(isa: Isa) -> Self {
        Self { isa, shapes: HashMap::new(), sky: Arc::default(), buffers: None, seed: RandomState::new().hash_one(0) }
    }

    /// Frees the buffers, for another method.
    pub fn rest(&mut self) {
        self.buffers = None;
    }

    /// Evaluates a task of a unit that has every leader with its odd half. Its odd stars are dealt to its tasks in turn.
    /// The whole unit is expected to take so many `seconds`.
    pub fn evaluate(
        &mut self,
        unit: &UnitSets,
        seconds: f64,
        task: Task,
        crew: &dyn Crew,
        cancel: &Cancel,
    ) -> Result<(Outcome, Vec<Probe>)> {
        let (isa, mut seed) = (self.isa, hash::next(&mut self.seed));
        let (sky, own) = self.prepare(unit, seconds, cancel)?;
        let Sky { rows, stars: [odd_stars, even], .. } = &*sky;
        let witness = rows.sets.iter().position(|&set| set == unit.witness).expect("a unit has its witness");
        let (mut outcome, mut probes) = (Outcome::default(), Vec::new());
        // A task with no star is no share of its unit.
        crew.expect(0.0);
        for odd in odd_stars.iter().skip(task.index).step_by(task.of) {
            // 1. Draw the row sets to probe.
            let probed = [0; MEMBERS].map(|_| hash::next(&mut seed) as usize % rows.sets.len());

            // 2. Count the blocks. One that is done twice, as a check, must add to the probes once.
            let found = Mutex::new(vec![[0; MEMBERS]; even.len()]);
            let count = |buffers: &mut Box<dyn CountBlocks>, block: usize| {
                let (mut outcome, mut cells) = (Outcome::default(), [0; MEMBERS]);
                let one = |product: &Product, place: usize| product.value(place..place + 1);
                outcome.value =
                    buffers.count(&sky.shape.colours, rows, [odd, &even[block]], cancel, &mut |product| {
                        outcome.witness += one(product, witness);
                        cells[product.member] += one(product, probed[product.member]);
                    })?;
                found.lock().unwrap_or_else(PoisonError::into_inner)[block] = cells;
                Ok(outcome)
            };
            crew.expect(sky.tallies(std::slice::from_ref(odd)) as f64 / sky.tallies(odd_stars) as f64);
            outcome += crew.share_in(even.len(), own, || buffers(isa, &sky), count)?;

            // 3. Add up each probe over the even stars.
            let found = found.into_inner().unwrap_or_else(PoisonError::into_inner);
            probes.extend(odd.members.iter().enumerate().map(|(member, &columns)| Probe {
                set: rows.sets[probed[member]],
                columns: own_half(unit.class.n(), Parity::Odd, Parity::Odd, columns),
                value: found.iter().map(|cells| cells[member]).sum(),
            }));
        }
        Ok((outcome, probes))
    }

    /// Books the time of such a unit, from random blocks. On big boards it takes only some members of their stars.
    pub fn time(&mut self, unit: &UnitSets, seconds: f64, timing: &mut Timing, cancel: &Cancel) -> Result<()> {
        let seconds = if timing.allowance() < MIN_SEARCHING_SAMPLE { 0.0 } else { seconds };
        let (sky, buffers) = self.prepare(unit, seconds, cancel)?;
        let stride = MEMBERS.min(1 << unit.class.n().saturating_sub(26));
        timing.restart();
        timing.project(|seed| {
            let mut below = |end: usize| hash::next(seed) as usize % end;
            let [odd, even] = sky.stars.each_ref().map(|stars| {
                let Star { core, members } = &stars[below(stars.len())];
                Star { core: *core, members: members.iter().skip(below(stride)).step_by(stride).copied().collect() }
            });
            buffers.count(&sky.shape.colours, &sky.rows, [&odd, &even], cancel, &mut |_| ())?;
            Ok((sky.stars[0].len() * sky.stars[1].len() * stride) as f64)
        })
    }

    /// Every thread gets the same sky for the same unit, so that its tasks add up.
    fn prepare(
        &mut self,
        unit: &UnitSets,
        seconds: f64,
        cancel: &Cancel,
    ) -> Result<(Arc<Sky>, &mut Box<dyn CountBlocks>)> {
        let (n, size) = (unit.class.n(), unit.class.half_size(Parity::Odd));
        let steps = if seconds * STEPS_PER_SECOND >= steps(n) as f64 { steps(n) } else { 0 };
        let make = || ClassShape::new(unit.class, steps, cancel);
        let shape = SHAPES.get((n, steps, size as u32, Slice::WHOLE), self.shapes.entry(size).or_default(), make)?;
        let make = || Sky::new(shape, unit, steps, cancel);
        let sky = SKIES.get((n, steps, unit.sets[0].odd, unit.slice), &mut self.sky, make)?;
        self.buffers.take_if(|(known, _)| *known != size);
        let (_, buffers) = self.buffers.get_or_insert_with(|| (size, buffers(self.isa, &sky)));
        Ok((sky, buffers))
    }
}

pub(super) fn buffers(isa: Isa, sky: &Sky) -> Box<dyn CountBlocks> {
    dispatch_planes!(isa, simd => Box::new(BlockCounter::new(simd, &sky.shape.colours)))
}

/// What all the units of a class share.
pub(super) struct ClassShape {
    pub colours: [Colour; 2],
    /// The cover of the even halves on an odd board, where no rank leaves any out.
    even: Option<Vec<Star>>,
}

impl ClassShape {
    pub fn new(class: Class, steps: usize, cancel: &Cancel) -> Result<Self> {
        let (n, width) = (class.n(), Parity::Even.width(class.n()));
        let (odd, even) = (class.half_size(Parity::Odd), class.half_size(Parity::Even));
        let slope = if n >= 27 { LONG_TREE_SLOPE } else { SLOPE };
        let colour = |parity, queens: [usize; 2]| -> Result<_> {
            Ok(Colour::new(n, parity, queens, tree(width, queens[1] - 2, slope, steps / 5, cancel)?))
        };
        let colours = [colour(Parity::Even, [odd, even])?, colour(Parity::Odd, [n / 2 - odd, width - even])?];
        let halves = (n % 2 == 1).then(|| Vec::from_iter(subsets(width, even)));
        Ok(Self { colours, even: halves.map(|sets| cover(n, Parity::Even, &sets, steps, cancel)).transpose()? })
    }
}

/// On an odd board the odd stars cover one half of each mirror pair.
fn cover(n: usize, parity: Parity, sets: &[u32], steps: usize, cancel: &Cancel) -> Result<Vec<Star>> {
    let width = parity.width(n);
    let image = &|half| if n % 2 == 1 && parity == Parity::Odd { reverse(half, width) } else { half };
    let steps = if sets.len() > MAX_SEARCHED_SETS { 0 } else { steps };
    CoverProblem { sets, width, lacking: 2, slope: SLOPE, image }.cover(steps, cancel)
}

/// The row sets of a unit, and the covers of the halves of the columns that have a weight with any of them.
pub(super) struct Sky {
    pub shape: Arc<ClassShape>,
    pub rows: RowSetOrder,
    /// Of the odd colour's odd columns, and of the even colour's even columns.
    pub stars: [Vec<Star>; 2],
}

impl Sky {
    pub fn new(shape: Arc<ClassShape>, unit: &UnitSets, steps: usize, cancel: &Cancel) -> Result<Self> {
        let (class, n, half) = (unit.class, unit.class.n(), unit.witness.odd);
        let odd = Vec::from_iter(class.weighty_columns(half).map(|it| own_half(n, Parity::Odd, Parity::Odd, it)));
        let even = subsets(Parity::Even.width(n), class.half_size(Parity::Even));
        let even = Vec::from_iter(even.filter(|&it| half_rank(n, Parity::Even, it) >= half_rank(n, Parity::Odd, half)));
        let mut stars = [
            unit.stars().map_or_else(|| cover(n, Parity::Odd, &odd, steps, cancel), Ok)?,
            shape.even.clone().map_or_else(|| cover(n, Parity::Even, &even, steps, cancel), Ok)?,
        ];
        // In this order, the first stars take about as long as any, so the pace of a run is true from its start.
        stars.iter_mut().for_each(|stars| stars.sort_by_key(|star| hash::mix(star.core.into())));
        Ok(Self { shape, rows: RowSetOrder::new(n, unit.sets.clone()), stars })
    }

    /// The number of tallies in the blocks of some odd stars, which goes with their time.
    fn tallies(&self, odd: &[Star]) -> usize {
        let members = |stars: &[Star]| stars.iter().map(|star| star.members.len()).sum::<usize>();
        members(odd) * self.stars[1].len() + odd.len() * members(&self.stars[1])
    }
}

/// Values that take a while to make, and that threads share for as long as one of them holds on.
struct Shared<T>(Mutex<Vec<(CacheKey, Weak<Slot<T>>)>>);

/// The board's size, the steps of the search for covers, and the class's size or the odd half, with the slice.
type CacheKey = (usize, usize, u32, Slice);
type Slot<T> = Mutex<Option<Arc<T>>>;

static SHAPES: Shared<ClassShape> = Shared(Mutex::new(Vec::new()));
static SKIES: Shared<Sky> = Shared(Mutex::new(Vec::new()));

impl<T> Shared<T> {
    /// The value for a key, which lives as long as `held` does.
    fn get(&self, key: CacheKey, held: &mut Arc<Slot<T>>, make: impl FnOnce() -> Result<T>) -> Result<Arc<T>> {
        let mut slots = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        slots.retain(|(_, slot)| slot.strong_count() > 0);
        let found = slots.iter().filter(|(known, _)| *known == key).find_map(|(_, slot)| slot.upgrade());
        *held = found.unwrap_or_else(|| {
            let slot = Arc::default();
            slots.push((key, Arc::downgrade(&slot)));
            slot
        });
        drop(slots);
        Ok(match &mut *held.lock().unwrap_or_else(PoisonError::into_inner) {
            Some(value) => value.clone(),
            none => none.insert(Arc::new(make()?)).clone(),
        })
    }
}

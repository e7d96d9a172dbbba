//! One thread's evaluation of semi-queens' units, within its memory.

use std::collections::BTreeSet;
use std::num::Wrapping;

use super::buckets::Buckets;
use super::keys::{KeyOrder, KeySums, SETS};
use super::rectangle::{Half, SemiJoin, Slab};
use super::table::{Sums, Word};
use crate::cancel::Cancel;
use crate::error::Result;
use crate::plan::{Alone, Crew, Memory, Outcome, Task, Worker};
use crate::problem::Problem;
use crate::simd::bits::Aligned;
use crate::simd::{Isa, Simd, dispatch};
use crate::split::model::{Class, Parity, Quarter, SemiWeights, UnitSets, subsets};
use crate::split::plan::{Outline, RowSetPlan};
use crate::timing::Timing;

/// The most rows of a quarter for which entries of 16 bits suffice.
const MAX_NARROW_ROWS: usize = 8;

/// The lanes of such a table, which fill a cache line.
const NARROW_LANES: usize = 32;

/// The lanes of a table of 32 bits. It has a row for nearly half of all sets of diagonals, and its class has few labels.
const WIDE_LANES: usize = 8;

/// Roughly how long one core takes, good for choosing an engine and no more.
pub(crate) fn expected_seconds(problem: &Problem) -> f64 {
    let free = 0.001 + 60.0 * 4.3f64.powi(problem.size() as i32 - 20);
    if problem.is_unconstrained() {
        return free;
    }
    // There is no symmetry, and a row with squares of one colour halves the row sets. The tables cost what they did.
    let is_fixed = |&&row: &&u32| row & 0x5555_5555 == 0 || row & 0xaaaa_aaaa == 0;
    3.0 * free * 0.6f64.powi(problem.allowed().iter().filter(is_fixed).count() as i32)
}

/// The number of tasks for a unit. They share out its stripes, and each makes its lists anew.
pub(crate) fn tasks(problem: &Problem, unit: Outline, wanted: usize) -> usize {
    wanted.min(labels(Class::new(problem, unit.size), Parity::Even).count().div_ceil(NARROW_LANES))
}

fn labels(class: Class, parity: Parity) -> impl Iterator<Item = u32> {
    subsets(parity.width(class.n()), class.half_size(parity))
}

/// The most rows in a quarter of the even colour, and of the odd.
fn most_rows(class: Class) -> [usize; 2] {
    [class.half_size(Parity::Even), class.n() / 2 - class.half_size(Parity::Odd)]
}

/// The most memory that a table and its orders take.
fn table_bytes(problem: &Problem) -> usize {
    let n = problem.size();
    let classes = || (0..=n / 2).map(|size| most_rows(Class::new(problem, size)));
    let table = |[even, odd]: [usize; 2]| match even.max(odd) {
        most @ ..=MAX_NARROW_ROWS => SETS[n.saturating_sub(1)][most] as usize * size_of::<[u16; NARROW_LANES]>(),
        most => SETS[n.saturating_sub(1)][most] as usize * size_of::<[u32; WIDE_LANES]>(),
    };
    let orders = |rows: [usize; 2]| rows.iter().map(|&most| KeyOrder::bytes(n, most) + KeySums::bytes(n, most)).sum();
    classes().map(table).fold(0, usize::max) + classes().map(orders).fold(0, usize::max)
}

/// What a worker needs: a table, and room for the lists and the matrices of from one to all halves of a unit.
pub(crate) fn memory(problem: &Problem) -> Memory {
    let (n, table) = (problem.size(), table_bytes(problem) as u64);
    // The longest list takes less than this, and twice as much while it is made.
    let list = 2 << n.max(16);
    Memory { least: table + 4 * list, most: table + (64 * list).min(512 << 20) }
}

/// A worker that holds at most this many bytes.
pub(crate) fn worker(units: &dyn RowSetPlan, isa: Isa, bytes: u64) -> Box<dyn Worker + '_> {
    let bytes = bytes.min(memory(units.problem()).most) as usize;
    dispatch!(isa, simd => Box::new(SemiWorker { units, simd, bytes, buffers: Default::default() }))
}

struct SemiWorker<'a, S> {
    units: &'a dyn RowSetPlan,
    simd: S,
    bytes: usize,
    buffers: [Aligned; 2],
}

impl<S: Simd> SemiWorker<'_, S> {
    fn run(&mut self, task: Task, pick: u64, timing: &mut Timing, crew: &dyn Crew, cancel: &Cancel) -> Result<Outcome> {
        let unit = self.units.sets(task.unit, pick);
        if most_rows(unit.class).iter().all(|&rows| rows <= MAX_NARROW_ROWS) {
            self.run_with::<Wrapping<u32>, { NARROW_LANES / 2 }>(unit, task, timing, crew, cancel)
        } else {
            self.run_with::<Wrapping<u64>, { WIDE_LANES / 2 }>(unit, task, timing, crew, cancel)
        }
    }

    fn run_with<E: Word, const W: usize>(
        &mut self,
        UnitSets { class, sets, witness, .. }: UnitSets,
        task: Task,
        timing: &mut Timing,
        crew: &dyn Crew,
        cancel: &Cancel,
    ) -> Result<Outcome> {
        let weights = SemiWeights::new(class.problem);
        let odd = Vec::from_iter(BTreeSet::from_iter(sets.iter().map(|set| set.odd)));
        let even = Vec::from_iter(BTreeSet::from_iter(sets.iter().map(|set| set.even)));
        let [labels, mut lanes] = [Parity::Odd, Parity::Even].map(|parity| {
            Vec::from_iter(labels(class, parity).filter(|&label| weights.ties(odd[0], parity, label).is_some()))
        });
        lanes.sort_by_key(|&label| ends_first(label, Parity::Even.width(class.n())));
        let mut stripes = Vec::from_iter(lanes.chunks(2 * W).skip(task.index).step_by(task.of));
        if stripes.is_empty() {
            return Ok(Outcome::default());
        }
        timing.turn(&mut stripes);

        let (orders, lanes) = (&most_rows(class).map(|most| KeyOrder::new(class.n(), most)), stripes.concat());
        let joiner = SemiJoin { simd: self.simd, weights, labels: &labels, witness, cancel };
        // A quarter of the room each goes to the odd halves, the even halves, the matrices, and the list or table being made.
        let room = self.bytes.saturating_sub(table_bytes(class.problem)) / 4;
        let side = (room / (labels.len() * size_of::<Sums<E, W>>())).isqrt().max(1);
        let slab = |parity, halves: &[u32]| {
            let even_share = halves.len().div_ceil(halves.len().div_ceil(side));
            slab(class, orders, (parity, &halves[..even_share]), [&labels, &lanes], room, cancel)
        };

        let mut outcome = Outcome::default();
        timing.work_through(odd.len(), |timing, done| {
            let odd = slab(Parity::Odd, &odd[done..])?;
            let odd_tour = odd.tour(&labels);
            timing.work_through(even.len(), |timing, done| {
                let even = slab(Parity::Even, &even[done..])?;
                let tours = [&odd_tour, &even.tour(&labels)];
                let join = &|buffers: &mut _, job: usize| joiner.evaluate::<E, W>(tours, stripes[job], buffers);
                if timing.is_sampling() {
                    timing.work_through(stripes.len(), |_, job| join(&mut self.buffers, job).map(|_| 1))?;
                } else {
                    outcome += crew.share_in(stripes.len(), &mut self.buffers, Default::default, join)?;
                }
                Ok(even.halves.len())
            })?;
            Ok(odd.halves.len())
        })?;
        Ok(outcome)
    }
}

/// The lists of the first of these halves, and of as many more as fit in the room. `labels` are the odd and the even.
fn slab<'a>(
    class: Class,
    orders: &'a [KeyOrder; 2],
    (rows, halves): (Parity, &[u32]),
    [odd, even]: [&[u32]; 2],
    room: usize,
    cancel: &Cancel,
) -> Result<Slab<'a>> {
    let (mut slab, mut sums, mut bytes) = (Vec::new(), KeySums::new(&orders[rows.plus(Parity::Odd) as usize]), 0);
    for &half in halves {
        cancel.check()?;
        let list = |columns, labels| {
            Buckets::new(class.problem, Quarter::new(class.n(), rows.plus(columns), rows, half), labels)
        };
        let (x, y) = (list(Parity::Odd, odd).grouped(odd, &mut sums), list(Parity::Even, even));
        bytes += x.bytes() + y.bytes();
        slab.push(Half { half, x, y });
        if bytes + bytes / slab.len() > room {
            break;
        }
    }
    Ok(Slab { halves: slab, sums })
}

/// Orders labels so that neighbours agree on the outermost columns, which the outer diagonals depend on.
fn ends_first(label: u32, width: usize) -> u32 {
    (0..width).map(|i| if i % 2 == 0 { i / 2 } else { width - 1 - i / 2 }).fold(0, |key, at| key << 1 | label >> at & 1)
}

impl<S: Simd> Worker for SemiWorker<'_, S> {
    fn evaluate_with(&mut self, task: Task, pick: u64, crew: &dyn Crew, cancel: &Cancel) -> Result<Outcome> {
        self.run(task, pick, &mut Timing::unlimited(), crew, cancel)
    }

    fn time(&mut self, unit: usize, timing: &mut Timing, cancel: &Cancel) -> Result<()> {
        self.run(Task::whole(unit), 0, timing, &Alone, cancel).map(drop)
    }
}

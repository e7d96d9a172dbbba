//! Threads, memory, progress, shards and estimates, on real plans and on one that is made to order.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use proptest::prelude::*;

use super::estimate::{Draws, Estimate, Times};
use super::feedback::Notice;
use super::machine::Machine;
use super::options::Options;
use super::scheduler::{BYTES_PER_UNIT, Record, Scheduler};
use super::shard::Shard;
use crate::cancel::Cancel;
use crate::error::{Error, Result};
use crate::plan::{Crew, Memory, Outcome, Plan, Task, Work, Worker};
use crate::problem::{Board, Turn};
use crate::published::Sequence;
use crate::simd::Isa;
use crate::timing::Timing;
use crate::types::{Engine, Kernel, MAX_ESTIMATE_THREADS, MAX_THREADS, Variant};
use crate::{hash, oracle, seeded};

const MIB: u64 = 1 << 20;

/// Options that gather their notices.
pub(crate) fn listening() -> (Options, Arc<Mutex<Vec<Notice>>>) {
    let notices = Arc::new(Mutex::new(Vec::new()));
    let heard = Arc::clone(&notices);
    (Options::new().on_notice(move |notice| heard.lock().unwrap().push(notice.clone())), notices)
}

/// A plan with no board behind it. Its weights fall off steeply, and a unit's time is its weight in nanoseconds, give or
/// take half.
#[derive(Clone, Copy)]
struct Toy {
    units: usize,
    value: fn(usize, &Cancel) -> Result<u128>,
    divisor: u128,
    /// The most tasks that a unit is cut into.
    tasks: usize,
}

const TOY: Toy = Toy { units: 20_000, value: |unit, _| Ok(unit as u128), divisor: 1, tasks: 1 };

const TOY_BYTES: u64 = TOY.units as u64 * BYTES_PER_UNIT;

impl Toy {
    fn count(self, options: &Options) -> Result<u128> {
        Ok(options.count_plan(Engine::Split, || Ok(Box::new(self)))?.value())
    }

    fn estimate(self, options: &Options, shard: Shard, budget: Duration) -> Estimate {
        options
            .estimate_units(Engine::Split, &self, &shard.units(&self), 0.0, 1000.0, (Instant::now(), budget))
            .unwrap()
    }

    fn nanoseconds(&self, unit: usize) -> f64 {
        self.weight(unit) as f64 * (0.5 + hash::fraction(hash::mix(unit as u64)))
    }
}

impl Plan for Toy {
    fn name(&self) -> &'static str {
        "toy-1"
    }

    fn units(&self) -> usize {
        self.units
    }

    fn weight(&self, unit: usize) -> u64 {
        (1 << 40) / (unit as u64 + 1000).pow(2)
    }

    fn identity(&self, unit: usize) -> Vec<u64> {
        vec![unit as u64]
    }

    fn divisor(&self) -> u128 {
        self.divisor
    }
}

impl Work for Toy {
    fn piece(&self, _: usize, _: u64) -> String {
        "all".into()
    }

    fn reference(&self, unit: usize, _: u64, cancel: &Cancel) -> Result<u128> {
        (self.value)(unit, cancel)
    }

    /// Only a toy with values past 64 bits has a second method, and that one disagrees.
    fn recount(&self, unit: usize, _: u64, _: Isa, cancel: &Cancel) -> Result<Option<u128>> {
        Ok(Some(unit as u128).filter(|_| (self.value)(unit, cancel).is_ok_and(|value| value >> 64 > 0)))
    }

    fn tasks(&self, _: usize, wanted: usize) -> usize {
        wanted.min(self.tasks)
    }

    fn memory(&self) -> Memory {
        Memory { least: 10 * MIB, most: 100 * MIB }
    }

    fn worker(&self, _: Isa, _: u64) -> Box<dyn Worker + '_> {
        Box::new(*self)
    }
}

impl Worker for Toy {
    fn evaluate_with(&mut self, task: Task, _: u64, _: &dyn Crew, cancel: &Cancel) -> Result<Outcome> {
        (self.value)(task.unit, cancel).map(|value| Outcome { value, witness: value })
    }

    fn time(&mut self, unit: usize, timing: &mut Timing, cancel: &Cancel) -> Result<()> {
        (self.value)(unit, cancel)?;
        timing.set(Duration::from_nanos(self.nanoseconds(unit) as u64));
        Ok(())
    }
}

fn until_cancelled(cancel: &Cancel) -> Result<u128> {
    loop {
        cancel.check()?;
        std::thread::sleep(Duration::from_millis(1));
    }
}

#[test]
fn every_engine_kernel_and_thread_count_gives_the_published_values() {
    for &engine in Engine::ALL {
        for &kernel in Kernel::ALL.iter().filter(|kernel| kernel.is_supported()) {
            for (size, threads) in (0..=13).flat_map(|size| [1, 2, 7].map(|threads| (size, threads))) {
                let options = Options::new().engine(engine).kernel(kernel).threads(threads);
                let count = options.count(&Board::new(size).unwrap()).unwrap();
                assert_eq!(Some(count.value()), Sequence::Solutions.value(size), "{options:?} at {size}");
                assert_eq!((count.engine(), count.kernel(), count.threads()), (engine, kernel, threads));
            }
        }
    }
}

#[test]
fn one_set_of_options_serves_many_callers_at_once() {
    use rayon::prelude::*;
    let options = Options::new().threads(3);
    (0..24).into_par_iter().map(|call| 6 + call % 6).for_each(|size| {
        assert_eq!(Some(options.count(&Board::new(size).unwrap()).unwrap().value()), Sequence::Solutions.value(size));
    });
}

#[test]
fn each_unit_is_done_once_and_one_thread_takes_them_in_order() {
    assert_eq!(TOY.count(&Options::new().threads(9)).unwrap(), 19_999 * 20_000 / 2);

    let (units, mut order) = (Vec::from_iter(0..TOY.units), Vec::new());
    let keep = |batch: &[Record]| {
        order.extend(batch.iter().map(|finished| finished.unit));
        Ok(())
    };
    Scheduler::new(&Options::new().threads(1), &TOY).unwrap().evaluate_all(&TOY, &units, &[], keep).unwrap();
    assert_eq!(order, units);
}

#[test]
fn totals_are_exact_past_64_bits_or_refused() {
    let count = |toy: Toy| toy.count(&Options::new());
    assert_eq!(count(Toy { value: |_, _| Ok(u64::MAX.into()), ..TOY }).unwrap(), 20_000 * u128::from(u64::MAX));
    assert!(matches!(count(Toy { value: |_, _| Ok(1 << 127), ..TOY }), Err(Error::Overflow)));
    assert!(matches!(count(Toy { value: |_, _| Ok(1), divisor: 3, ..TOY }), Err(Error::Remainder { .. })));
}

#[test]
fn a_run_that_checks_itself_catches_a_value_that_varies_and_a_panic() {
    static CALLS: AtomicU64 = AtomicU64::new(0);
    let run = |toy: Toy| {
        let scheduler = Scheduler::new(&Options::new().threads(2), &toy).unwrap().checking(true);
        scheduler.evaluate_all(&toy, &Vec::from_iter(0..toy.units), &[], |_| Ok(()))
    };
    assert!(run(TOY).is_ok());
    let varying = Toy { value: |_, _| Ok(CALLS.fetch_add(1, Relaxed).into()), ..TOY };
    assert!(matches!(run(varying), Err(Error::FailedCheck { .. })));
    assert!(matches!(run(Toy { value: |_, _| panic!("a broken index"), ..TOY }), Err(Error::FailedCheck { .. })));
}

#[test]
fn a_run_that_checks_itself_catches_a_witness_that_another_method_contradicts() {
    let toy = Toy { value: |_, _| Ok(u128::MAX >> 20), ..TOY };
    let scheduler = Scheduler::new(&Options::new().threads(1), &toy).unwrap().checking(true);
    let error = scheduler.evaluate_all(&toy, &Vec::from_iter(0..toy.units), &[], |_| Ok(())).unwrap_err();
    assert!(error.to_string().contains("by another method"), "{error}");
}

#[test]
fn a_failure_stops_the_other_threads() {
    let value = |unit, cancel: &Cancel| if unit == 1 { Err(Error::Overflow) } else { until_cancelled(cancel) };
    assert!(matches!(Toy { value, ..TOY }.count(&Options::new().threads(3)), Err(Error::Overflow)));
}

#[test]
#[should_panic = "a broken engine"]
fn a_panic_stops_the_other_threads() {
    let value = |unit, cancel: &Cancel| if unit == 1 { panic!("a broken engine") } else { until_cancelled(cancel) };
    let _ = Toy { value, ..TOY }.count(&Options::new().threads(3));
}

#[test]
fn a_cancel_reaches_units_in_flight() {
    let cancel = Cancel::new();
    let options = Options::new().cancel(cancel.clone()).on_progress(move |_| cancel.cancel());
    assert!(matches!(Toy { value: |_, cancel| until_cancelled(cancel), ..TOY }.count(&options), Err(Error::Cancelled)));
}

#[test]
fn progress_rises_to_one() {
    let fractions = Arc::new(Mutex::new(Vec::new()));
    let seen = Arc::clone(&fractions);
    let options = Options::new().on_progress(move |progress| seen.lock().unwrap().push(progress.fraction()));
    options.by_first_column(&Board::new(10).unwrap()).unwrap();
    let fractions = fractions.lock().unwrap();
    assert!(fractions.len() >= 5 && fractions.is_sorted() && fractions.last() == Some(&1.0), "{fractions:?}");
}

#[test]
fn bad_thread_counts_are_refused() {
    for threads in [0, MAX_THREADS + 1, usize::MAX] {
        assert!(matches!(TOY.count(&Options::new().threads(threads)), Err(Error::Threads(_))));
    }
}

#[test]
fn a_memory_budget_is_sliced_then_costs_threads_then_is_refused() {
    let (options, notices) = listening();
    let scheduler = |mib| {
        Scheduler::new(&options.clone().threads(4).memory(mib * MIB + TOY_BYTES), &TOY)
            .map(|it| (it.threads, it.memory))
    };
    assert_eq!(scheduler(1000).unwrap(), (4, 100 * MIB));
    assert_eq!(scheduler(80).unwrap(), (4, 20 * MIB));
    assert_eq!(scheduler(24).unwrap(), (2, 12 * MIB));
    assert!(matches!(scheduler(9), Err(Error::Memory { least, .. }) if least == 10 * MIB + TOY_BYTES));
    assert_eq!(*notices.lock().unwrap(), [Notice::FewerThreads(2)]);
}

#[test]
fn the_default_budget_is_within_the_machine() {
    let scheduler = Scheduler::new(&Options::new().threads(MAX_THREADS), &TOY).unwrap();
    assert!(Machine::memory().is_none_or(|free| scheduler.peak_memory(&TOY) <= free));
}

#[test]
fn classes_match_the_published_values() {
    for size in 1..=13 {
        let classes = Options::new().classes(size).unwrap().value();
        for (sequence, value) in [
            (Sequence::Solutions, classes.solutions()),
            (Sequence::Unique, classes.unique()),
            (Sequence::HalfTurn, classes.symmetric(Turn::Half)),
            (Sequence::QuarterTurn, classes.symmetric(Turn::Quarter)),
            (Sequence::ClassesOfEight, classes.of_eight()),
            (Sequence::ClassesOfFour, classes.of_four()),
            (Sequence::ClassesOfTwo, classes.of_two()),
        ] {
            assert_eq!(sequence.value(size), Some(value), "{sequence} at {size}");
        }
    }
    assert_eq!(Options::new().classes(0).unwrap().value().unique(), 1);
}

#[test]
fn superqueens_have_classes_and_other_variants_have_none() {
    let board = |size, variant| Board::new(size).unwrap().with_variant(variant);
    for size in 1..=17 {
        let classes = Options::new().classify_board(&board(size, Variant::Super), Sequence::Super.value(size).unwrap());
        assert_eq!(classes.ok().map(|classes| classes.unique()), Sequence::SuperUnique.value(size), "N = {size}");
    }
    for board in [board(5, Variant::Semi), board(5, Variant::Torus), Board::symmetric(5, Turn::Half).unwrap()] {
        assert!(matches!(Options::new().classify_board(&board, 10), Err(Error::NoClasses)));
    }
}

#[test]
fn first_columns_match_the_oracle() {
    let mut constrained = Board::new(9).unwrap();
    constrained.place("c4".parse().unwrap()).unwrap();
    constrained.block("a9".parse().unwrap()).unwrap();
    for board in (0..=9).map(|size| Board::new(size).unwrap()).chain([constrained]) {
        let solutions = oracle::solutions(board.problem());
        let with_column = |column| solutions.iter().filter(|queens| queens[0] == column).count() as u128;
        for &engine in Engine::ALL {
            let row = Options::new().engine(engine).by_first_column(&board).unwrap().value();
            assert_eq!(row, Vec::from_iter((0..board.size()).map(with_column)));
        }
    }
}

#[test]
fn an_estimate_is_close_and_inside_its_interval() {
    let truth = (0..TOY.units).map(|unit| TOY.nanoseconds(unit)).sum::<f64>() / 1e9;
    let options = Options::new().threads(64).memory(1000 * MIB);
    let estimate = TOY.estimate(&options, Shard::WHOLE, Duration::MAX);
    assert!((estimate.core_seconds / truth - 1.0).abs() < 0.05, "{estimate:?} for {truth}");
    assert!(estimate.low < truth && truth < estimate.high);
    assert!(estimate.wall_seconds < estimate.core_seconds / 16.0);
    assert_eq!((estimate.threads, estimate.memory), (64, 1000 * MIB));
}

#[test]
fn an_estimate_for_a_bigger_machine_is_not_held_to_the_memory_of_this_one() {
    let (options, notices) = listening();
    let estimate = TOY.estimate(&options.threads(MAX_ESTIMATE_THREADS), Shard::WHOLE, Duration::MAX);
    assert_eq!(estimate.threads, MAX_ESTIMATE_THREADS);
    assert!(estimate.wall_seconds >= 0.95e-9 * TOY.weight(0) as f64, "no run is shorter than its heaviest unit");
    assert_eq!(*notices.lock().unwrap(), []);
}

#[test]
fn tasks_let_an_estimate_end_before_its_heaviest_unit_would() {
    let wall = |tasks, threads| {
        let (toy, draws) = (Toy { tasks, ..TOY }, Draws::new(&TOY, &[0, 1, 2, 3]));
        let times = Times::from_iter((0..4).map(|unit| (unit, Duration::from_secs(toy.weight(unit)))));
        let projection = draws.project(&toy, &times, threads, 0.0);
        (projection.work / projection.wall).round()
    };
    assert_eq!([wall(1, 1), wall(1, 100), wall(10, 100), wall(1000, 100)], [1.0, 4.0, 40.0, 100.0]);
}

#[test]
fn an_estimate_of_a_shard_is_that_of_its_own_units() {
    for shard in [Shard::new(3, 16), Shard::new(7, 5000).map(|shard| shard.deal(2))].map(Result::unwrap) {
        let units = shard.units(&TOY);
        let truth = units.iter().map(|&unit| TOY.nanoseconds(unit)).sum::<f64>() / 1e9;
        let draws = Draws::new(&TOY, &units);
        let time = |unit| (unit, Duration::from_nanos(TOY.nanoseconds(unit) as u64));
        let work = draws.project(&TOY, &draws.distinct().into_iter().map(time).collect(), 1, 0.0).work;
        assert!((work / truth - 1.0).abs() < 0.02, "{work} for {truth}");
        let estimate = TOY.estimate(&Options::new(), shard, Duration::MAX);
        assert!(estimate.units == units.len() && estimate.sampled == draws.distinct().len(), "{estimate:?}");
    }
    let empty = TOY.estimate(&Options::new(), Shard::new(TOY.units, TOY.units + 1).unwrap(), Duration::MAX);
    assert!(empty.units == 0 && empty.wall_seconds.is_finite());
}

#[test]
fn an_estimate_that_runs_out_of_time_says_so_and_widens_its_interval() {
    let (options, notices) = listening();
    let estimate =
        Toy { value: |_, cancel| until_cancelled(cancel), ..TOY }.estimate(&options, Shard::WHOLE, Duration::ZERO);
    assert!(estimate.sampled == 0 && estimate.low < 110.0 && estimate.high >= 10_000.0, "{estimate:?}");
    assert_eq!(notices.lock().unwrap().last(), Some(&Notice::FewSamples(0)));

    let draws = Draws::new(&TOY, &Vec::from_iter(0..TOY.units));
    let one = Times::from([(draws.needed()[1], Duration::from_nanos(TOY.weight(draws.needed()[1])))]);
    let projection = draws.project(&TOY, &one, 1, 0.0);
    assert!((projection.work * 1e9 / weight_of(0..TOY.units) as f64 - 1.0).abs() < 1e-6 && projection.spread == 3.0);
}

fn shares(plan: &Toy, count: usize, seed: u64) -> Vec<Vec<usize>> {
    (0..count).map(|index| Shard::new(index, count).unwrap().deal(seed).units(plan)).collect()
}

fn weight_of(units: impl IntoIterator<Item = usize>) -> u64 {
    units.into_iter().map(|unit| TOY.weight(unit)).sum()
}

#[test]
fn a_fresh_deal_spreads_a_lost_share() {
    let lost = Shard::new(3, 8).unwrap().units(&TOY);
    for count in [2, 5, 8, 16] {
        let fair = weight_of(lost.clone()) as f64 / count as f64;
        for share in shares(&TOY, count, 1) {
            let taken = weight_of(share.into_iter().filter(|unit| lost.binary_search(unit).is_ok())) as f64;
            assert!((0.5..1.5).contains(&(taken / fair)), "{taken} of {fair} with {count}");
        }
    }
}

proptest! {
    #![proptest_config(seeded::cases(64))]

    #[test]
    fn shares_hold_each_unit_once_and_differ_by_a_unit_at_most(units in 0..600usize, count in 1..40usize, seed: u64) {
        let shares = shares(&Toy { units, ..TOY }, count, seed);
        let mut all = shares.concat();
        all.sort_unstable();
        prop_assert_eq!(all, Vec::from_iter(0..units));

        let weights = Vec::from_iter(shares.into_iter().map(weight_of));
        prop_assert!(weights.iter().max().unwrap() - weights.iter().min().unwrap() <= TOY.weight(0));
    }
}

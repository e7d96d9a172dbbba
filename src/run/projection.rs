//! From the times of some units to the time of all.
//!
//! Weights are only roughly proportional to time. So units are drawn in proportion to their weight, and the mean time
//! per weight of the sample is scaled up to the weight of the work. The draws fall on ever finer even grids over the
//! units, so the sample is stratified from the heaviest to the lightest wherever the budget ends it.

use std::collections::{HashMap, HashSet};
use std::time::Duration;

use super::scheduler::room_in;
use crate::hash;
use crate::plan::Work;

/// With fewer draws there is no telling from the sample how good it is.
const LEAST_DRAWS: usize = 8;

/// More draws would not make up for the noise of the machine.
const MOST_DRAWS: usize = 4096;

/// How far the pace of a machine over hours may differ from that over seconds, as a share.
const MACHINE_NOISE: f64 = 0.08;

/// The factor by which a projection from too few draws is taken to be out, either way.
const ROUGH_SPREAD: f64 = 3.0;

/// The same for a guess from no draw at all.
const GUESS_SPREAD: f64 = 10.0;

/// The time that each of some units took.
pub(super) type Times = HashMap<usize, Duration>;

/// Units drawn in proportion to their weight, by van der Corput's sequence with a fixed seed for its shift.
pub(super) struct Draws {
    drawn: Vec<usize>,
    /// The heaviest of all the units that they are drawn from.
    heaviest: Option<usize>,
    /// The weight of all those.
    weight: f64,
}

impl Draws {
    /// From these units of a plan, which are in order.
    pub fn new(plan: &dyn Work, units: &[usize]) -> Self {
        let running_sum = |sum: &mut f64, &unit| {
            *sum += plan.weight(unit) as f64;
            Some(*sum)
        };
        let ends = Vec::from_iter(units.iter().scan(0.0, running_sum));
        let Some((&weight, inner_ends)) = ends.split_last() else {
            return Self { drawn: Vec::new(), heaviest: None, weight: 0.0 };
        };
        let point = |draw: usize| hash::fraction((draw as u64).reverse_bits().wrapping_add(hash::mix(0))) * weight;
        let drawn = (0..MOST_DRAWS).map(point).map(|point| units[inner_ends.partition_point(|&end| end <= point)]);
        Self { drawn: drawn.collect(), heaviest: Some(units[0]), weight }
    }

    /// The units to time, each once and in order.
    pub fn distinct(&self) -> Vec<usize> {
        let mut seen = HashSet::new();
        self.drawn.iter().copied().filter(|&unit| seen.insert(unit)).collect()
    }

    /// Those that a sound projection needs.
    pub fn needed(&self) -> &[usize] {
        &self.drawn[..self.drawn.len().min(LEAST_DRAWS)]
    }

    pub fn are_enough(&self, times: &Times) -> bool {
        self.needed().iter().all(|unit| times.contains_key(unit))
    }

    /// From the times of units on one of these threads, or on a device if there are none. With no times, the work is
    /// taken to be the `guess`.
    pub fn project(&self, plan: &dyn Work, times: &Times, threads: usize, guess: f64) -> Projection {
        let timed = |&unit: &usize| Some((unit, times.get(&unit)?.as_secs_f64() / plan.weight(unit) as f64));
        let (pace, spread) = if self.are_enough(times) {
            let (pace, error) = mean_and_error(self.drawn.iter().map_while(timed).collect());
            (pace, 1.0 + (2.0 * error).hypot(MACHINE_NOISE))
        } else if times.is_empty() {
            (guess / self.weight, GUESS_SPREAD)
        } else {
            (mean_and_error(self.drawn.iter().filter_map(timed).collect()).0, ROUGH_SPREAD)
        };
        let (work, threads) = (pace * self.weight, threads.max(1));

        // Threads share a unit only as far as its tasks and their crews have room.
        let heaviest = self.heaviest.map(|unit| (unit, pace * plan.weight(unit) as f64));
        let seconds = times.iter().map(|(&unit, time)| (unit, time.as_secs_f64())).chain(heaviest);
        let longest_task = seconds.map(|(unit, time)| time / room_in(plan, unit, threads) as f64).fold(0.0, f64::max);
        Projection { work, spread, wall: longest_task.clamp(work / threads as f64, work), sampled: times.len() }
    }
}

/// The seconds that the CPU or one device would take for all the work.
#[derive(Clone, Copy)]
pub(super) struct Projection {
    /// On one core, or on the device.
    pub work: f64,
    /// The factor by which that may be out, either way.
    pub spread: f64,
    pub wall: f64,
    pub sampled: usize,
}

/// The mean of a sample of units' paces, and its standard error as a share of it.
///
/// Stratifying removes the trend from heavy units to light ones, so the error comes from the differences of neighbours.
fn mean_and_error(mut sample: Vec<(usize, f64)>) -> (f64, f64) {
    sample.sort_by_key(|&(unit, _)| unit);
    let size = sample.len() as f64;
    let total: f64 = sample.iter().map(|(_, pace)| pace).sum();
    if total == 0.0 {
        return (0.0, 0.0);
    }
    let squares: f64 = sample.windows(2).map(|pair| (pair[0].1 - pair[1].1).powi(2)).sum();
    let variance = squares / (2.0 * (size - 1.0).max(1.0));
    (total / size, (variance * size).sqrt() / total)
}

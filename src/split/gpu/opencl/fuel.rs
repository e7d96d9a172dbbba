//! How much work a launch may do.
//!
//! Cells differ in cost by a factor of thousands, so their number is no measure. The kernel counts the passes of its
//! loops, which all take about as long, and starts no more cells once they have used up its fuel.

use std::time::Duration;

/// The time to aim for from sending a launch to having its results, which includes the wait behind other launches.
/// Display watchdogs allow two seconds.
const TARGET: Duration = Duration::from_millis(400);

/// Some milliseconds of one thread.
const FIRST: u32 = 1 << 14;

/// A launch overshoots by the cells in hand, and its 32-bit counter must not wrap.
const MAX_FUEL: u32 = 1 << 30;

/// A short launch says little of the pace, so fuel grows by at most this factor.
const MAX_GROWTH: f64 = 3.0;

#[derive(Clone, Copy, Debug)]
pub(super) struct Fuel(pub u32);

impl Default for Fuel {
    fn default() -> Self {
        Self(FIRST)
    }
}

impl Fuel {
    /// Whether a launch that took this long, and still ran out of fuel, was far shorter than later ones will be.
    pub fn is_warming_up(time: Duration) -> bool {
        time.mul_f64(MAX_GROWTH) < TARGET
    }

    /// Adapts to a launch that spent this much in this time. One that ran out of cells in good time teaches nothing.
    pub fn learn(&mut self, spent: u32, time: Duration) {
        if spent >= self.0 || time > TARGET {
            let growth = TARGET.div_duration_f64(time).min(MAX_GROWTH);
            self.0 = ((f64::from(spent) * growth) as u32).clamp(1, MAX_FUEL);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn launches_settle_at_the_target_on_any_device_and_never_pass_it_twice_running() {
        let mut fuel = Fuel::default();
        for passes_a_second in [1e3, 1e9, 1e5, 1e7] {
            let mut launch = || {
                let time = Duration::from_secs_f64(f64::from(fuel.0) / passes_a_second);
                fuel.learn(fuel.0, time);
                time.div_duration_f64(TARGET)
            };
            let times = Vec::from_iter((0..20).map(|_| launch()));
            assert!(times[1..].iter().all(|&time| time < 1.01) && times[19] > 0.99, "{times:?}");
        }
    }

    #[test]
    fn a_quick_launch_with_fuel_to_spare_changes_nothing() {
        let mut fuel = Fuel(1000);
        fuel.learn(10, Duration::ZERO);
        assert_eq!(fuel.0, 1000);
    }
}

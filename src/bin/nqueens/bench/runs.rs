//! The times of a job's runs, and what they come to.

use serde::{Deserialize, Serialize};

/// Runs on a quiet machine stay well within this spread.
const MAX_SPREAD: f64 = 0.05;

/// Seconds, in the order of the runs. There is at least one.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "Vec<f64>")]
pub struct Runs(pub Vec<f64>);

impl TryFrom<Vec<f64>> for Runs {
    type Error = &'static str;

    fn try_from(seconds: Vec<f64>) -> Result<Self, Self::Error> {
        let is_sound = !seconds.is_empty() && seconds.iter().all(|time| (1e-9..1e9).contains(time));
        is_sound.then_some(Self(seconds)).ok_or("a job needs runs that each took some seconds above zero")
    }
}

impl Runs {
    pub fn median(&self) -> f64 {
        let sorted = self.sorted();
        sorted[(sorted.len() - 1) / 2].midpoint(sorted[sorted.len() / 2])
    }

    /// The slowest run less the fastest, as a share of the median.
    pub fn spread(&self) -> f64 {
        let sorted = self.sorted();
        (sorted[sorted.len() - 1] - sorted[0]) / self.median()
    }

    /// The standard deviation, which one run cannot give.
    pub fn deviation(&self) -> Option<f64> {
        let (runs, sum) = (self.0.len() as f64, self.0.iter().sum::<f64>());
        let squares: f64 = self.0.iter().map(|time| (time - sum / runs).powi(2)).sum();
        (runs > 1.0).then(|| (squares / (runs - 1.0)).sqrt())
    }

    /// What the spread says about the machine, if it is too large to trust the times.
    pub fn disturbance(&self) -> Option<String> {
        let cause = if self.0.len() >= 3 && self.0.is_sorted() {
            "each was slower than the one before, so the CPU may be throttling, or the machine getting busy"
        } else {
            "the machine may be busy or throttling"
        };
        (self.spread() > MAX_SPREAD)
            .then(|| format!("the runs have a spread of {:.1}%; {cause}", 100.0 * self.spread()))
    }

    fn sorted(&self) -> Vec<f64> {
        let mut sorted = self.0.clone();
        sorted.sort_by(f64::total_cmp);
        sorted
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_number_of_runs_has_a_median() {
        let figures = |seconds: &[f64]| {
            let runs = Runs(seconds.to_vec());
            (runs.median(), runs.spread(), runs.deviation())
        };
        assert_eq!(figures(&[2.0]), (2.0, 0.0, None));
        assert_eq!(figures(&[5.0, 3.0, 4.0]), (4.0, 0.5, Some(1.0)));
        assert_eq!(figures(&[7.0, 1.0, 3.0, 1.0]), (2.0, 3.0, Some(8f64.sqrt())));
    }

    #[test]
    fn only_a_wide_spread_is_a_disturbance() {
        let says = |seconds: &[f64]| Runs(seconds.to_vec()).disturbance().unwrap_or_default();
        assert_eq!(says(&[1.0, 1.02, 1.04]), "");
        assert_eq!(says(&[1.0, 1.2, 1.0]), "the runs have a spread of 20.0%; the machine may be busy or throttling");
        assert!(says(&[1.0, 1.1, 1.2]).contains("each was slower"));
    }
}

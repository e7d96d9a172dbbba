//! The orbit search, and one thread's evaluation of symmetric prefixes by it.
//!
//! ```text
//! count(rows, held):
//!     if no row of the upper half is left: 1
//!     else take the row nearest the middle, and sum over its squares that nothing held attacks:
//!         count(rows less those of the square's orbit, held with that orbit)
//! ```

use super::plan::{OrbitPlan, OrbitPrefix, columns};
use crate::backtrack::reference;
use crate::cancel::Cancel;
use crate::error::Result;
use crate::hash;
use crate::plan::{Crew, Memory, Outcome, Task, Work, Worker};
use crate::problem::{Turn, low_bits};
use crate::simd::Isa;
use crate::timing::Timing;
use crate::types::MAX_SYMMETRIC_SIZE;

/// The rows, columns and diagonals that some queens hold.
#[derive(Clone, Copy, Default, derive_more::BitOr)]
struct Attacks {
    rows: u64,
    columns: u64,
    /// By row plus column.
    rising: u128,
    /// By column minus row, counted from `-MAX_SYMMETRIC_SIZE`.
    falling: u128,
}

impl Attacks {
    fn of(row: usize, column: usize) -> Self {
        Self {
            rows: 1 << row,
            columns: 1 << column,
            rising: 1 << (row + column),
            falling: 1 << (MAX_SYMMETRIC_SIZE + column - row),
        }
    }

    /// The columns of a row that the queens attack.
    fn attacks(self, row: usize) -> u64 {
        if self.rows >> row & 1 == 1 {
            return u64::MAX;
        }
        self.columns | (self.rising >> row) as u64 | (self.falling >> (MAX_SYMMETRIC_SIZE - row)) as u64
    }
}

/// Counts the symmetric solutions of one size.
struct OrbitSearch {
    size: usize,
    /// The attacks of each square's orbit, row by row.
    orbits: Vec<Attacks>,
    /// For each row, the columns whose orbit does not attack itself. There are none if orbits cannot fill the board.
    sound: [u64; MAX_SYMMETRIC_SIZE],
}

impl OrbitSearch {
    fn new(size: usize, turn: Turn) -> Self {
        let mut search = Self { size, orbits: vec![Attacks::default(); size * size], sound: [0; _] };
        for (row, column) in (0..size).flat_map(|row| (0..size).map(move |column| (row, column))) {
            let orbit = turn.orbit(size, row, column).try_fold(Attacks::default(), |held, (row, column)| {
                (held.attacks(row) >> column & 1 == 0).then(|| held | Attacks::of(row, column))
            });
            if let Some(held) = orbit.filter(|_| turn.can_fill(size)) {
                search.orbits[row * size + column] = held;
                search.sound[row] |= 1 << column;
            }
        }
        search
    }

    /// The worth of the symmetric solutions that begin with a prefix.
    fn count(&self, prefix: &OrbitPrefix, cancel: &Cancel) -> Result<u128> {
        let open = Vec::from_iter(prefix.open().iter().zip(self.sound).map(|(open, sound)| open & sound));
        // Every orbit has a queen in the upper half, or the middle row.
        let upper_rows = u64::from(low_bits(self.size.div_ceil(2)));
        let count = if prefix.is_live() {
            let orbits = prefix.columns().iter().enumerate().map(|(row, &column)| self.orbit(row, column));
            let placed = orbits.fold(0, |rows, orbit| rows | orbit.rows);
            self.extend(&open, upper_rows & !placed, Attacks::default(), cancel)
        } else {
            0
        };
        cancel.check().map(|()| prefix.worth() * count)
    }

    fn orbit(&self, row: usize, column: u8) -> Attacks {
        self.orbits[row * self.size + usize::from(column)]
    }

    /// Fills `rows` from the middle of the board outward, where a queen closes the most squares.
    fn extend(&self, open: &[u64], rows: u64, held: Attacks, cancel: &Cancel) -> u128 {
        let Some(row) = rows.checked_ilog2().map(|row| row as usize) else { return 1 };
        if cancel.is_cancelled() {
            return 0;
        }
        let orbits = columns(open[row] & !held.attacks(row)).map(|column| self.orbit(row, column));
        orbits.map(|orbit| self.extend(open, rows & !orbit.rows, held | orbit, cancel)).sum()
    }
}

/// A projection times prefixes with this many orbits left to place, which take about a millisecond.
const TIMED_ORBITS: usize = 8;

/// A unit with more orbits left than this may take seconds. It is cut into jobs, two rows further down.
const MAX_WHOLE_ORBITS: usize = 12;

impl OrbitPlan {
    /// The undecided rows that so many orbits take.
    fn rows_of(&self, orbits: usize) -> usize {
        orbits * if self.turn == Turn::Half { 2 } else { 4 }
    }

    /// Roughly how long one core takes, fitted from N = 22 to 25 for a half turn, and from 33 to 40 for a quarter.
    pub fn expected_seconds(size: usize, turn: Turn) -> f64 {
        match turn {
            _ if !turn.can_fill(size) => 0.0,
            Turn::Half => 2.3 * 3.2f64.powi(size as i32 - 24),
            Turn::Quarter => 0.3 * 1.9f64.powi(size as i32 - 36),
        }
    }
}

impl Work for OrbitPlan {
    fn piece(&self, unit: usize, pick: u64) -> String {
        format!("prefix {:?}", self.witness(unit, pick).columns())
    }

    fn reference(&self, unit: usize, pick: u64, cancel: &Cancel) -> Result<u128> {
        let piece = self.witness(unit, pick);
        Ok(piece.worth() * reference::symmetric_solutions(self.size, self.turn, piece.columns(), cancel)?)
    }

    fn memory(&self) -> Memory {
        Memory::exactly((self.size * self.size * size_of::<Attacks>()) as u64)
    }

    fn worker(&self, _isa: Isa, _memory: u64) -> Box<dyn Worker + '_> {
        Box::new(OrbitWorker { plan: self, search: OrbitSearch::new(self.size, self.turn) })
    }
}

struct OrbitWorker<'a> {
    plan: &'a OrbitPlan,
    search: OrbitSearch,
}

impl Worker for OrbitWorker<'_> {
    fn evaluate_with(&mut self, task: Task, pick: u64, crew: &dyn Crew, cancel: &Cancel) -> Result<Outcome> {
        let plan = self.plan;
        if !plan.turn.can_fill(plan.size) {
            return Ok(Outcome::default());
        }
        let whole = plan.unit(task.unit);
        let jobs = if whole.undecided() > plan.rows_of(MAX_WHOLE_ORBITS) { whole.grandchildren() } else { vec![whole] };
        let job = |own: &mut OrbitSearch, job| Ok(Outcome { value: own.count(&jobs[job], cancel)?, witness: 0 });
        crew.expect(1.0);
        let outcome = crew.share_in(jobs.len(), &mut self.search, || OrbitSearch::new(plan.size, plan.turn), job)?;
        Ok(Outcome { witness: self.search.count(&plan.witness(task.unit, pick), cancel)?, ..outcome })
    }

    fn time(&mut self, unit: usize, timing: &mut Timing, cancel: &Cancel) -> Result<()> {
        let whole = self.plan.unit(unit);
        if !self.plan.turn.can_fill(self.plan.size) {
            return Ok(());
        }
        timing.project(|seed| {
            let (mut sample, mut stands_for) = (whole.clone(), 1.0);
            while sample.undecided() > self.plan.rows_of(TIMED_ORBITS)
                && let Some(choices) = sample.extend_by(hash::next(seed))
            {
                stands_for *= choices as f64;
            }
            self.search.count(&sample, cancel).map(|_| stands_for)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::plan::Plan;

    #[test]
    fn the_jobs_of_a_unit_add_up_to_it() {
        for (size, turn) in [(12, Turn::Half), (13, Turn::Half), (20, Turn::Quarter), (21, Turn::Quarter)] {
            let (plan, search) = (OrbitPlan::new(size, turn), OrbitSearch::new(size, turn));
            let count = |prefix: &OrbitPrefix| search.count(prefix, &Cancel::new()).unwrap();
            let units = Vec::from_iter((0..plan.units()).map(|unit| plan.unit(unit)));
            assert!(units.iter().any(|unit| count(unit) > 0));
            for unit in units {
                assert_eq!(unit.grandchildren().iter().map(count).sum::<u128>(), count(&unit));
            }
        }
    }
}

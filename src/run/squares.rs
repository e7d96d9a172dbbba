//! Solutions by square.
//!
//! The backtracker visits solutions, so one search tallies all the squares. The split does not, and makes a count for
//! each square that symmetry leaves. That is still the quicker way on big, open boards.

use std::ops::ControlFlow;
use std::time::Instant;

use super::count::Count;
use super::exact::exact_quotient;
use super::options::Options;
use super::progress::Meter;
use super::scheduler::{Scheduler, fit, least_memory, weight};
use crate::backtrack::SquareTally;
use crate::error::{Error, Result};
use crate::plan::{Memory, Task};
use crate::problem::{Board, Problem};
use crate::terms::{Engine, Square};

/// What a tally costs beside the backtracker's count.
const TALLY_COST: f64 = 2.5;

/// What a thread of a tally is allowed for the solutions of one leaf.
const THREAD_BYTES: u64 = 16 << 20;

impl Options {
    /// Counts, for each square, the solutions with a queen on it. The rows are given from the top, and each adds up to
    /// the number of solutions.
    ///
    /// ```
    /// let rows = nqueens::Options::new().by_square(&nqueens::Board::new(8)?)?.value();
    /// assert_eq!(rows[0], [4, 8, 16, 18, 18, 16, 8, 4]);
    /// assert_eq!(rows[3], [18, 8, 12, 8, 8, 12, 8, 18]);
    /// # Ok::<(), nqueens::Error>(())
    /// ```
    pub fn by_square(&self, board: &Board) -> Result<Count<Vec<Vec<u128>>>> {
        let (began, size) = (Instant::now(), board.size());
        if board.turn().is_some() {
            return Err(Error::SymmetricSquare);
        }
        if board.problem().has_shift_symmetry() && size > 0 {
            return self.count(board)?.and_then(|all| Ok(vec![vec![exact_quotient(all, size as u128)?; size]; size]));
        }
        let orbits = orbits(board.problem());
        let with_queen = |orbit: &Vec<usize>| {
            let mut board = board.clone();
            board.place(Square::new(orbit[0] % size, size - 1 - orbit[0] / size)).map(|()| board)
        };
        let boards = orbits.iter().map(with_queen).collect::<Result<Vec<_>>>()?;
        let quicker = || {
            let by_split: f64 = boards.iter().map(|board| Engine::Split.expected_seconds(board)).sum();
            let by_tally = TALLY_COST * Engine::Backtrack.expected_seconds(board);
            if by_split < by_tally { Engine::Split } else { Engine::Backtrack }
        };
        let by_orbit = match self.asked_engine(&boards)?.unwrap_or_else(quicker) {
            Engine::Split => self.count_each(Engine::Split, &boards)?,
            Engine::Backtrack => self.tally(board.problem(), &orbits)?,
        };
        Count { elapsed: began.elapsed(), ..by_orbit }.and_then(|values| {
            let mut rows = vec![vec![0; size]; size];
            for (orbit, value) in orbits.iter().zip(values) {
                orbit.iter().for_each(|square| rows[square / size][square % size] = value);
            }
            Ok(rows)
        })
    }

    /// The solutions with a queen on one square of each orbit.
    fn tally(&self, problem: &Problem, orbits: &[Vec<usize>]) -> Result<Count<Vec<u128>>> {
        let (began, tally, isa) = (Instant::now(), SquareTally::new(problem), self.isa()?);
        let (plan, need) = (tally.plan(), Memory { least: THREAD_BYTES, most: THREAD_BYTES });
        let (threads, _) = fit(self, least_memory(plan), need, self.chosen_threads()?)?;
        let scheduler = Scheduler::new(&self.clone().threads(threads), plan)?;

        let units = Vec::from_iter(0..plan.units());
        let (mut meter, mut sums) = (Meter::new(0, weight(plan, &units)), vec![0; orbits.len()]);
        scheduler.spread(
            &units,
            |&unit, cancel| {
                let table = tally.evaluate(unit, isa, cancel)?;
                Ok((unit, Vec::from_iter(orbits.iter().map(|orbit| orbit.iter().map(|&at| table[at]).sum::<u128>()))))
            },
            |batch| {
                for (unit, values) in batch {
                    sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += value);
                    meter.add(Task::whole(unit), plan.weight(unit));
                }
                self.report(&meter.progress());
                Ok(ControlFlow::Continue(()))
            },
        )?;
        let mean = |(sum, orbit): (u128, &Vec<usize>)| exact_quotient(sum, plan.divisor() * orbit.len() as u128);
        let value = sums.into_iter().zip(orbits).map(mean).collect::<Result<_>>()?;
        let (engine, kernel) = (Engine::Backtrack, self.chosen_kernel());
        Ok(Count { value, engine, kernel, processors: scheduler.processors, elapsed: began.elapsed() })
    }
}

/// The allowed squares, numbered in reading order, in groups that symmetry gives the same number of solutions.
fn orbits(problem: &Problem) -> Vec<Vec<usize>> {
    let size = problem.size();
    let is_allowed = |square: &usize| problem.allowed()[square / size] >> (square % size) & 1 == 1;
    let orbit = |square: usize| {
        let images = problem.images_of_square(square / size, square % size);
        let mut orbit = Vec::from_iter(images.into_iter().map(|(row, column)| row * size + column));
        orbit.sort_unstable();
        orbit.dedup();
        (orbit[0] == square).then_some(orbit)
    };
    (0..size * size).filter(is_allowed).filter_map(orbit).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::{Cancel, Turn, Variant, oracle, seeded};

    fn assert_equals_the_oracle(problem: &Problem) {
        let mut expected = vec![vec![0; problem.size()]; problem.size()];
        for solution in oracle::solutions(problem) {
            solution.iter().enumerate().for_each(|(row, &column)| expected[row][column] += 1);
        }
        let board = Board::of(problem.clone());
        for &engine in Engine::ALL.iter().filter(|engine| engine.expected_seconds(&board).is_finite()) {
            let count = Options::new().threads(2).engine(engine).by_square(&board).unwrap();
            assert_eq!((count.value(), count.engine()), (expected.clone(), engine), "{problem:?}");
        }
    }

    #[test]
    fn free_boards_equal_the_oracle() {
        for (size, &variant) in (0..=9).flat_map(|size| Variant::ALL.iter().map(move |variant| (size, variant))) {
            assert_equals_the_oracle(&Problem::free(size).unwrap().with_variant(variant));
        }
        assert_equals_the_oracle(&Problem::free(11).unwrap().with_variant(Variant::Super));
    }

    proptest! {
        #![proptest_config(seeded::cases(12))]

        #[test]
        fn constrained_boards_equal_the_oracle(masks in prop::collection::vec(any::<[u32; 3]>(), 5..=9)) {
            let rows = Vec::from_iter(masks.iter().map(|[a, b, c]| a | b | c));
            for &variant in Variant::ALL {
                assert_equals_the_oracle(&Problem::from_allowed(&rows).unwrap().with_variant(variant));
            }
        }
    }

    #[test]
    fn the_engines_agree_where_boards_share_their_worth() {
        // Solutions that a quarter turn leaves unchanged hold all three ties.
        for size in [12, 13] {
            let rows = |engine| Options::new().engine(engine).by_square(&Board::new(size).unwrap()).unwrap().value();
            assert_eq!(rows(Engine::Backtrack), rows(Engine::Split));
        }
    }

    #[test]
    fn a_symmetric_board_is_refused() {
        let outcome = Options::new().by_square(&Board::symmetric(40, Turn::Half).unwrap());
        assert!(matches!(outcome, Err(Error::SymmetricSquare)));
    }

    #[test]
    fn a_tally_reports_progress_and_can_be_cancelled() {
        let cancel = Cancel::new();
        let options = Options::new().engine(Engine::Backtrack).cancel(cancel.clone());
        let outcome = options.on_progress(move |_| cancel.cancel()).by_square(&Board::new(22).unwrap());
        assert!(matches!(outcome, Err(Error::Cancelled)));
    }
}

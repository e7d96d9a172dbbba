//! Solutions by square.
//!
//! The backtracker visits solutions, so one search tallies all the squares. The split does not, and makes a count for
//! each square that symmetry leaves. That is still the quicker way on big, open boards.

use std::fs;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::Instant;

use super::columns::with_a_queen_on_each;
use crate::backtrack::PrefixPlan;
use crate::error::{Error, InFile, Result};
use crate::plan::{Memory, Outcome, Plan};
use crate::problem::{Board, Problem};
use crate::run::count::{Count, exact_quotient};
use crate::run::feedback::Meter;
use crate::run::journal::{Header, Records, TALLY_PREFIX, Writer, with_journal};
use crate::run::options::Options;
use crate::run::scheduler::{Record, Scheduler, fit, least_memory, weight};
use crate::types::Engine;

/// What a tally costs beside the backtracker's count.
const TALLY_COST: f64 = 2.5;

/// What a thread of a tally is allowed for the solutions of one leaf.
const THREAD_BYTES: u64 = 16 << 20;

/// A tally's journal has a record for each orbit of squares in each band of units. It never changes, as journals rely
/// on it.
const MAX_BANDS: usize = 256;

const TALLY_JOURNAL: &str = "tally.journal";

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
        let orbits = orbits(board.problem());
        let count = match self.square_counts(board, &orbits)? {
            Some((engine, boards)) => self.count_each(engine, &boards)?,
            None => self.tally(board, &orbits)?,
        };
        Count { elapsed: began.elapsed(), ..count }.and_then(|values| {
            if is_uniform(board) {
                return Ok(vec![vec![exact_quotient(values[0], size as u128)?; size]; size]);
            }
            let mut rows = vec![vec![0; size]; size];
            for (orbit, value) in orbits.iter().zip(values) {
                orbit.iter().for_each(|square| rows[square / size][square % size] = value);
            }
            Ok(rows)
        })
    }

    /// The [folder of journals](Self::journal_folder) that such a count should keep, by the rule of
    /// [`default_journal`](Self::default_journal).
    pub fn default_folder_by_square(&self, board: &Board) -> Result<Option<PathBuf>> {
        self.default_folder(board, "by-square", || {
            let counts = self.square_counts(board, &orbits(board.problem()))?;
            Ok(counts.map_or_else(|| tally_seconds(board), |(engine, boards)| engine.seconds_for_all(&boards)))
        })
    }

    /// The engine and the boards to count, unless the backtracker makes a tally.
    fn square_counts(&self, board: &Board, orbits: &[Vec<usize>]) -> Result<Option<(Engine, Vec<Board>)>> {
        if is_uniform(board) {
            return Ok(Some((self.chosen_plan(board)?.engine, vec![board.clone()])));
        }
        let boards = with_a_queen_on_each(board, orbits.iter().map(|orbit| orbit[0]))?;
        let is_begun = |name| self.folder.as_ref().is_some_and(|folder| folder.join(name).exists());
        let is_quicker = || Engine::Split.seconds_for_all(&boards) < tally_seconds(board);
        let is_best = || !is_begun(TALLY_JOURNAL) && (is_begun("0.journal") || is_quicker());
        let is_split = self.asked_engine(&boards)?.map_or_else(is_best, |asked| asked == Engine::Split);
        Ok(is_split.then_some((Engine::Split, boards)))
    }

    /// The solutions with a queen on one square of each orbit.
    fn tally(&self, board: &Board, orbits: &[Vec<usize>]) -> Result<Count<Vec<u128>>> {
        let (began, plan, isa) = (Instant::now(), &PrefixPlan::for_tally(board.problem()), self.isa()?);
        let (threads, _) = fit(self, least_memory(plan), Memory::exactly(THREAD_BYTES), self.chosen_threads()?)?;
        let scheduler = Scheduler::new(&self.clone().threads(threads), plan)?;
        let (units, length) = (Vec::from_iter(0..plan.units()), plan.units().div_ceil(MAX_BANDS).max(1));
        let records_of = |band: usize| band * orbits.len()..(band + 1) * orbits.len();

        let add_up = |records: &Records, mut writer: Option<&mut Writer>| {
            // 1. For each band, the units that it lacks, and its sums so far. A band in conflict lacks them all.
            let stored =
                |record| Some(records.of_unit(record).filter(|it| !it.is_disputed())?.latest().outcome().value);
            let begin = |(band, units): (usize, &[usize])| match records_of(band).map(stored).collect() {
                Some(sums) => (0, sums),
                None => (units.len(), vec![0; orbits.len()]),
            };
            let mut bands = Vec::from_iter(units.chunks(length).enumerate().map(begin));
            let (done, to_do): (Vec<_>, Vec<_>) = units.iter().partition(|&unit| bands[unit / length].0 == 0);

            // 2. Tally the rest, and record each band once it is whole.
            let meter = Meter::new(plan, weight(plan, &done), weight(plan, &to_do));
            let evaluate = |&unit: &usize, cancel: &_| {
                let table = plan.tally(unit, isa, cancel)?;
                Ok((unit, Vec::from_iter(orbits.iter().map(|orbit| orbit.iter().map(|&at| table[at]).sum::<u128>()))))
            };
            let record = |&(unit, value): &_| {
                let outcome = Outcome { value, witness: 0 };
                let round = records.of_unit(unit).map_or(0, |votes| votes.round_of_recount(outcome));
                Record { unit, outcome, round, ..Record::default() }
            };
            let scheduler = scheduler.clone().checking(writer.is_some());
            scheduler.spread(&to_do, evaluate, |batch| {
                let mut whole = Vec::new();
                for (unit, values) in batch {
                    let (lacking, sums) = &mut bands[unit / length];
                    sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += value);
                    *lacking -= 1;
                    whole.extend(records_of(unit / length).zip(sums.iter().copied()).filter(|_| *lacking == 0));
                    meter.advance(plan.weight(unit) as f64);
                }
                writer.iter_mut().try_for_each(|writer| writer.append(whole.iter().map(record)))?;
                self.report(&meter.progress());
                Ok(ControlFlow::Continue(()))
            })?;
            self.report(&meter.end());

            // 3. The squares of an orbit share its sum equally.
            let sum = |orbit: usize| bands.iter().map(|(_, sums)| sums[orbit]).sum();
            (0..orbits.len()).map(|it| exact_quotient(sum(it), plan.divisor() * orbits[it].len() as u128)).collect()
        };
        let value = match &self.folder {
            None => add_up(&Records::default(), None)?,
            Some(folder) => {
                fs::create_dir_all(folder).in_file(folder)?;
                let (plan, units) = (Header::new(board, plan), units.chunks(length).len() * orbits.len());
                let (path, header) = (
                    folder.join(TALLY_JOURNAL),
                    Header { plan: format!("{TALLY_PREFIX}{}", plan.plan), units, ..plan },
                );
                with_journal(&path, &header, &scheduler.processors, self, |records, it| add_up(records, Some(it)))?
            }
        };
        Ok(self.counted(value, Engine::Backtrack, scheduler.processors, began))
    }
}

fn tally_seconds(board: &Board) -> f64 {
    TALLY_COST * Engine::Backtrack.expected_seconds(board)
}

/// Whether every square has as many solutions, as on a free torus.
fn is_uniform(board: &Board) -> bool {
    board.problem().has_shift_symmetry() && board.size() > 0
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
    use crate::run::tests::listening;
    use crate::{Cancel, FileFault, Ledger, Notice, Turn, Variant, oracle, seeded};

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
    fn every_kind_of_count_by_square_resumes_from_journals_that_are_cut_anywhere() {
        let kinds = [(Variant::Queens, Engine::Split), (Variant::Queens, Engine::Backtrack)];
        for (variant, engine) in kinds.into_iter().chain([(Variant::Torus, Engine::Backtrack)]) {
            let (folder, board) = (tempfile::tempdir().unwrap(), Board::new(13).unwrap().with_variant(variant));
            let (options, expected) = (Options::new().journal_folder(folder.path()), Options::new().by_square(&board));
            let (expected, first) = (expected.unwrap().value(), options.clone().engine(engine).by_square(&board));
            assert_eq!(first.unwrap().value(), expected);
            let paths = Vec::from_iter(fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().path()));
            let records = || String::from_iter(paths.iter().flat_map(fs::read_to_string)).matches("\nunit ").count();
            let whole = records();
            for fifths in [5, 4, 2] {
                for path in &paths {
                    let text = fs::read(path).unwrap();
                    fs::write(path, &text[..text.len() * fifths / 5]).unwrap();
                }
                assert_eq!(options.by_square(&board).unwrap().value(), expected);
                assert!(fifths < 5 || records() == whole, "finished work was done again");
            }
            assert_eq!(fs::read_dir(&folder).unwrap().count(), paths.len());
        }
    }

    #[test]
    fn a_conflict_in_a_tally_is_told_of_and_settled_by_counting_again() {
        let (folder, board, (options, notices)) = (tempfile::tempdir().unwrap(), Board::new(9).unwrap(), listening());
        let options = options.threads(1).engine(Engine::Backtrack).journal_folder(folder.path());
        let (expected, path) = (options.by_square(&board).unwrap().value(), folder.path().join(TALLY_JOURNAL));
        assert!(matches!(Ledger::read(&[&path], &options), Err(Error::File { fault: FileFault::Tally, .. })));
        let text = fs::read_to_string(&path).unwrap();
        let (_, seal) = Header::parse(text.lines().next().unwrap().as_bytes()).unwrap().line();
        // Beside the true record, a false one conflicts at once. In a band with a gap, it does so with the new count.
        let is_kept = |line: &&str| !line.starts_with("unit 0 ") && !line.starts_with("unit 1 ");
        let gapped = String::from_iter(text.split_inclusive('\n').filter(is_kept));
        let [unit, redo] = ["unit 1 999999 0 0", "redo 1 999999 0 0 1"].map(|line| seal.line(line));
        for (lines, is_tied) in [(text + &unit, false), (gapped.clone() + &unit, true), (gapped + &redo, true)] {
            fs::write(&path, lines).unwrap();
            assert!(!is_tied || matches!(options.by_square(&board), Err(Error::Dispute(_))), "one run against one");
            assert_eq!(options.by_square(&board).unwrap().value(), expected);
            let settled = fs::read_to_string(&path).unwrap();
            assert_eq!(options.by_square(&board).unwrap().value(), expected);
            let added = fs::read_to_string(&path).unwrap().split_off(settled.len());
            assert!(!added.contains("\nunit ") && !added.contains("\nredo "), "a settled band was counted again");
            let notices = std::mem::take(&mut *notices.lock().unwrap());
            let [Notice::Recounted(dispute)] = &notices[..] else { panic!("{notices:?}") };
            assert_eq!((dispute.unit, dispute.claims.len()), (1, 2));
            assert!(dispute.claims.iter().any(|claim| claim.value == 999_999 && claim.place.path == path));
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

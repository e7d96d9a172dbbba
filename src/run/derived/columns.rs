//! Solutions by the column of the first row's queen, and any other count that is made of one count for each square.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Instant;

use crate::error::{Error, InFile, Result};
use crate::problem::Board;
use crate::run::count::Count;
use crate::run::journal::{Job, share_failures};
use crate::run::options::Options;
use crate::run::scheduler::Processors;
use crate::types::{Device, Engine, Square};

impl Options {
    /// Counts the solutions for each column of the first row's queen. On a free board this is a row of A059963.
    ///
    /// ```
    /// let row = nqueens::Options::new().by_first_column(&nqueens::Board::new(7)?)?.value();
    /// assert_eq!(row, [4, 7, 6, 6, 6, 7, 4]);
    /// # Ok::<(), nqueens::Error>(())
    /// ```
    pub fn by_first_column(&self, board: &Board) -> Result<Count<Vec<u128>>> {
        let (began, size, (engine, boards)) = (Instant::now(), board.size(), self.column_counts(board)?);
        let count = self.count_each(engine, &boards)?;
        Count { elapsed: began.elapsed(), ..count }.and_then(|mut row| {
            for column in boards.len()..size {
                row.push(row[size - 1 - column]);
            }
            Ok(row)
        })
    }

    /// The [folder of journals](Self::journal_folder) that such a count should keep, by the rule of
    /// [`default_journal`](Self::default_journal).
    pub fn default_folder_by_first_column(&self, board: &Board) -> Result<Option<PathBuf>> {
        self.default_folder(board, "by-first-column", || {
            self.column_counts(board).map(|(engine, boards)| engine.seconds_for_all(&boards))
        })
    }

    /// The boards to count, and their engine. A free board's right half mirrors its left.
    fn column_counts(&self, board: &Board) -> Result<(Engine, Vec<Board>)> {
        let size = board.size();
        let counted = if board.problem().has_all_symmetries() { size.div_ceil(2) } else { size };
        let boards = with_a_queen_on_each(board, 0..counted)?;
        Ok((self.asked_engine(&boards)?.unwrap_or_else(|| Engine::best_for_all(&boards)), boards))
    }

    pub(super) fn default_folder(
        &self,
        board: &Board,
        kind: &str,
        seconds: impl FnOnce() -> Result<f64>,
    ) -> Result<Option<PathBuf>> {
        let folder = PathBuf::from(format!("{}-{kind}", Job::name_for(board)));
        // A guess for each square takes a while, so a small board goes by a bound.
        let most = self.engine.unwrap_or(Engine::Backtrack).expected_seconds(board) * board.size().pow(2) as f64;
        Ok((folder.is_dir() || self.is_long(most) && self.is_long(seconds()?)).then_some(folder))
    }

    /// The engine that was asked for, by name or through a plan, for boards that each have a placed queen.
    pub(super) fn asked_engine(&self, boards: &[Board]) -> Result<Option<Engine>> {
        boards.iter().try_fold(self.engine, |engine, board| Ok(self.asked_plan(board)?.map(|it| it.engine).or(engine)))
    }

    /// Counts boards in turn, with the progress of the whole.
    pub(super) fn count_each(&self, engine: Engine, boards: &[Board]) -> Result<Count<Vec<u128>>> {
        let began = Instant::now();
        // A budget that is too small is told what would do for every board.
        let for_all_boards = |error| match error {
            Error::Memory { budget, least } => {
                let options = self.clone().engine(engine).device(Device::Cpu);
                let for_all = options.least_for(boards, |board, options| options.count(board));
                Error::Memory { budget, least: least.max(for_all) }
            }
            error => error,
        };
        let mut values = Vec::new();
        let mut threads = self.chosen_threads()?;
        for (stage, board) in boards.iter().enumerate() {
            // The first board settles what becomes of any other device, which cannot count with a placed queen.
            let device = if stage == 0 { self.device } else { Device::Cpu };
            let options = self.for_stage(stage, boards.len(), began).device(device);
            let count = match &self.folder {
                Some(folder) => options.count_in(folder, engine, boards, stage),
                None => options.engine(engine).count(board),
            };
            let count = count.map_err(for_all_boards)?;
            threads = threads.min(count.threads());
            values.push(count.value());
        }
        Ok(self.counted(values, engine, Processors::of(threads), began))
    }

    /// Counts one of the boards, with its journal among theirs in a folder.
    fn count_in(&self, folder: &Path, engine: Engine, boards: &[Board], stage: usize) -> Result<Count> {
        fs::create_dir_all(folder).in_file(folder)?;
        let path = |stage| folder.join(format!("{stage}.journal"));
        if stage == 0 {
            share_failures(&Vec::from_iter((0..boards.len()).map(path)), self)?;
        }
        // A journal that is begun keeps its own engine.
        let options = if path(stage).exists() { self.clone() } else { self.clone().engine(engine) };
        let mut journal = Job::new(path(stage)).open(&boards[stage], &options)?;
        journal.finish()?.and_then(|_| journal.ledger().total())
    }
}

/// The board with a queen added on each of some squares in turn. They are numbered in reading order.
pub(super) fn with_a_queen_on_each(board: &Board, squares: impl Iterator<Item = usize>) -> Result<Vec<Board>> {
    let with_queen = |square| {
        let (mut board, size) = (board.clone(), board.size());
        board.place(Square::new(square % size, size - 1 - square / size)).map(|()| board)
    };
    squares.map(with_queen).collect()
}

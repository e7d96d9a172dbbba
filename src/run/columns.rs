//! Solutions by the column of the first row's queen.

use std::time::Instant;

use super::count::Count;
use super::options::Options;
use super::scheduler::{Processors, least_memory};
use crate::error::{Error, Result};
use crate::problem::Board;
use crate::terms::{Device, Engine, Square};

impl Options {
    /// Counts the solutions for each column of the first row's queen. On a free board this is a row of A059963.
    ///
    /// ```
    /// let row = nqueens::Options::new().by_first_column(&nqueens::Board::new(7)?)?.value();
    /// assert_eq!(row, [4, 7, 6, 6, 6, 7, 4]);
    /// # Ok::<(), nqueens::Error>(())
    /// ```
    pub fn by_first_column(&self, board: &Board) -> Result<Count<Vec<u128>>> {
        let began = Instant::now();
        let size = board.size();
        let with_queen = |column| {
            let mut board = board.clone();
            board.place(Square::new(column, size - 1)).map(|()| board)
        };
        // A free board's right half mirrors its left.
        let counted = if board.problem().has_left_right_symmetry() { size.div_ceil(2) } else { size };
        let boards = (0..counted).map(with_queen).collect::<Result<Vec<_>>>()?;

        let engine = self.asked_engine(&boards)?.unwrap_or_else(|| Engine::best_for_all(&boards));
        let count = self.count_each(engine, &boards)?;
        Count { elapsed: began.elapsed(), ..count }.and_then(|mut row| {
            for column in counted..size {
                row.push(row[size - 1 - column]);
            }
            Ok(row)
        })
    }

    /// The engine that was asked for, by name or through a plan, for boards that each have a placed queen.
    pub(super) fn asked_engine(&self, boards: &[Board]) -> Result<Option<Engine>> {
        boards.iter().try_fold(self.engine, |engine, board| Ok(self.asked_plan(board)?.map(|it| it.engine).or(engine)))
    }

    /// Counts boards that each have a placed queen, in turn, with the progress of the whole.
    pub(super) fn count_each(&self, engine: Engine, boards: &[Board]) -> Result<Count<Vec<u128>>> {
        let began = Instant::now();
        // A budget that is too small is told what would do for every board.
        let for_all_boards = |error| match error {
            Error::Memory { budget, least } => {
                let options = self.clone().engine(engine).device(Device::Cpu);
                let plan = |board: &Board| Some((options.chosen_plan(board).ok()?.make)(board.problem()));
                let needs = boards.iter().filter_map(plan).map(|plan| least_memory(plan.as_ref()));
                Error::Memory { budget, least: needs.fold(least, u64::max) }
            }
            error => error,
        };
        let mut values = Vec::new();
        let mut threads = self.chosen_threads()?;
        for (stage, board) in boards.iter().enumerate() {
            // The first board settles what becomes of any other device, which cannot count with a placed queen.
            let device = if stage == 0 { self.device } else { Device::Cpu };
            let options = self.for_stage(stage, boards.len(), began).engine(engine).device(device);
            let count = options.count(board).map_err(for_all_boards)?;
            threads = threads.min(count.threads());
            values.push(count.value());
        }
        let (kernel, processors) = (self.chosen_kernel(), Processors::of(threads));
        Ok(Count { value: values, engine, kernel, processors, elapsed: began.elapsed() })
    }
}

//! The compiled half of the Python package. `nqueens/__init__.py` checks the arguments' types, and has the docstrings.

mod waiting;

#[pyo3::pymodule]
mod _native {
    use std::ops::ControlFlow;
    use std::path::PathBuf;
    use std::time::Duration;
    use std::{mem, process, vec};

    use nqueens::published::check::{self, Verdict};
    use nqueens::{Error, Job, Options, Solution, Square, Sum, Turn};
    use pyo3::exceptions::{PyRuntimeError, PyValueError};
    use pyo3::prelude::*;
    use pyo3::types::PyTuple;

    use crate::waiting::{Results, exception, wait};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
    #[pymodule_export]
    const MAX_SIZE: usize = nqueens::MAX_SIZE;
    #[pymodule_export]
    const MAX_SYMMETRIC_SIZE: usize = nqueens::MAX_SYMMETRIC_SIZE;
    #[pymodule_export]
    const MAX_THREADS: usize = nqueens::MAX_THREADS;
    #[pymodule_export]
    const MAX_ESTIMATE_THREADS: usize = nqueens::MAX_ESTIMATE_THREADS;

    fn options(threads: Option<usize>, engine: Option<&str>) -> PyResult<Options> {
        let engine = engine.map(str::parse).transpose().map_err(exception)?;
        Ok(engine.into_iter().fold(threads.into_iter().fold(Options::new(), Options::threads), Options::engine))
    }

    /// Core seconds with their low and high ends, wall seconds, bytes, threads, and the engine.
    type Figures = (f64, f64, f64, f64, u64, usize, &'static str);

    /// A square by its name, or by its file and rank.
    #[derive(FromPyObject)]
    enum SquareArgument {
        Name(String),
        Numbers(usize, usize),
    }

    impl SquareArgument {
        fn square(&self) -> Result<Square, Error> {
            match *self {
                Self::Name(ref name) => name.parse(),
                Self::Numbers(file, rank) => Ok(Square::new(file, rank)),
            }
        }
    }

    #[pyclass(frozen, module = "nqueens._native")]
    struct Board(nqueens::Board);

    #[pymethods]
    impl Board {
        #[new]
        fn new(
            size: usize,
            variant: &str,
            turn: Option<&str>,
            queens: Vec<SquareArgument>,
            blocked: Vec<SquareArgument>,
        ) -> PyResult<Self> {
            let build = || -> Result<_, Error> {
                let board = match turn {
                    Some(turn) => nqueens::Board::symmetric(size, turn.parse()?),
                    None => nqueens::Board::new(size),
                };
                let mut board = board?.with_variant(variant.parse()?);
                queens.iter().try_for_each(|queen| board.place(queen.square()?))?;
                blocked.iter().try_for_each(|square| board.block(square.square()?))?;
                Ok(board)
            };
            build().map(Self).map_err(exception)
        }

        fn check_classes(&self) -> PyResult<()> {
            self.0.check_classes().map_err(exception)
        }

        /// The journal that the command would keep unasked.
        fn default_journal(&self, engine: Option<&str>) -> PyResult<Option<PathBuf>> {
            options(None, engine)?.default_journal(&self.0).map_err(exception)
        }

        fn count(
            &self,
            py: Python,
            threads: Option<usize>,
            engine: Option<&str>,
            journal: Option<PathBuf>,
        ) -> PyResult<u128> {
            let board = self.0.clone();
            let total = wait(py, options(threads, engine)?, journal.is_some(), move |options| {
                let Some(path) = journal else { return Ok(options.count(&board)?.value()) };
                match Job::new(path).open(&board, &options)?.finish()?.value() {
                    Sum::Total(total) => Ok(total),
                    _ => unreachable!("a job with no shard does every unit"),
                }
            })?;
            check::total(&self.0, total).into_iter().try_fold(total, |total, verdict| match verdict {
                Verdict::Differs(fault) => Err(PyRuntimeError::new_err(format!("WRONG RESULT: {fault}"))),
                _ => Ok(total),
            })
        }

        /// The figures of the classes that this many solutions fall into.
        fn classify(
            &self,
            py: Python,
            threads: Option<usize>,
            engine: Option<&str>,
            solutions: u128,
        ) -> PyResult<[u128; 7]> {
            let board = self.0.clone();
            let it =
                wait(py, options(threads, engine)?, false, move |options| options.classify_board(&board, solutions))?;
            let [half, quarter] = [Turn::Half, Turn::Quarter].map(|turn| it.symmetric(turn));
            Ok([it.solutions(), it.unique(), half, quarter, it.of_eight(), it.of_four(), it.of_two()])
        }

        fn estimate(&self, py: Python, threads: Option<usize>, engine: Option<&str>, budget: f64) -> PyResult<Figures> {
            let budget =
                Duration::try_from_secs_f64(budget).map_err(|cause| PyValueError::new_err(cause.to_string()))?;
            let board = self.0.clone();
            let it = wait(py, options(threads, engine)?, false, move |options| options.estimate(&board, budget))?;
            Ok((it.core_seconds, it.low, it.high, it.wall_seconds, it.memory, it.threads, it.engine.name()))
        }

        fn solutions(&self, threads: Option<usize>) -> Solutions {
            let (board, ready) = (self.0.clone(), Vec::new().into_iter());
            Solutions { board, threads, ready, received: Some(0), search: None }
        }
    }

    #[pyclass(module = "nqueens._native")]
    struct Solutions {
        board: nqueens::Board,
        threads: Option<usize>,
        ready: vec::IntoIter<Solution>,
        /// How many have come from a search, until they end.
        received: Option<usize>,
        /// The batches, which end with a `None`, and the process whose threads find them.
        search: Option<(Results<Option<Vec<Solution>>>, u32)>,
    }

    impl Solutions {
        /// A forked child has none of its parent's threads, and must not touch the locks that they held.
        fn forget_search_of_parent(&mut self) {
            mem::forget(self.search.take_if(|(_, owner)| *owner != process::id()));
        }

        /// The next batch. Where there is no search yet, one begins, and passes over the solutions already `seen`.
        fn batch(&mut self, py: Python, mut seen: usize) -> PyResult<Option<Vec<Solution>>> {
            self.forget_search_of_parent();
            if let Some((batches, _)) = &self.search {
                return batches.next(py);
            }
            let board = self.board.clone();
            let batches = Results::of(options(self.threads, None)?, move |options, sender| {
                let send = |mut batch: Vec<Solution>| {
                    seen -= batch.drain(..seen.min(batch.len())).len();
                    sender.send(Ok(Some(batch))).map_or(ControlFlow::Break(()), ControlFlow::Continue)
                };
                options.list(nqueens::solutions(&board), |batch| batch, send).map(|_| None)
            })?;
            self.search.insert((batches, process::id())).0.next(py)
        }
    }

    impl Drop for Solutions {
        fn drop(&mut self) {
            self.forget_search_of_parent();
        }
    }

    #[pymethods]
    impl Solutions {
        fn __iter__(this: PyRef<Self>) -> PyRef<Self> {
            this
        }

        fn __next__<'py>(&mut self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyTuple>>> {
            while self.ready.len() == 0
                && let Some(received) = self.received
            {
                let batch = self.batch(py, received)?;
                self.received = batch.as_ref().map(|batch| received + batch.len());
                self.ready = batch.unwrap_or_default().into_iter();
            }
            self.ready.next().map(|solution| PyTuple::new(py, solution.columns().iter().copied())).transpose()
        }
    }
}

//! The compiled half of the Python package. `nqueens/__init__.py` checks the arguments' types, and has the docstrings.

mod waiting;

#[pyo3::pymodule]
mod _native {
    use std::ops::ControlFlow;
    use std::sync::mpsc;
    use std::time::Duration;
    use std::vec;

    use nqueens::{Error, Options, Solution, Turn};
    use pyo3::exceptions::PyValueError;
    use pyo3::prelude::*;
    use pyo3::types::PyTuple;

    use crate::waiting::{Results, exception, wait};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
    #[pymodule_export]
    const MAX_SIZE: usize = nqueens::MAX_SIZE;
    #[pymodule_export]
    const MAX_THREADS: usize = nqueens::MAX_THREADS;
    #[pymodule_export]
    const MAX_ESTIMATE_THREADS: usize = nqueens::MAX_ESTIMATE_THREADS;

    fn options(threads: Option<usize>) -> Options {
        threads.into_iter().fold(Options::new(), Options::threads)
    }

    /// Core seconds with their low and high ends, wall seconds, bytes, threads, and the engine.
    type Figures = (f64, f64, f64, f64, u64, usize, &'static str);

    #[pyclass(frozen, module = "nqueens._native")]
    struct Board(nqueens::Board);

    #[pymethods]
    impl Board {
        #[new]
        fn new(size: usize, variant: &str, queens: Vec<String>, blocked: Vec<String>) -> PyResult<Self> {
            let build = || -> Result<_, Error> {
                let mut board = nqueens::Board::new(size)?.with_variant(variant.parse()?);
                queens.iter().try_for_each(|queen| board.place(queen.parse()?))?;
                blocked.iter().try_for_each(|square| board.block(square.parse()?))?;
                Ok(board)
            };
            build().map(Self).map_err(exception)
        }

        fn count(&self, py: Python, threads: Option<usize>) -> PyResult<u128> {
            let board = self.0.clone();
            wait(py, options(threads), move |options| Ok(options.count(&board)?.value()))
        }

        /// The figures, and the warnings about them.
        fn estimate(&self, py: Python, threads: Option<usize>, budget: f64) -> PyResult<(Figures, Vec<String>)> {
            let budget =
                Duration::try_from_secs_f64(budget).map_err(|cause| PyValueError::new_err(cause.to_string()))?;
            let (board, (notices, heard)) = (self.0.clone(), mpsc::channel());
            let options = options(threads).on_notice(move |notice| drop(notices.send(notice.to_string())));
            let it = wait(py, options, move |options| options.estimate(&board, budget))?;
            let figures = (it.core_seconds, it.low, it.high, it.wall_seconds, it.memory, it.threads, it.engine.name());
            Ok((figures, heard.try_iter().collect()))
        }

        fn solutions(&self, threads: Option<usize>) -> PyResult<Solutions> {
            let board = self.0.clone();
            let batches = Results::of(options(threads), move |options, sender| {
                let send = |batch| sender.send(Ok(Some(batch))).map_or(ControlFlow::Break(()), ControlFlow::Continue);
                options.list(nqueens::solutions(&board), |batch| batch, send).map(|_| None)
            })?;
            Ok(Solutions { ready: Vec::new().into_iter(), batches: Some(batches) })
        }
    }

    #[pyclass(module = "nqueens._native")]
    struct Solutions {
        ready: vec::IntoIter<Solution>,
        /// Until they end, with a `None`.
        batches: Option<Results<Option<Vec<Solution>>>>,
    }

    #[pymethods]
    impl Solutions {
        fn __iter__(this: PyRef<Self>) -> PyRef<Self> {
            this
        }

        fn __next__<'py>(&mut self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyTuple>>> {
            while self.ready.len() == 0
                && let Some(batches) = &self.batches
            {
                match batches.next(py)? {
                    Some(batch) => self.ready = batch.into_iter(),
                    None => self.batches = None,
                }
            }
            self.ready.next().map(|solution| PyTuple::new(py, solution.columns().iter().copied())).transpose()
        }
    }

    #[pyfunction]
    fn classes(py: Python, size: usize, threads: Option<usize>) -> PyResult<[u128; 7]> {
        let it = wait(py, options(threads), move |options| Ok(options.classes(size)?.value()))?;
        let [half, quarter] = [Turn::Half, Turn::Quarter].map(|turn| it.symmetric(turn));
        Ok([it.solutions(), it.unique(), half, quarter, it.of_eight(), it.of_four(), it.of_two()])
    }
}

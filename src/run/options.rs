//! The settings that every kind of run shares.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use super::feedback::{Notice, Progress};
use super::machine::Machine;
use crate::cancel::Cancel;
use crate::error::{Error, Result};
use crate::simd::Isa;
use crate::types::{Device, Engine, Kernel, MAX_ESTIMATE_THREADS, MAX_THREADS};

type Callback<T> = Option<Arc<dyn Fn(&T) + Send + Sync>>;

/// How to count. No setting changes a result.
///
/// Options can be used again and again, and from several threads at once. Each call runs on a pool of its own.
///
/// ```
/// use nqueens::{Board, Engine, Options};
///
/// let options = Options::new().threads(2).engine(Engine::Backtrack);
/// assert_eq!(options.count(&Board::new(10)?)?.value(), 724);
/// # Ok::<(), nqueens::Error>(())
/// ```
#[derive(Clone, Default, derive_more::Debug)]
#[must_use]
pub struct Options {
    threads: Option<usize>,
    pub(crate) engine: Option<Engine>,
    pub(crate) plan: Option<String>,
    kernel: Option<Kernel>,
    pub(crate) device: Device,
    pub(crate) memory: Option<u64>,
    pub(crate) folder: Option<PathBuf>,
    /// Whether the run is only imagined, so that this process's limits do not bind it.
    pub(crate) is_projected: bool,
    pub(crate) cancel: Cancel,
    #[debug(skip)]
    on_progress: Callback<Progress>,
    #[debug(skip)]
    on_notice: Callback<Notice>,
    #[debug(skip)]
    pub(crate) on_run: Option<Arc<OnRun>>,
}

type OnRun = dyn Fn(&Path, &'static str) + Send + Sync;

impl Options {
    /// All of the machine's threads, its best kernel, and the best engine for each board.
    pub fn new() -> Self {
        Self::default()
    }

    /// Uses this many threads, from 1 to [`MAX_THREADS`].
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: Some(threads), ..self }
    }

    /// Uses this engine in place of [`Engine::best_for`].
    pub fn engine(self, engine: Engine) -> Self {
        Self { engine: Some(engine), ..self }
    }

    /// Cuts a count into units by the plan with this name, in place of the quickest. That keeps the shards of one count
    /// together when a release brings a quicker plan. A plan that is unknown, or not for the board, the
    /// [engine](Self::engine) or the journal, is an error.
    ///
    /// ```
    /// use nqueens::{Board, Engine, Options};
    ///
    /// let count = Options::new().plan("split-1").count(&Board::new(10)?)?;
    /// assert_eq!((count.value(), count.engine()), (724, Engine::Split));
    /// assert!(Options::new().plan("split-semi-1").count(&Board::new(10)?).is_err());
    /// # Ok::<(), nqueens::Error>(())
    /// ```
    pub fn plan(self, name: impl Into<String>) -> Self {
        Self { plan: Some(name.into()), ..self }
    }

    /// Uses this kernel in place of [`Kernel::best`].
    pub fn kernel(self, kernel: Kernel) -> Self {
        Self { kernel: Some(kernel), ..self }
    }

    /// Counts on this device in place of the CPU. Work that it cannot do gives [`Error::DeviceRefused`] before any is
    /// done, and a device that fails gives [`Error::Device`].
    ///
    /// ```
    /// use nqueens::{Board, Device, Error, Options};
    ///
    /// let too_small = Options::new().device(Device::Gpu).count(&Board::new(8)?);
    /// assert!(matches!(too_small, Err(Error::DeviceRefused(_))));
    /// assert_eq!(Options::new().device(Device::All).count(&Board::new(8)?)?.value(), 92);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn device(self, device: Device) -> Self {
        Self { device, ..self }
    }

    /// Holds at most this many bytes, over all threads. The default leaves a margin below [`Machine::memory`], and
    /// a limit on the process, its container or its batch job holds in any case.
    ///
    /// Under a tight budget the work is sliced more finely, and then runs on fewer threads. A budget that is too small
    /// for one thread gives [`Error::Memory`] before any work is done.
    pub fn memory(self, bytes: u64) -> Self {
        Self { memory: Some(bytes), ..self }
    }

    /// Makes [`by_first_column`](Self::by_first_column) and [`by_square`](Self::by_square) keep their journals in this
    /// folder, and resume from them. A plain count keeps its journal through a [`Job`](crate::Job).
    pub fn journal_folder(self, folder: impl Into<PathBuf>) -> Self {
        Self { folder: Some(folder.into()), ..self }
    }

    /// Ends the work with [`Error::Cancelled`] soon after this flag is raised.
    ///
    /// ```
    /// use nqueens::{Board, Cancel, Error, Options};
    ///
    /// let cancel = Cancel::new();
    /// let options = Options::new().cancel(cancel.clone()).on_progress(move |_| cancel.cancel());
    /// assert!(matches!(options.count(&Board::new(26)?), Err(Error::Cancelled)));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn cancel(self, cancel: Cancel) -> Self {
        Self { cancel, ..self }
    }

    /// Calls this about ten times a second during a count, and once at its end, on the thread that started the count.
    pub fn on_progress(self, callback: impl Fn(&Progress) + Send + Sync + 'static) -> Self {
        Self { on_progress: Some(Arc::new(callback)), ..self }
    }

    /// Calls this with each [`Notice`].
    pub fn on_notice(self, callback: impl Fn(&Notice) + Send + Sync + 'static) -> Self {
        Self { on_notice: Some(Arc::new(callback)), ..self }
    }

    /// Calls this as a run begins on a journal, with its path and the line that a handler of `SIGSEGV` should append.
    ///
    /// Faulty memory spoils units before it ends the program, so the line makes the crash count as a failed check. There
    /// is no call while a device counts, since its driver may crash on a sound machine.
    pub fn on_run(self, callback: impl Fn(&Path, &'static str) + Send + Sync + 'static) -> Self {
        Self { on_run: Some(Arc::new(callback)), ..self }
    }

    pub(crate) fn chosen_threads(&self) -> Result<usize> {
        match self.threads {
            None => Ok(Machine::threads()),
            Some(threads @ 1..=MAX_THREADS) => Ok(threads),
            Some(threads @ 1..=MAX_ESTIMATE_THREADS) if self.is_projected => Ok(threads),
            Some(threads) => Err(Error::Threads(threads)),
        }
    }

    pub(crate) fn chosen_kernel(&self) -> Kernel {
        self.kernel.unwrap_or_else(Kernel::best)
    }

    pub(crate) fn isa(&self) -> Result<Isa> {
        Isa::new(self.chosen_kernel())
    }

    /// Options for one of several equal stages of a run, which report the progress of the whole.
    pub(crate) fn for_stage(&self, stage: usize, stages: usize, began: Instant) -> Self {
        let whole = self.clone();
        self.clone().on_progress(move |progress| {
            whole.report(&progress.of_whole(stage, stages, began));
        })
    }

    pub(crate) fn report(&self, progress: &Progress) {
        self.on_progress.iter().for_each(|callback| callback(progress));
    }

    pub(crate) fn notify(&self, notice: &Notice) {
        self.on_notice.iter().for_each(|callback| callback(notice));
    }
}

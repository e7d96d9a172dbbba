//! One thread's evaluation of units on a device.

use std::collections::HashMap;
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use super::card::{BuiltKernel, Card};
use super::checks::Checker;
use super::job::{JobMaker, KernelShape};
use super::launcher::{Fuel, Launcher, MAX_JOBS};
use crate::cancel::Cancel;
use crate::error::Result;
use crate::plan::{Crew, Outcome, Task, Worker};
use crate::simd::Isa;
use crate::split::model::{Cell, KnownLabels};
use crate::split::plan::RowSetPlan;
use crate::timing::Timing;
use crate::types::OpenClDevice;

/// A prime above any number of cells, so that stepping by it visits all of them in a scattered order.
const SCATTER: u128 = (1 << 61) - 1;

/// A worker for a problem that suits devices. It checks the device with this instruction set.
pub(crate) fn worker<'a>(units: &'a dyn RowSetPlan, device: &OpenClDevice, isa: Isa) -> Box<dyn Worker + 'a> {
    let feeder = Feeder { device: device.clone(), launcher: None, kernels: HashMap::new(), checker: Checker::new(isa) };
    Box::new(DeviceWorker { units, labels: KnownLabels::default(), feeder })
}

struct DeviceWorker<'a> {
    units: &'a dyn RowSetPlan,
    labels: KnownLabels<'a>,
    feeder: Feeder,
}

impl Worker for DeviceWorker<'_> {
    fn evaluate_with(&mut self, task: Task, pick: u64, _: &dyn Crew, cancel: &Cancel) -> Result<Outcome> {
        let unit = self.units.sets(task.unit, pick);
        let cells = self.labels.of(unit.class).of_unit(&unit);
        let own = (task.index..cells.len()).step_by(task.of).filter_map(|number| cells.get(number));
        let (witness, mut outcome) = (unit.witness, Outcome::default());
        self.feeder.feed(own, cancel, |launch| {
            for (cell, value) in launch.cells.iter().zip(launch.values) {
                outcome += Outcome { value, witness: if cell.set == witness { value } else { 0 } };
            }
            ControlFlow::Continue(())
        })?;
        Ok(outcome)
    }

    /// It takes the worker to have its device to itself. Building a kernel is left out.
    fn time(&mut self, unit: usize, timing: &mut Timing, cancel: &Cancel) -> Result<()> {
        let unit = self.units.sets(unit, 0);
        let cells = self.labels.of(unit.class).of_unit(&unit);
        let all = (0..cells.len()).filter_map(|number| cells.get(number)).count();
        let (first, allowance) = (timing.turning(cells.len()), timing.allowance());
        let number = |step: usize| ((first as u128 + step as u128 * SCATTER) % cells.len() as u128) as usize;
        // Going round and round keeps launches full, as the next unit does in a count.
        let endless = (0..cells.len()).filter_map(|step| cells.get(number(step))).cycle();
        let (mut done, mut time) = (0, Duration::ZERO);
        self.feeder.feed(endless, cancel, |launch| {
            if !launch.is_warming_up {
                (done, time) = (done + launch.cells.len(), time + launch.time);
            }
            if time <= allowance { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })?;
        timing.set(time.mul_f64(all as f64 / done.max(1) as f64));
        Ok(())
    }
}

/// The cells that one launch did, and their checked values.
struct Launch<'l, 'a> {
    cells: &'l [Cell<'a>],
    values: Vec<u128>,
    time: Duration,
    /// Whether it was too small to tell the pace.
    is_warming_up: bool,
}

/// Turns cells into checked values. It opens the device when the first cell comes.
struct Feeder {
    device: OpenClDevice,
    launcher: Option<Launcher>,
    /// The card has these too, but is locked while it builds another.
    kernels: HashMap<KernelShape, BuiltKernel>,
    checker: Checker,
}

impl Feeder {
    /// Evaluates cells of one class, and hands `take` what each launch comes to.
    fn feed<'a>(
        &mut self,
        cells: impl Iterator<Item = Cell<'a>>,
        cancel: &Cancel,
        mut take: impl FnMut(Launch) -> ControlFlow<()>,
    ) -> Result<()> {
        let mut cells = cells.peekable();
        let Some(&first) = cells.peek() else { return Ok(()) };
        // 1. Open the device, and get a tested kernel for the class.
        let launcher = match &mut self.launcher {
            Some(launcher) => launcher,
            none => none.insert(Launcher::new(Card::open(&self.device)?)?),
        };
        let (card, shape) = (launcher.card, KernelShape::of(first.class));
        let built = match self.kernels.get(&shape) {
            Some(&built) => built,
            None => card.kernel(shape, cancel, |built| self.checker.test(launcher, built, first, cancel))?,
        };
        self.kernels.insert(shape, built);

        let (mut waiting, mut jobs, mut maker) = (Vec::new(), Vec::new(), JobMaker::default());
        loop {
            // 2. Fill a launch, behind the jobs that the last one had no fuel for.
            waiting.extend(cells.by_ref().take(MAX_JOBS - jobs.len()));
            jobs.extend(waiting[jobs.len()..].iter().map(|&cell| maker.job(cell)));
            if jobs.is_empty() {
                return Ok(());
            }
            // 3. Launch it, and check its answers.
            let began = Instant::now();
            let answers = launcher.launch(built, &jobs, cancel)?;
            let (done, time) = (&waiting[..answers.len()], began.elapsed());
            let is_warming_up = answers.len() < jobs.len() && Fuel::is_warming_up(time);
            let values = self.checker.values(card, (done, &answers), time, cancel)?;
            if take(Launch { cells: done, values, time, is_warming_up }).is_break() {
                return Ok(());
            }
            waiting.drain(..answers.len());
            jobs.drain(..answers.len());
        }
    }
}

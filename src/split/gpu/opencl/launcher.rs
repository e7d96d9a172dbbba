//! One thread's way onto a card: a queue and buffers of its own, and one launch at a time.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::mem::ManuallyDrop;
use std::time::{Duration, Instant};
use std::{ptr, thread};

use opencl3::command_queue::CommandQueue;
use opencl3::error_codes::ClError;
use opencl3::event::{CL_COMPLETE, Event};
use opencl3::kernel::Kernel;
use opencl3::memory::{Buffer, CL_MEM_READ_WRITE, ClMem};
use opencl3::program::Program;
use opencl3::types::CL_NON_BLOCKING;

use super::card::{BuiltKernel, Card};
use super::job::{Answer, Job, KERNEL_NAME, SCRATCH_BYTES};
use crate::cancel::Cancel;
use crate::error::Result;

/// The most jobs in a launch. That gives each work-group of the biggest card some dozens, in under 2 MB.
pub(super) const MAX_JOBS: usize = 1 << 15;

/// A stopped launcher waits this long for its launch, so that its memory can be given back.
const GRACE: Duration = Duration::from_millis(800);

/// The kernel's `Counters`.
#[derive(Clone, Copy, Default)]
#[repr(C)]
struct Counters {
    drawn: u32,
    spent: u32,
}

pub(super) struct Launcher {
    pub card: &'static Card,
    /// Never freed while a launch may use it, nor once the driver has failed, when `opencl3` would panic.
    resources: ManuallyDrop<Resources>,
}

/// What the driver has made for one launcher.
struct Resources {
    /// The commands of the launch that is under way, if any is.
    events: Vec<Event>,
    /// This launcher's own, since their arguments cannot be shared.
    kernels: HashMap<*const Program, (Kernel, Fuel)>,
    jobs: Mirrored<Job>,
    counters: Mirrored<Counters>,
    scratch: Buffer<u8>,
    queue: CommandQueue,
}

/// A buffer on the device, and the host's memory that a launch fills it from and then empties it into.
struct Mirrored<T> {
    device: Buffer<T>,
    host: Vec<T>,
}

impl Launcher {
    pub fn new(card: &'static Card) -> Result<Self> {
        Ok(Self { card, resources: ManuallyDrop::new(card.call(|| Resources::new(card))?) })
    }

    /// Launches from 1 to [`MAX_JOBS`] jobs, and answers as many of the first ones as fit in a fraction of a second.
    pub fn launch(&mut self, built: BuiltKernel, jobs: &[Job], cancel: &Cancel) -> Result<Vec<Answer>> {
        assert!(self.resources.events.is_empty() && (1..=MAX_JOBS).contains(&jobs.len()));
        cancel.check()?;
        let began = Instant::now();
        self.complete(|resources| resources.send(built, jobs), cancel)?;
        // A driver may block in a read, even a non-blocking one, until the kernel ends. No other launcher could call it.
        self.complete(Resources::fetch, cancel)?;
        let resources = &mut *self.resources;
        let Counters { drawn, spent } = resources.counters.host[0];
        let (_, fuel) = resources.kernels.get_mut(&ptr::from_ref(built.program)).expect("it was just launched");
        fuel.learn(spent, began.elapsed());
        // A sound device draws at least one job. If this one drew none, the first shows that it has no answer.
        let answered = resources.jobs.host.iter().zip(jobs).take(drawn.max(1) as usize);
        Ok(answered.map(|(job, &sent)| job.answer_to(sent)).collect())
    }

    /// Queues some commands, and waits for them.
    fn complete(&mut self, enqueue: impl FnOnce(&mut Resources) -> opencl3::Result<()>, cancel: &Cancel) -> Result<()> {
        let began = Instant::now();
        self.card.call(|| enqueue(&mut self.resources))?;
        while !self.card.call(|| self.resources.has_ended())? {
            cancel.check()?;
            pause(began);
        }
        Ok(())
    }
}

/// Waiting in the driver would not heed a stop, and NVIDIA's keeps a core busy while it waits.
fn pause(began: Instant) {
    thread::sleep((began.elapsed() / 16).clamp(Duration::from_micros(50), Duration::from_millis(4)));
}

impl Drop for Launcher {
    fn drop(&mut self) {
        let (card, began) = (self.card, Instant::now());
        let mut free_if_idle = || {
            let is_idle = self.resources.has_ended()?;
            if is_idle {
                // SAFETY: the loop below ends here, so this is the last use.
                unsafe { ManuallyDrop::drop(&mut self.resources) };
            }
            Ok(is_idle)
        };
        while card.is_sound() && matches!(card.call(&mut free_if_idle), Ok(false)) && began.elapsed() < GRACE {
            pause(began);
        }
    }
}

impl Resources {
    fn new(card: &Card) -> opencl3::Result<Self> {
        Ok(Self {
            events: Vec::new(),
            kernels: HashMap::new(),
            scratch: buffer(card, card.max_groups * SCRATCH_BYTES)?,
            jobs: Mirrored { device: buffer(card, MAX_JOBS)?, host: Vec::new() },
            counters: Mirrored { device: buffer(card, 1)?, host: Vec::new() },
            queue: CommandQueue::create_default(&card.context, 0)?,
        })
    }

    /// Queues the jobs and the kernel. The queue runs its commands in order.
    fn send(&mut self, built: BuiltKernel, new_jobs: &[Job]) -> opencl3::Result<()> {
        let Self { events, kernels, jobs, counters, scratch, queue } = self;
        let (kernel, fuel) = match kernels.entry(built.program) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert((Kernel::create(built.program, KERNEL_NAME)?, Fuel::default())),
        };
        new_jobs.clone_into(&mut jobs.host);
        counters.host = vec![Counters::default()];
        let (all, group) = (built.groups.min(new_jobs.len()) * built.threads, built.threads);

        // SAFETY: the arguments have the types of the kernel's, which stays within its jobs and each group's scratch.
        // The host's memory is neither touched nor freed until `has_ended` has seen every command complete.
        unsafe {
            kernel.set_arg(0, &jobs.device.get())?;
            kernel.set_arg(1, &(new_jobs.len() as u32))?;
            kernel.set_arg(2, &counters.device.get())?;
            kernel.set_arg(3, &fuel.0)?;
            kernel.set_arg(4, &scratch.get())?;
            events.push(queue.enqueue_write_buffer(&mut jobs.device, CL_NON_BLOCKING, 0, &jobs.host, &[])?);
            events.push(queue.enqueue_write_buffer(&mut counters.device, CL_NON_BLOCKING, 0, &counters.host, &[])?);
            events.push(queue.enqueue_nd_range_kernel(kernel.get(), 1, ptr::null(), &all, &group, &[])?);
        }
        queue.flush()
    }

    /// Queues the reading of what the kernel wrote.
    fn fetch(&mut self) -> opencl3::Result<()> {
        let Self { events, jobs, counters, queue, .. } = self;
        // SAFETY: as in `send`.
        unsafe {
            events.push(queue.enqueue_read_buffer(&jobs.device, CL_NON_BLOCKING, 0, &mut jobs.host, &[])?);
            events.push(queue.enqueue_read_buffer(&counters.device, CL_NON_BLOCKING, 0, &mut counters.host, &[])?);
        }
        queue.flush()
    }

    /// Whether every command is complete. Those after one that failed may never be, so each is asked.
    fn has_ended(&mut self) -> opencl3::Result<bool> {
        let mut has_ended = true;
        for event in &self.events {
            match event.command_execution_status()?.0 {
                error @ ..0 => return Err(ClError(error)),
                status => has_ended &= status == CL_COMPLETE,
            }
        }
        if has_ended {
            // Only a wait is a synchronisation point, after which the results are sure to be in memory.
            self.events.iter().try_for_each(Event::wait)?;
            self.events.clear();
        }
        Ok(has_ended)
    }
}

fn buffer<T>(card: &Card, length: usize) -> opencl3::Result<Buffer<T>> {
    // SAFETY: with these flags there is no host pointer.
    unsafe { Buffer::create(&card.context, CL_MEM_READ_WRITE, length, ptr::null_mut()) }
}

/// The time to aim for from sending a launch to having its results, which includes the wait behind other launches.
/// Display watchdogs allow two seconds.
const TARGET: Duration = Duration::from_millis(400);

/// Some milliseconds of one thread.
const FIRST_FUEL: u32 = 1 << 14;

/// A launch overshoots by the cells in hand, and its 32-bit counter must not wrap.
const MAX_FUEL: u32 = 1 << 30;

/// A short launch says little of the pace, so fuel grows by at most this factor.
const MAX_GROWTH: f64 = 3.0;

/// How much work a launch may do.
///
/// Cells differ in cost by a factor of thousands, so their number is no measure. The kernel counts the passes of its
/// loops, which all take about as long, and starts no more cells once they have used up its fuel.
#[derive(Clone, Copy, Debug)]
pub(super) struct Fuel(pub u32);

impl Default for Fuel {
    fn default() -> Self {
        Self(FIRST_FUEL)
    }
}

impl Fuel {
    /// Whether a launch that took this long, and still ran out of fuel, was far shorter than later ones will be.
    pub fn is_warming_up(time: Duration) -> bool {
        time.mul_f64(MAX_GROWTH) < TARGET
    }

    /// Adapts to a launch that spent this much in this time. One that ran out of cells in good time teaches nothing.
    pub fn learn(&mut self, spent: u32, time: Duration) {
        if spent >= self.0 || time > TARGET {
            let growth = TARGET.div_duration_f64(time).min(MAX_GROWTH);
            self.0 = ((f64::from(spent) * growth) as u32).clamp(1, MAX_FUEL);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn launches_settle_at_the_target_on_any_device_and_never_pass_it_twice_running() {
        let mut fuel = Fuel::default();
        for passes_a_second in [1e3, 1e9, 1e5, 1e7] {
            let mut launch = || {
                let time = Duration::from_secs_f64(f64::from(fuel.0) / passes_a_second);
                fuel.learn(fuel.0, time);
                time.div_duration_f64(TARGET)
            };
            let times = Vec::from_iter((0..20).map(|_| launch()));
            assert!(times[1..].iter().all(|&time| time < 1.01) && times[19] > 0.99, "{times:?}");
        }
    }

    #[test]
    fn a_quick_launch_with_fuel_to_spare_changes_nothing() {
        let mut fuel = Fuel(1000);
        fuel.learn(10, Duration::ZERO);
        assert_eq!(fuel.0, 1000);
    }
}

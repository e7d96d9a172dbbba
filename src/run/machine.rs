//! What the computer has to offer.

use std::num::NonZero;

use sysinfo::{CpuRefreshKind, MemoryRefreshKind, RefreshKind, System};

use super::limits::Limits;
use crate::split;
use crate::types::{MAX_THREADS, OpenClDevice};

/// The computer that the program runs on. Each question is put to the system when it is asked.
///
/// ```
/// use nqueens::Machine;
///
/// println!("{} with {} threads", Machine::cpu(), Machine::threads());
/// assert!(Machine::threads() >= 1);
/// ```
#[derive(Debug)]
#[non_exhaustive]
pub struct Machine;

impl Machine {
    /// The CPU's model name, or its architecture where the system gives no name.
    pub fn cpu() -> String {
        let system = System::new_with_specifics(RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing()));
        let name = system.iter().flat_map(System::cpus).map(|cpu| cpu.brand().trim()).find(|name| !name.is_empty());
        name.unwrap_or(std::env::consts::ARCH).to_owned()
    }

    /// The threads that this process can run at once, within its affinity mask and its container's quota.
    pub fn threads() -> usize {
        std::thread::available_parallelism().map_or(1, NonZero::get).min(MAX_THREADS)
    }

    /// The devices that OpenCL offers, if it is installed. Drivers are asked only once in the life of a process.
    pub fn devices() -> Vec<OpenClDevice> {
        split::devices().map(|offer| offer.devices.clone()).unwrap_or_default()
    }

    /// The bytes that this process can still take, within the limits of its shell, container or batch job, if the
    /// system says.
    pub fn memory() -> Option<u64> {
        let limits = Limits::of_this_process();
        [Self::available_memory(), limits.addresses(), limits.memory()].into_iter().flatten().min()
    }

    pub(super) fn available_memory() -> Option<u64> {
        let mut system = System::new().ok()?;
        system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
        Some(system.available_memory()).filter(|&bytes| bytes > 0)
    }
}

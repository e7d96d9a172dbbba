//! Who counts: the CPU's threads, and the threads that feed devices.

use crate::error::{DeviceFault, Error};
use crate::types::OpenClDevice;

/// The threads that feed one device. While one prepares a launch or checks the last, the launches of the other two keep
/// the device full, since one starts on the room that the other leaves as it ends.
const FEEDERS: usize = 3;

/// What one of those holds at most: the cells of a launch in their several forms, and the search that checks them.
const FEEDER_BYTES: u64 = 16 << 20;

/// The threads that evaluate units. They are numbered with the *feeders* of the devices first.
#[derive(Clone, Debug)]
pub(crate) struct Processors {
    /// Those that count on the CPU, which may be none.
    pub threads: usize,
    pub devices: Vec<OpenClDevice>,
    feeders_each: usize,
}

impl Processors {
    /// The CPU alone.
    pub fn of(threads: usize) -> Self {
        Self { threads, ..Self::on(Vec::new()) }
    }

    /// Devices alone.
    pub(super) fn on(devices: Vec<OpenClDevice>) -> Self {
        Self { threads: 0, devices, feeders_each: FEEDERS }
    }

    pub(super) fn limited_to(&self, threads: usize) -> Self {
        Self { threads: self.threads.min(threads), ..self.clone() }
    }

    /// The threads that feed devices.
    pub(super) fn feeders(&self) -> usize {
        self.feeders_each * self.devices.len()
    }

    pub(super) fn feeder_bytes(&self) -> u64 {
        FEEDER_BYTES * self.feeders() as u64
    }

    pub(super) fn all_threads(&self) -> usize {
        self.feeders() + self.threads
    }

    /// The device that the thread with this number feeds, if it feeds one.
    pub(super) fn device_at(&self, thread: usize) -> Option<&OpenClDevice> {
        (thread < self.feeders()).then(|| &self.devices[thread % self.devices.len()])
    }

    /// Those that each work at a pace of their own: the CPU, and then every device. A device has one feeder here,
    /// since launches that overlap cannot be timed.
    pub(super) fn parts(&self) -> impl Iterator<Item = Self> {
        let devices = self.devices.iter().map(|device| Self { feeders_each: 1, ..Self::on(vec![device.clone()]) });
        [Self::of(self.threads)].into_iter().filter(|cpu| cpu.threads > 0).chain(devices)
    }
}

/// Which device has worked on which unit, to name the units that are in doubt if one turns out to count wrongly.
#[derive(Default)]
pub(super) struct Provenance(Vec<(u32, u32)>);

impl Provenance {
    pub fn note(&mut self, device: &OpenClDevice, unit: usize) {
        self.0.push((device.number as u32, unit as u32));
    }

    /// Adds to the error of such a device those of its units that are finished.
    pub fn blame(self, mut error: Error, is_finished: impl Fn(usize) -> bool) -> Error {
        if let Error::Device { device, fault: DeviceFault::Wrong { units, .. } } = &mut error {
            let own = self.0.into_iter().filter(|&(number, _)| number as usize == device.number);
            units.extend(own.map(|(_, unit)| unit as usize).filter(|&unit| is_finished(unit)));
            units.sort_unstable();
            units.dedup();
        }
        error
    }
}

//! Who counts: the CPU's threads, the devices that a choice of [`Device`] comes to, and the threads that feed those.

use std::str::FromStr;

use crate::error::{DeviceRefusal, Error, Result};
use crate::plan::Work;
use crate::run::feedback::Notice;
use crate::run::options::Options;
use crate::split;
use crate::types::{Device, OpenClDevice, OpenClOffer};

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

    pub(super) fn is_feeder(&self, thread: usize) -> bool {
        thread < self.feeders()
    }

    /// The device that the thread with this number feeds, if it feeds one.
    pub(super) fn device_at(&self, thread: usize) -> Option<&OpenClDevice> {
        self.is_feeder(thread).then(|| &self.devices[thread % self.devices.len()])
    }

    /// Those that each work at a pace of their own: the CPU, and then every device. A device has one feeder here,
    /// since launches that overlap cannot be timed.
    pub(super) fn parts(&self) -> impl Iterator<Item = Self> {
        let devices = self.devices.iter().map(|device| Self { feeders_each: 1, ..Self::on(vec![device.clone()]) });
        [Self::of(self.threads)].into_iter().filter(|cpu| cpu.threads > 0).chain(devices)
    }
}

impl FromStr for Device {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let name = text.trim().to_ascii_lowercase();
        let named = [Self::Cpu, Self::Gpu, Self::All].into_iter().find(|device| device.to_string() == name);
        let numbered = || {
            let numbers = name.strip_prefix("opencl:")?.split(',').map(str::trim);
            let numbers = numbers.map(|number| number.strip_prefix("opencl:").unwrap_or(number).parse::<u32>().ok());
            match numbers.collect::<Option<Vec<_>>>()?[..] {
                [number] => Some(Self::OpenCl(number as usize)),
                ref several => {
                    several.iter().try_fold(0, |set, &it| Some(set | 1u64.checked_shl(it)?)).map(Self::OpenClSet)
                }
            }
        };
        named.or_else(numbered).ok_or_else(|| DeviceRefusal::Name(text.into()).into())
    }
}

impl Options {
    /// The OpenCL devices that work on a plan.
    pub(super) fn chosen_devices(&self, plan: &dyn Work) -> Result<Vec<OpenClDevice>> {
        if self.device == Device::Cpu {
            return Ok(Vec::new());
        }
        match plan.suits_devices().and_then(|()| select(self.device, split::devices()?)) {
            Err(refusal) if self.device == Device::All => {
                self.notify(&Notice::CpuAlone(refusal));
                Ok(Vec::new())
            }
            devices => Ok(devices?),
        }
    }
}

/// Every device that is named by number, or else every GPU that can count. There is at least one.
fn select(choice: Device, offer: &OpenClOffer) -> Result<Vec<OpenClDevice>, DeviceRefusal> {
    let (numbers, devices) = (choice.numbers(), offer.devices.len());
    let or_empty_driver = |refusal| offer.empty_drivers.first().cloned().map_or(refusal, DeviceRefusal::EmptyDriver);
    if let Some(&number) = numbers.iter().find(|&&number| number >= devices) {
        let refusal = DeviceRefusal::NoSuchDevice { number, devices };
        return Err(if devices == 0 { or_empty_driver(refusal) } else { refusal });
    }
    let wants_gpus = matches!(choice, Device::Gpu | Device::All);
    let is_wanted = |device: &&OpenClDevice| wants_gpus && device.is_gpu || numbers.contains(&device.number);
    let wanted = offer.devices.iter().filter(is_wanted).cloned();
    let (able, lacking): (Vec<_>, Vec<_>) = wanted.partition(|device| device.lacks.is_none());
    match lacking.into_iter().next() {
        Some(device) if able.is_empty() || !wants_gpus => Err(DeviceRefusal::Lacking(Box::new(device))),
        _ if !able.is_empty() => Ok(able),
        _ if wants_gpus => Err(or_empty_driver(DeviceRefusal::NoGpu)),
        _ => Err(DeviceRefusal::Name(choice.to_string())),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_device_reads_as_it_displays() {
        let numbered = [Device::OpenCl(0), Device::OpenCl(99), Device::OpenClSet(0b11), Device::OpenClSet(1 << 63 | 4)];
        for device in [Device::Cpu, Device::Gpu, Device::All].into_iter().chain(numbered) {
            assert_eq!(device.to_string().parse::<Device>().unwrap(), device);
        }
        for text in ["opencl:0,2", "opencl:2,0,2", "OpenCL:0, 2", "opencl:0,opencl:2"] {
            assert_eq!(text.parse::<Device>().unwrap(), Device::OpenClSet(0b101));
        }
        for text in ["", "cuda", "opencl", "opencl:", "opencl:-1", "opencl:0,", "opencl:0,gpu", "opencl:0,64", "0"] {
            assert!(text.parse::<Device>().unwrap_err().to_string().contains(&format!("{text:?}")));
        }
    }

    /// A CPU, a GPU that cannot count, and two that can.
    fn devices() -> Vec<OpenClDevice> {
        let device = |number, is_gpu, lacks| OpenClDevice { number, name: "".into(), driver: "".into(), is_gpu, lacks };
        let all = [(false, None), (true, Some("a compiler")), (true, None), (true, None)];
        Vec::from_iter((0..).zip(all).map(|(number, (is_gpu, lacks))| device(number, is_gpu, lacks)))
    }

    #[test]
    fn every_able_gpu_counts_or_all_of_the_devices_that_are_named() {
        let all = devices();
        let among = |first: usize, choice| {
            select(choice, &OpenClOffer { devices: all[..first].to_vec(), empty_drivers: Vec::new() })
        };
        let lacking = Err(DeviceRefusal::Lacking(Box::new(all[1].clone())));
        assert_eq!(among(4, Device::Gpu).unwrap(), all[2..]);
        assert_eq!(among(4, Device::OpenCl(0)).unwrap(), all[..1]);
        assert_eq!(among(4, Device::OpenClSet(0b1001)).unwrap(), [all[0].clone(), all[3].clone()]);
        assert_eq!(among(4, Device::OpenCl(1)), lacking);
        assert_eq!(among(4, Device::OpenClSet(0b110)), lacking);
        assert_eq!(among(2, Device::Gpu), lacking);
        assert_eq!(among(1, Device::Gpu), Err(DeviceRefusal::NoGpu));
        for choice in [Device::OpenCl(4), Device::OpenClSet(0b10100)] {
            assert_eq!(among(4, choice), Err(DeviceRefusal::NoSuchDevice { number: 4, devices: 4 }));
        }
        assert_eq!(among(4, Device::OpenClSet(0)), Err(DeviceRefusal::Name("opencl:".into())));
    }

    #[test]
    fn a_driver_with_no_device_is_named_when_no_other_has_what_is_wanted() {
        let among = |first: usize, choice| {
            select(choice, &OpenClOffer { devices: devices()[..first].to_vec(), empty_drivers: vec!["ROCm".into()] })
        };
        for (first, choice) in [(0, Device::Gpu), (1, Device::Gpu), (0, Device::OpenCl(0))] {
            assert_eq!(among(first, choice), Err(DeviceRefusal::EmptyDriver("ROCm".into())));
        }
        assert_eq!(among(3, Device::Gpu).unwrap(), devices()[2..3]);
    }
}

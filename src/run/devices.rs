//! From a choice of [`Device`] to the devices that count.

use std::str::FromStr;

use super::notice::Notice;
use super::options::Options;
use crate::error::{DeviceRefusal, Error, Result};
use crate::plan::Work;
use crate::split;
use crate::terms::{Device, OpenClDevice};

impl FromStr for Device {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let named = [Self::Cpu, Self::Gpu, Self::All].into_iter().find(|device| device.to_string() == text);
        let numbered = || text.strip_prefix("opencl:")?.parse().ok().map(Self::OpenCl);
        named.or_else(numbered).ok_or_else(|| DeviceRefusal::Name(text.into()).into())
    }
}

impl Options {
    /// The OpenCL devices that work on a plan.
    pub(crate) fn chosen_devices(&self, plan: &dyn Work) -> Result<Vec<OpenClDevice>> {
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

    /// Whether the CPU's threads count too. They always check.
    pub(crate) fn counts_on_cpu(&self) -> bool {
        matches!(self.device, Device::Cpu | Device::All)
    }
}

/// At least one of the devices on offer.
fn select(choice: Device, mut offered: Vec<OpenClDevice>) -> Result<Vec<OpenClDevice>, DeviceRefusal> {
    let none = match choice {
        Device::OpenCl(number) => DeviceRefusal::NoSuchDevice { number, devices: offered.len() },
        _ => DeviceRefusal::NoGpu,
    };
    offered.retain(|device| if let Device::OpenCl(number) = choice { device.number == number } else { device.is_gpu });
    let (able, lacking): (Vec<_>, Vec<_>) = offered.into_iter().partition(|device| device.lacks.is_none());
    match lacking.into_iter().next() {
        _ if !able.is_empty() => Ok(able),
        Some(device) => Err(DeviceRefusal::Lacking(Box::new(device))),
        None => Err(none),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_device_reads_as_it_displays() {
        for device in [Device::Cpu, Device::Gpu, Device::All, Device::OpenCl(0), Device::OpenCl(12)] {
            assert_eq!(device.to_string().parse::<Device>().unwrap(), device);
        }
        for text in ["", "cuda", "opencl", "opencl:", "opencl:-1", "opencl:0,1", "0"] {
            assert!(text.parse::<Device>().unwrap_err().to_string().contains(&format!("{text:?}")));
        }
    }

    #[test]
    fn every_able_gpu_counts_or_any_one_device() {
        let device = |number, is_gpu, lacks| OpenClDevice { number, name: "".into(), driver: "".into(), is_gpu, lacks };
        let all = [(false, None), (true, Some("a compiler")), (true, None), (true, None)];
        let all = Vec::from_iter((0..).zip(all).map(|(number, (is_gpu, lacks))| device(number, is_gpu, lacks)));
        let lacking = Err(DeviceRefusal::Lacking(Box::new(all[1].clone())));
        assert_eq!(select(Device::Gpu, all.clone()).unwrap(), all[2..]);
        assert_eq!(select(Device::OpenCl(0), all.clone()).unwrap(), all[..1]);
        assert_eq!(select(Device::OpenCl(1), all.clone()), lacking);
        assert_eq!(select(Device::Gpu, all[..2].to_vec()), lacking);
        assert_eq!(select(Device::Gpu, all[..1].to_vec()), Err(DeviceRefusal::NoGpu));
        assert_eq!(select(Device::OpenCl(4), all), Err(DeviceRefusal::NoSuchDevice { number: 4, devices: 4 }));
    }
}

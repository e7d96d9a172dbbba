//! The public names of what a count runs on.

use std::fmt;

/// What counts. Every choice gives the same values and the same journals.
///
/// An OpenCL device runs the colour split on free boards of the sizes 16 to 30, and the CPU checks it as it goes.
///
/// ```
/// use nqueens::Device;
///
/// assert_eq!("opencl:1".parse::<Device>()?, Device::OpenCl(1));
/// assert_eq!("opencl:0,2".parse::<Device>()?, Device::OpenClSet(0b101));
/// assert_eq!(Device::default().to_string(), "cpu");
/// # Ok::<(), nqueens::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Device {
    /// The CPU's threads.
    #[default]
    Cpu,
    /// Every GPU that OpenCL offers.
    Gpu,
    /// Every GPU and the CPU's threads, or those alone where no GPU can help.
    All,
    /// One OpenCL device of any type, by its [number](OpenClDevice::number).
    OpenCl(usize),
    /// Several OpenCL devices of any type: those whose numbers are the bits that are set.
    OpenClSet(u64),
}

impl Device {
    /// The OpenCL devices that it names by number.
    pub(crate) fn numbers(self) -> Vec<usize> {
        match self {
            Self::Cpu | Self::Gpu | Self::All => Vec::new(),
            Self::OpenCl(number) => vec![number],
            Self::OpenClSet(set) => (0..64).filter(|number| set >> number & 1 == 1).collect(),
        }
    }
}

impl fmt::Display for Device {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Cpu => write!(f, "cpu"),
            Self::Gpu => write!(f, "gpu"),
            Self::All => write!(f, "all"),
            _ => write!(f, "opencl:{}", Vec::from_iter(self.numbers().iter().map(usize::to_string)).join(",")),
        }
    }
}

/// A device that OpenCL offers on this machine. It displays as its number and its name.
///
/// ```
/// for device in nqueens::Machine::devices() {
///     println!("{device}, driven by {}", device.driver);
/// }
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct OpenClDevice {
    /// Its place in [`Machine::devices`](crate::Machine::devices), from 0.
    pub number: usize,
    /// Its model, in its driver's words.
    pub name: String,
    /// The driver's name and version.
    pub driver: String,
    /// Whether it is a GPU.
    pub is_gpu: bool,
    /// What it lacks, if it cannot count.
    pub lacks: Option<&'static str>,
}

impl fmt::Display for OpenClDevice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({})", Device::OpenCl(self.number), self.name)
    }
}

/// What OpenCL's drivers offer on this machine.
#[derive(Debug, Default)]
pub(crate) struct OpenClOffer {
    pub devices: Vec<OpenClDevice>,
    /// The names of the drivers that are installed, but have no device.
    pub empty_drivers: Vec<String>,
}

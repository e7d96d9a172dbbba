//! Why a device does not start, and the evidence of faulty hardware: failed checks, and records that conflict.

use derive_more::Display;

use crate::types::{DEVICE_SIZES as SIZES, OpenClDevice, Place};

/// Why the work cannot go to the [`Device`](crate::Device) that was asked for.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum DeviceRefusal {
    /// The text names no device.
    #[error("a device is cpu, gpu, all or opencl:I, such as opencl:0 or opencl:0,1 (up to 63 in a list), not {0:?}")]
    Name(String),

    /// The library was built without its feature `gpu`.
    #[error("this build has no OpenCL: build it with the feature gpu")]
    NotBuilt,

    /// OpenCL offers no GPU, or is not installed.
    #[error("OpenCL offers no GPU here: {INSTALL}, and check {REACH}")]
    NoGpu,

    /// The driver with this name is there, but offers no device.
    #[error("the OpenCL driver {0} finds no device: check that it is the card's own, and {REACH}")]
    EmptyDriver(String),

    /// No OpenCL device has this number.
    #[error("there is no device opencl:{number}{}", offered(*devices))]
    NoSuchDevice {
        /// The number that was asked for.
        number: usize,
        /// How many devices there are.
        devices: usize,
    },

    /// The device lacks something that the kernel needs.
    #[error("{0} cannot count, since it lacks {lack}", lack = .0.lacks.unwrap_or_default())]
    Lacking(Box<OpenClDevice>),

    /// The work is the backtracker's.
    #[error("an OpenCL device runs only the split engine, and this is work for the backtracker")]
    Engine,

    /// The problem is a [`Variant`](crate::Variant) of the ordinary one.
    #[error("an OpenCL device counts only ordinary queens")]
    Variant,

    /// Only symmetric solutions are asked for.
    #[error("an OpenCL device counts all solutions, and cannot single out the symmetric ones")]
    Symmetry,

    /// The board has constraints.
    #[error("an OpenCL device counts only free boards, with no placed queens or barred squares")]
    Constraints,

    /// The board is too small or too big.
    #[error("an OpenCL device counts boards of size {min} to {max}, not {0}", min = SIZES.start(), max = SIZES.end())]
    Size(usize),
}

const INSTALL: &str = "install the card's OpenCL driver and the loader, which on Debian and Ubuntu are \
                       ocl-icd-libopencl1 with NVIDIA's driver, rocm-opencl-icd or intel-opencl-icd";

/// Some drivers, such as NVIDIA's, do not even show themselves when they cannot reach a card.
const REACH: &str = "that this user, job or container has access to the card";

fn offered(devices: usize) -> String {
    match devices {
        0 => format!(", nor any other: {INSTALL}, and check {REACH}"),
        _ => format!(": the last is opencl:{}", devices - 1),
    }
}

/// How an OpenCL device failed. Only after [`Wrong`](Self::Wrong) is its earlier work in doubt.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum DeviceFault {
    /// Its compiler rejected the kernel, with this log.
    #[error("could not build the kernel: {0}")]
    Build(String),

    /// It had too little memory. This is the name of OpenCL's error.
    #[error("ran out of memory ({0})")]
    Memory(String),

    /// It was lost or reset, or its driver failed in another way. This is the name of OpenCL's error.
    #[error("was lost, or its driver failed ({0})")]
    Lost(String),

    /// One of its results failed a check.
    #[error("counts wrongly on the machine {}: {evidence}", host_name())]
    #[non_exhaustive]
    Wrong {
        /// What the check found.
        evidence: String,
    },
}

/// Records of one unit that disagree, so that at least one is wrong. [`Job::redo`](crate::Job::redo) settles it.
#[derive(Clone, Debug, PartialEq, Eq, Display)]
#[display(
    "the records of unit {unit} conflict: {}",
    Vec::from_iter(claims.iter().map(Claim::to_string)).join(", but ")
)]
#[non_exhaustive]
pub struct Dispute {
    /// The unit's number.
    pub unit: usize,
    /// The first record of each opinion.
    pub claims: Vec<Claim>,
}

/// What one record says of a unit.
#[derive(Clone, Debug, PartialEq, Eq, Display)]
#[display("{place} has {value} (witness {witness})")]
#[non_exhaustive]
pub struct Claim {
    /// The unit's value.
    pub value: u128,
    /// The value of the one piece of it that an audit can check cheaply.
    pub witness: u128,
    /// Where the record is.
    pub place: Place,
}

/// A failed check, as a journal records it. All that the machine or the device had counted by then is missing again.
#[derive(Clone, Debug, PartialEq, Eq, Display, serde::Serialize)]
#[display(
    "{}the machine {host} failed a check ({evidence})",
    device.as_ref().map_or(String::new(), |device| format!("{device} of "))
)]
#[non_exhaustive]
pub struct Failure {
    /// The name of the machine, or its opaque id.
    pub host: String,
    /// The OpenCL device, unless the machine itself failed.
    pub device: Option<String>,
    /// What the check found.
    pub evidence: String,
}

/// The name of this machine.
pub(crate) fn host_name() -> String {
    sysinfo::System::host_name().unwrap_or_else(|_| "unnamed".into())
}

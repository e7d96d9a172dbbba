//! Evaluates units on OpenCL devices, by the cell search. `docs/gpu.md` is its manual.
//!
//! May import: `split::cpu`, `split::plan`, `split::model`, `plan`, `timing`, `cancel`, `simd`, `problem`, `hash`,
//! `error`, `types`.

#[cfg(feature = "gpu")]
mod opencl;

pub(crate) use opencl::{devices, worker};

use crate::error::DeviceRefusal;
use crate::problem::Problem;
use crate::types::{DEVICE_SIZES, Variant};

/// Whether a device can count this problem, and otherwise why not.
pub(crate) fn suits_devices(problem: &Problem) -> Result<(), DeviceRefusal> {
    if problem.variant() != Variant::Queens {
        Err(DeviceRefusal::Variant)
    } else if !problem.is_unconstrained() {
        Err(DeviceRefusal::Constraints)
    } else if problem.turn().is_some() {
        Err(DeviceRefusal::Symmetry)
    } else if !DEVICE_SIZES.contains(&problem.size()) {
        Err(DeviceRefusal::Size(problem.size()))
    } else {
        Ok(())
    }
}

/// What stands in for OpenCL in a build without it.
#[cfg(not(feature = "gpu"))]
mod opencl {
    use crate::error::DeviceRefusal;
    use crate::plan::Worker;
    use crate::simd::Isa;
    use crate::split::plan::RowSetPlan;
    use crate::types::{OpenClDevice, OpenClOffer};

    pub(crate) fn devices() -> Result<&'static OpenClOffer, DeviceRefusal> {
        Err(DeviceRefusal::NotBuilt)
    }

    pub(crate) fn worker<'a>(_: &'a dyn RowSetPlan, _: &OpenClDevice, _: Isa) -> Box<dyn Worker + 'a> {
        unreachable!("this build lists no device")
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::problem::Turn;

    #[test]
    fn no_variant_and_no_symmetric_count_suits_a_device() {
        for &variant in Variant::ALL {
            let expected = if variant == Variant::Queens { Ok(()) } else { Err(DeviceRefusal::Variant) };
            assert_eq!(suits_devices(&Problem::free(17).unwrap().with_variant(variant)), expected);
        }
        assert_eq!(suits_devices(&Problem::symmetric(17, Turn::Half).unwrap()), Err(DeviceRefusal::Symmetry));
    }
}

//! The problems that the kernel is written for.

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

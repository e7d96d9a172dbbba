//! What stands in for OpenCL in a build without the feature `gpu`.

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

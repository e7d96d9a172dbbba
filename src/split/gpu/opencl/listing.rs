//! The devices that OpenCL offers.

use std::sync::LazyLock;

use opencl3::device::{CL_DEVICE_TYPE_ALL, CL_DEVICE_TYPE_GPU, Device};
use opencl3::platform::get_platforms;

use super::shape::LOCAL_BYTES;
use crate::error::DeviceRefusal;
use crate::types::{OpenClDevice, OpenClOffer};

/// Drivers are asked once, so that a number means one device for as long as the process lives.
static FOUND: LazyLock<(Vec<Device>, OpenClOffer)> = LazyLock::new(find);

pub(crate) fn devices() -> Result<&'static OpenClOffer, DeviceRefusal> {
    Ok(&FOUND.1)
}

/// OpenCL's handle for one of [`devices`].
pub(super) fn handle(device: &OpenClDevice) -> Device {
    FOUND.0[device.number]
}

/// With no loader there is no platform, and a broken driver does not hide the devices of the others.
fn find() -> (Vec<Device>, OpenClOffer) {
    let (mut handles, mut offer) = (Vec::new(), OpenClOffer::default());
    for platform in get_platforms().unwrap_or_default() {
        let (driver, ids) = (words(platform.name()), platform.get_devices(CL_DEVICE_TYPE_ALL).unwrap_or_default());
        offer.empty_drivers.extend(ids.is_empty().then(|| driver.clone()));
        for handle in ids.into_iter().map(Device::new) {
            offer.devices.push(describe(handles.len(), &driver, handle));
            handles.push(handle);
        }
    }
    (handles, offer)
}

fn words(text: opencl3::Result<String>) -> String {
    text.unwrap_or_default().replace(char::is_control, " ").trim().into()
}

fn describe(number: usize, driver: &str, handle: Device) -> OpenClDevice {
    OpenClDevice {
        number,
        name: words(handle.name()),
        driver: format!("{driver} {}", words(handle.driver_version())),
        is_gpu: handle.dev_type().is_ok_and(|kind| kind & CL_DEVICE_TYPE_GPU != 0),
        lacks: lack(handle).unwrap_or(Some("a working driver")),
    }
}

fn lack(handle: Device) -> opencl3::Result<Option<&'static str>> {
    let language = handle.opencl_c_version()?;
    let needs = [
        (handle.available()?, "a working driver"),
        (handle.compiler_available()?, "a compiler"),
        (!language.starts_with("OpenCL C 1.0") && !language.starts_with("OpenCL C 1.1"), "OpenCL C 1.2"),
        (handle.profile()? == "FULL_PROFILE", "OpenCL's full profile"),
        (handle.endian_little()? && cfg!(target_endian = "little"), "a little-endian memory and host"),
        (handle.local_mem_size()? >= LOCAL_BYTES, "32 KiB of local memory"),
    ];
    Ok(needs.into_iter().find_map(|(has, need)| (!has).then_some(need)))
}

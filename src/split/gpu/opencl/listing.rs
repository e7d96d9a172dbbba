//! The devices that OpenCL offers.

use std::sync::LazyLock;

use opencl3::device::{CL_DEVICE_TYPE_ALL, CL_DEVICE_TYPE_GPU, Device};
use opencl3::platform::{Platform, get_platforms};

use super::shape::LOCAL_BYTES;
use crate::error::DeviceRefusal;
use crate::terms::OpenClDevice;

/// Drivers are asked once, so that a number means one device for as long as the process lives.
static FOUND: LazyLock<Vec<(Device, OpenClDevice)>> = LazyLock::new(find);

pub(crate) fn devices() -> Result<Vec<OpenClDevice>, DeviceRefusal> {
    Ok(FOUND.iter().map(|(_, device)| device.clone()).collect())
}

/// OpenCL's handle for one of [`devices`].
pub(super) fn handle(device: &OpenClDevice) -> Device {
    FOUND[device.number].0
}

/// With no loader there is no platform, and a broken driver does not hide the devices of the others.
fn find() -> Vec<(Device, OpenClDevice)> {
    let handles = get_platforms().unwrap_or_default().into_iter().flat_map(|platform| {
        let ids = platform.get_devices(CL_DEVICE_TYPE_ALL).unwrap_or_default();
        ids.into_iter().map(move |id| (platform, Device::new(id)))
    });
    handles.enumerate().map(|(number, (platform, handle))| (handle, describe(number, platform, handle))).collect()
}

fn describe(number: usize, platform: Platform, handle: Device) -> OpenClDevice {
    let words = |text: opencl3::Result<String>| text.unwrap_or_default().replace(char::is_control, " ").trim().into();
    let (maker, version): (String, String) = (words(platform.name()), words(handle.driver_version()));
    OpenClDevice {
        number,
        name: words(handle.name()),
        driver: format!("{maker} {version}"),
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

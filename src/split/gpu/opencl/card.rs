//! The devices that OpenCL offers, those that are open, and the kernels that have been built for them.

use std::collections::HashMap;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};
use std::time::Duration;
use std::{ptr, thread};

use opencl3::context::Context;
use opencl3::context::context::CL_CONTEXT_PLATFORM;
use opencl3::device::{CL_DEVICE_TYPE_ALL, CL_DEVICE_TYPE_GPU, Device};
use opencl3::error_codes::{
    CL_BUILD_PROGRAM_FAILURE, CL_INVALID_BUFFER_SIZE, CL_MEM_OBJECT_ALLOCATION_FAILURE, CL_OUT_OF_HOST_MEMORY, ClError,
};
use opencl3::kernel::Kernel;
use opencl3::platform::get_platforms;
use opencl3::program::Program;

use super::job::{KERNEL_NAME, KernelShape, LOCAL_BYTES, SCRATCH_BYTES, SOURCE};
use crate::cancel::Cancel;
use crate::error::{DeviceFault, DeviceRefusal, Error, Result};
use crate::types::{OpenClDevice, OpenClOffer};

/// Drivers are asked once, so that a number means one device for as long as the process lives.
static FOUND: LazyLock<(Vec<Device>, OpenClOffer)> = LazyLock::new(find);

pub(crate) fn devices() -> Result<&'static OpenClOffer, DeviceRefusal> {
    Ok(&FOUND.1)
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

/// The threads that a launch has for each compute unit, which is about what one holds at once.
const THREADS_PER_UNIT: usize = 1024;

/// Enough work-groups to fill the biggest card. Intel's report many small compute units.
const MAX_GROUPS: usize = 2048;

/// A launcher's scratch buffer takes at most the device's memory over this.
const SCRATCH_DIVISOR: u64 = 32;

/// How often a wait for the compiler looks for a stop.
const POLL: Duration = Duration::from_millis(50);

/// A card stays open for as long as the process lives, since opening it and building its kernels take seconds.
static OPEN: Mutex<Vec<&Card>> = Mutex::new(Vec::new());

pub(super) struct Card {
    device: OpenClDevice,
    handle: Device,
    pub context: Context,
    compute_units: usize,
    /// The most work-groups that a launcher has memory for.
    pub max_groups: usize,
    tested: Mutex<HashMap<KernelShape, BuiltKernel>>,
    turn: Mutex<()>,
}

/// The kernel for one shape, and how to launch it.
#[derive(Clone, Copy)]
pub(super) struct BuiltKernel {
    pub program: &'static Program,
    pub threads: usize,
    pub groups: usize,
}

impl Card {
    pub fn open(device: &OpenClDevice) -> Result<&'static Self> {
        let mut open = lock(&OPEN);
        if let Some(card) = open.iter().find(|card| card.device == *device) {
            return Ok(card);
        }
        let card = Box::leak(Box::new(Self::new(device).map_err(|error| failure(device, cause(error)))?));
        open.push(card);
        Ok(card)
    }

    fn new(device: &OpenClDevice) -> opencl3::Result<Self> {
        let handle = FOUND.0[device.number];
        let bytes = handle.max_mem_alloc_size()?.min(handle.global_mem_size()? / SCRATCH_DIVISOR);
        let compute_units = handle.max_compute_units()? as usize;
        let max_groups = ((bytes / SCRATCH_BYTES as u64) as usize).min(16 * compute_units).clamp(1, MAX_GROUPS);
        let properties = [CL_CONTEXT_PLATFORM, handle.platform()? as isize, 0];
        let context = Context::from_devices(&[handle.id()], &properties, None, ptr::null_mut())?;
        let (tested, turn) = Default::default();
        Ok(Self { device: device.clone(), handle, context, compute_units, max_groups, tested, turn })
    }

    /// The kernel for a shape. It is built once, and no launcher gets it before it has passed `test`.
    pub fn kernel(
        &'static self,
        shape: KernelShape,
        cancel: &Cancel,
        test: impl FnOnce(BuiltKernel) -> Result<()>,
    ) -> Result<BuiltKernel> {
        let mut tested = lock(&self.tested);
        if let Some(&built) = tested.get(&shape) {
            return Ok(built);
        }
        cancel.check()?;
        let built = self.build_in_background(shape, cancel)?;
        test(built)?;
        tested.insert(shape, built);
        Ok(built)
    }

    /// A compiler takes seconds, and cannot be interrupted.
    fn build_in_background(&'static self, shape: KernelShape, cancel: &Cancel) -> Result<BuiltKernel> {
        let (sender, receiver) = mpsc::channel();
        // Compilers recurse deeply, and expect a main thread's stack.
        let spawned = thread::Builder::new().stack_size(16 << 20).spawn(move || sender.send(self.build(shape)).is_ok());
        spawned.map_err(|cause| Error::Spawn { threads: 1, cause })?;
        loop {
            match receiver.recv_timeout(POLL) {
                Ok(built) => return built,
                Err(RecvTimeoutError::Timeout) => cancel.check()?,
                Err(RecvTimeoutError::Disconnected) => return Err(self.fault(DeviceFault::Build("it crashed".into()))),
            }
        }
    }

    /// Builds for the biggest work-groups that the device can run, up to the shape's best.
    fn build(&self, shape: KernelShape) -> Result<BuiltKernel> {
        let (id, failed) = (self.handle.id(), |error| self.failed(error));
        let widths = self.handle.max_work_item_sizes().map_err(failed)?;
        let most = self.handle.max_work_group_size().map_err(failed)?.min(widths[0]);
        let mut threads = shape.threads().min(most);
        loop {
            let program = Box::leak(Box::new(Program::create_from_source(&self.context, SOURCE).map_err(failed)?));
            program.build(&[id], &shape.options(threads)).map_err(|error| match error.0 {
                CL_BUILD_PROGRAM_FAILURE => {
                    let log = program.get_build_log(id).unwrap_or_default();
                    self.fault(DeviceFault::Build(format!("{error}\n{}", log.trim())))
                }
                _ => failed(error),
            })?;
            let kernel = Kernel::create(program, KERNEL_NAME).map_err(failed)?;
            let fitting = kernel.get_work_group_size(id).map_err(failed)?.max(1);
            if fitting >= threads {
                let groups = (self.compute_units * THREADS_PER_UNIT / threads).clamp(1, self.max_groups);
                return Ok(BuiltKernel { program, threads, groups });
            }
            threads = fitting;
        }
    }

    /// Makes calls to the driver while no other launcher does. None of them waits for the device, so this costs
    /// nothing, and some drivers, such as Oclgrind, are not safe for threads.
    pub fn call<T>(&self, calls: impl FnOnce() -> opencl3::Result<T>) -> Result<T> {
        let _turn = lock(&self.turn);
        calls().map_err(|error| self.failed(error))
    }

    /// The error for a call that failed. The context may be beyond use, so the next run opens the device afresh.
    fn failed(&self, error: ClError) -> Error {
        lock(&OPEN).retain(|&card| !ptr::eq(card, self));
        self.fault(cause(error))
    }

    /// Whether no call has failed.
    pub fn is_sound(&self) -> bool {
        lock(&OPEN).iter().any(|&card| ptr::eq(card, self))
    }

    pub fn fault(&self, fault: DeviceFault) -> Error {
        failure(&self.device, fault)
    }
}

fn failure(device: &OpenClDevice, fault: DeviceFault) -> Error {
    Error::Device { device: Box::new(device.clone()), fault }
}

fn cause(error: ClError) -> DeviceFault {
    let name = format!("{error}, {}", error.0);
    match error.0 {
        CL_MEM_OBJECT_ALLOCATION_FAILURE | CL_OUT_OF_HOST_MEMORY | CL_INVALID_BUFFER_SIZE => DeviceFault::Memory(name),
        _ => DeviceFault::Lost(name),
    }
}

/// Nothing here is left half changed by a panic.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

//! Joins any plan of row sets to its evaluators.

use super::plan::{RowSetPlan, picked};
use super::{cpu, gpu, reference};
use crate::cancel::Cancel;
use crate::error::{DeviceRefusal, Result};
use crate::plan::{Memory, Work, Worker};
use crate::simd::Isa;
use crate::terms::OpenClDevice;

impl<P: RowSetPlan> Work for P {
    fn piece(&self, unit: usize, pick: u64) -> String {
        format!("row set {:x}", picked(&self.row_sets(unit), pick).mask())
    }

    fn reference(&self, unit: usize, pick: u64, cancel: &Cancel) -> Result<u128> {
        reference::value(self.problem(), picked(&self.row_sets(unit), pick).mask(), cancel)
    }

    fn tasks(&self, unit: usize, wanted: usize) -> usize {
        cpu::tasks(self.problem(), self.outline(unit), wanted)
    }

    fn memory(&self) -> Memory {
        cpu::memory(self.problem())
    }

    fn worker(&self, isa: Isa, memory: u64) -> Box<dyn Worker + '_> {
        cpu::worker(self, cpu::Method::best, isa, memory)
    }

    fn suits_devices(&self) -> Result<(), DeviceRefusal> {
        gpu::suits_devices(self.problem())
    }

    fn device_worker(&self, device: &OpenClDevice, isa: Isa) -> Box<dyn Worker + '_> {
        gpu::worker(self, device, isa)
    }
}

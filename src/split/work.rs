//! Joins any plan of row sets to its evaluators.

use super::model::{Parity, Slice};
use super::plan::RowSetPlan;
use super::{cpu, gpu, reference};
use crate::cancel::Cancel;
use crate::error::{DeviceRefusal, Result};
use crate::plan::{Memory, Work, Worker};
use crate::simd::Isa;
use crate::types::{OpenClDevice, Variant};

fn is_semi(plan: &impl RowSetPlan) -> bool {
    plan.problem().variant() == Variant::Semi
}

impl<P: RowSetPlan> Work for P {
    fn piece(&self, unit: usize, pick: u64) -> String {
        let (mask, Slice { index, of }) = (self.sets(unit, pick).witness.mask(), self.slice(unit));
        if of == 1 { format!("row set {mask:x}") } else { format!("slice {index}/{of} of row set {mask:x}") }
    }

    fn reference(&self, unit: usize, pick: u64, cancel: &Cancel) -> Result<u128> {
        let unit = self.sets(unit, pick);
        let has = unit.has_columns();
        reference::value(self.problem(), unit.witness.mask(), &|columns| has(Parity::Odd.half_of(columns)), cancel)
    }

    fn recount(&self, unit: usize, pick: u64, isa: Isa, cancel: &Cancel) -> Result<Option<u128>> {
        if is_semi(self) { Ok(None) } else { cpu::by_cells(self, unit, pick, isa, cancel) }
    }

    fn tasks(&self, unit: usize, wanted: usize) -> usize {
        let tasks = if is_semi(self) { cpu::semi::tasks } else { cpu::tasks };
        tasks(self.problem(), self.outline(unit), wanted)
    }

    fn crew_size(&self, unit: usize) -> usize {
        if is_semi(self) { 1 } else { cpu::crew_size(self.problem(), self.outline(unit)) }
    }

    fn memory(&self) -> Memory {
        if is_semi(self) { cpu::semi::memory(self.problem()) } else { cpu::memory(self) }
    }

    fn worker(&self, isa: Isa, memory: u64) -> Box<dyn Worker + '_> {
        if is_semi(self) {
            cpu::semi::worker(self, isa, memory)
        } else {
            cpu::worker(self, cpu::Method::best, isa, memory)
        }
    }

    fn suits_devices(&self) -> Result<(), DeviceRefusal> {
        gpu::suits_devices(self.problem())
    }

    fn device_worker(&self, device: &OpenClDevice, isa: Isa) -> Box<dyn Worker + '_> {
        gpu::worker(self, device, isa)
    }
}

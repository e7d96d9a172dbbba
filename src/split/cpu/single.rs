//! Single cells, for a device that needs a second opinion.

use super::cells::CellCounter;
use crate::cancel::Cancel;
use crate::error::Result;
use crate::simd::{Isa, dispatch};
use crate::split::model::Cell;

/// Gives what a cell adds to the value of its row set, on a board from N = 16 up.
pub(crate) type CellValuer = Box<dyn FnMut(Cell, &Cancel) -> Result<u128>>;

pub(crate) fn cell_valuer(isa: Isa) -> CellValuer {
    dispatch!(isa, simd => {
        let mut counter = CellCounter::new(simd);
        Box::new(move |cell: Cell, cancel: &Cancel| counter.value(cell, cancel))
    })
}

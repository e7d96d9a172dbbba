//! What the kernel is compiled for.

use crate::split::model::{Class, Parity};

pub(super) const SOURCE: &str = include_str!("cells.cl");
pub(super) const KERNEL_NAME: &str = "count_cells";

/// The least local memory that OpenCL 1.2 allows a device. The table of every class fits in it.
pub(super) const LOCAL_BYTES: u64 = 32 << 10;

/// The most threads in a work-group. AMD's cards take no more.
const MAX_THREADS: usize = 256;

/// The parts in a slice. Each slice ends with threads idle, so there are many for each thread.
const ROOM: usize = 4096;

/// The bytes of global memory in which one work-group keeps a slice of parts.
pub(super) const SCRATCH_BYTES: usize = 8 * (ROOM + 6 * MAX_THREADS);

/// One class of one board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Shape {
    n: usize,
    even_is_heavy: bool,
    /// The heavy colour's rows on odd and on even columns.
    heavy: [usize; 2],
}

impl Shape {
    pub fn of(class: Class) -> Self {
        let (n, even_is_heavy) = (class.n(), class.heavy() == Parity::Even);
        let rows = |columns: Parity| match even_is_heavy {
            true => class.half_size(columns),
            false => columns.width(n) - class.half_size(columns),
        };
        Self { n, even_is_heavy, heavy: [Parity::Odd, Parity::Even].map(rows) }
    }

    /// The best size for a work-group. Small cells have work for few threads, and big tables leave room for few groups.
    pub fn threads(self) -> usize {
        match self.n {
            ..=24 => 64,
            25..=28 => 128,
            29.. => MAX_THREADS,
        }
    }

    /// The compiler's options, for work-groups of this size.
    pub fn options(self, threads: usize) -> String {
        let ([heavy_x, heavy_y], [light_x, light_y]) = (self.heavy, self.light());
        let defines = [
            ("N", self.n),
            ("EVEN_IS_HEAVY", self.even_is_heavy.into()),
            ("HEAVY_X", heavy_x),
            ("HEAVY_Y", heavy_y),
            ("LIGHT_X", light_x),
            ("LIGHT_Y", light_y),
            ("THREADS", threads),
            ("ROOM", ROOM),
        ];
        defines.iter().fold("-cl-std=CL1.2".into(), |options, (name, value)| format!("{options} -D {name}={value}"))
    }

    fn light(self) -> [usize; 2] {
        [Parity::Odd.width(self.n) - self.heavy[0], Parity::Even.width(self.n) - self.heavy[1]]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::problem::Problem;
    use crate::types::DEVICE_SIZES;

    #[test]
    fn every_class_that_has_cells_is_one_that_the_kernel_is_written_for() {
        for problem in DEVICE_SIZES.map(|n| Problem::free(n).unwrap()) {
            let classes = (0..=problem.size() / 2).map(|size| Class::new(&problem, size));
            for shape in classes.filter(|class| class.is_possible()).map(Shape::of) {
                assert!(shape.heavy.iter().chain(&shape.light()).all(|rows| (2..=12).contains(rows)), "{shape:?}");
                let least_mask = (1 << shape.heavy[1]) - 1;
                let words = (least_mask << shape.light()[1]) / 4 - least_mask / 4 + 1;
                assert!(4 * words + 64 <= LOCAL_BYTES, "{shape:?}");
            }
        }
    }
}

//! What the kernel is compiled for, a cell as it reads it, and the answer that it writes.

use std::collections::BTreeMap;

use crate::split::model::{Cell, Class, Parity, RowSet, half_rank};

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
pub(super) struct KernelShape {
    n: usize,
    even_is_heavy: bool,
    /// The heavy colour's rows on odd and on even columns.
    heavy: [usize; 2],
}

impl KernelShape {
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

/// The values of [`Job::state`], as in the kernel.
const WAITING: u32 = 0;
const COUNTED: u32 = 1;
const OVERFLOWED: u32 = 2;

/// The kernel's `Job`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub(super) struct Job {
    /// The heavy colour's rows in the order of search, and then the light colour's.
    rows: [u8; 32],
    /// The heavy colour's odd columns.
    heavy_columns: u32,
    /// The row set's rank, with its first number in the top half.
    rank: u32,
    /// 1 if no column set of the cell can have the weight 1. The table then holds half of each weighted entry, and so
    /// overflows no sooner than the plain one.
    halved: u32,
    state: u32,
    /// The weighted dot product of the two colours' tables.
    value: u64,
}

/// What a device says of a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Answer {
    /// Its value, before [`Cell::factor`].
    Value(u64),
    /// An entry of its table passed 16 bits.
    Overflow,
    /// Something that a sound device never says.
    Nonsense(&'static str),
}

impl Job {
    /// Whether some column set of the cell may rank the same as its row set.
    pub fn may_tie(cell: Cell) -> bool {
        let (n, (first, second)) = (cell.class.n(), cell.class.rank(cell.set));
        let rank = half_rank(n, Parity::Odd, cell.odd_columns(Parity::Even));
        rank == first || (n.is_multiple_of(2) && rank == second)
    }

    /// The answer in a job that has come back, given the job as it was sent.
    pub fn answer_to(self, sent: Self) -> Answer {
        match self.state {
            _ if (Self { state: WAITING, value: 0, ..self }) != sent => Answer::Nonsense("its description changed"),
            COUNTED => Answer::Value(self.value),
            OVERFLOWED => Answer::Overflow,
            WAITING => Answer::Nonsense("it got no answer"),
            _ => Answer::Nonsense("its table does not add up"),
        }
    }
}

/// Makes jobs, and remembers the order of each row set's rows.
#[derive(Default)]
pub(super) struct JobMaker(BTreeMap<RowSet, [u8; 32]>);

impl JobMaker {
    pub fn job(&mut self, cell: Cell) -> Job {
        let (heavy, (first, second)) = (cell.class.heavy(), cell.class.rank(cell.set));
        let rows = *self.0.entry(cell.set).or_insert_with(|| {
            let mut rows = cell.rows(heavy).chain(cell.rows(heavy.other()));
            std::array::from_fn(|_| rows.next().map_or(0, |row| row.number as u8))
        });
        let (heavy_columns, halved) = (cell.odd_columns(heavy), u32::from(!Job::may_tie(cell)));
        Job { rows, heavy_columns, rank: first << 16 | second, halved, state: WAITING, value: 0 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::problem::Problem;
    use crate::split::model::{CellLabels, subsets};
    use crate::types::DEVICE_SIZES;

    #[test]
    fn every_class_that_has_cells_is_one_that_the_kernel_is_written_for() {
        for problem in DEVICE_SIZES.map(|n| Problem::free(n).unwrap()) {
            let classes = (0..=problem.size() / 2).map(|size| Class::new(&problem, size));
            for shape in classes.filter(|class| class.is_possible()).map(KernelShape::of) {
                assert!(shape.heavy.iter().chain(&shape.light()).all(|rows| (2..=12).contains(rows)), "{shape:?}");
                let least_mask = (1 << shape.heavy[1]) - 1;
                let words = (least_mask << shape.light()[1]) / 4 - least_mask / 4 + 1;
                assert!(4 * words + 64 <= LOCAL_BYTES, "{shape:?}");
            }
        }
    }

    #[test]
    fn only_a_cell_that_may_tie_has_a_weight_of_one() {
        for n in [10, 11] {
            let problem = Problem::free(n).unwrap();
            let class = Class::new(&problem, 3);
            let sets = Vec::from_iter((0..1 << n).map(RowSet::from_mask).filter(|&set| class.holds(set)));
            let labels = CellLabels::new(class);
            let cells = labels.cells(&sets);
            let ties = |cell: &Cell| subsets(n.div_ceil(2), 3 + n % 2).map(cell.weights()).any(|weight| weight == 1);
            let tying = Vec::from_iter((0..cells.len()).filter_map(|number| cells.get(number)).filter(ties));
            assert!(tying.len() > 10 && tying.into_iter().all(Job::may_tie));
        }
    }

    #[test]
    fn only_an_intact_and_finished_job_has_a_value() {
        let sent = Job { rank: 7, ..Job::default() };
        assert_eq!(Job { state: COUNTED, value: 5, ..sent }.answer_to(sent), Answer::Value(5));
        assert_eq!(Job { state: OVERFLOWED, value: 5, ..sent }.answer_to(sent), Answer::Overflow);
        for job in [sent, Job { state: 3, ..sent }, Job { state: COUNTED, rank: 6, ..sent }] {
            assert!(matches!(job.answer_to(sent), Answer::Nonsense(_)), "{job:?}");
        }
    }
}

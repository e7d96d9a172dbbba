//! The CPU's checks on a device: a test of each kernel before it counts, and random cells all through a run.

use std::hash::{BuildHasher, RandomState};
use std::time::{Duration, Instant};

use super::card::{BuiltKernel, Card};
use super::job::{Answer, Job, JobMaker};
use super::launcher::Launcher;
use crate::cancel::Cancel;
use crate::error::{DeviceFault, Result};
use crate::hash;
use crate::simd::Isa;
use crate::split::cpu::{CellValuer, cell_valuer};
use crate::split::model::{Cell, CellLabels, Parity, RowSet, subsets};

/// A kernel's test wants this many cells with a value above zero, both of those that may tie in rank and of the rest.
const TELLING_CELLS: usize = 4;

/// It takes its cells from this many row sets, since some classes have next to no solutions.
const MAX_TEST_SETS: usize = 2000;

/// It stops looking after this long.
const TEST_TIME: Duration = Duration::from_millis(500);

/// A worker spends this share of its launches' time on random cells, or more on the one that every launch gets.
const CHECKED_SHARE: f64 = 0.015;

pub(super) struct Checker {
    cpu: CellValuer,
    /// It differs from run to run, so that a second run checks other cells.
    seed: u64,
    /// The seconds that have been earned for checks, less those spent.
    credit: f64,
}

impl Checker {
    pub fn new(isa: Isa) -> Self {
        Self { cpu: cell_valuer(isa), seed: RandomState::new().hash_one(0), credit: 0.0 }
    }

    /// The known-answer test of a new kernel for the class of this cell.
    pub fn test(&mut self, launcher: &mut Launcher, built: BuiltKernel, first: Cell, cancel: &Cancel) -> Result<()> {
        let (known, mut maker) = (self.known_answers(first, cancel)?, JobMaker::default());
        let jobs = Vec::from_iter(known.iter().map(|&(cell, _)| maker.job(cell)));
        let mut done = 0;
        while done < jobs.len() {
            for answer in launcher.launch(built, &jobs[done..], cancel)? {
                let (cell, known) = known[done];
                confirm(launcher.card, "in its known-answer test, ", cell, answer, Some(known))?;
                done += 1;
            }
        }
        Ok(())
    }

    /// A cell and a few others from all over its class, with their values.
    fn known_answers<'a>(&mut self, first: Cell<'a>, cancel: &Cancel) -> Result<Vec<(Cell<'a>, u128)>> {
        let class = first.class;
        let halves = |parity: Parity| Vec::from_iter(subsets(parity.width(class.n()), class.half_size(parity)));
        let (odd, even, labels) = (halves(Parity::Odd), halves(Parity::Even), CellLabels::new(class));
        let mut known = vec![(first, (self.cpu)(first, cancel)?)];
        let (mut telling, mut seed, began) = ([0; 2], 0, Instant::now());
        let mut below = |end: usize| hash::next(&mut seed) as usize % end;
        for _ in 0..MAX_TEST_SETS {
            cancel.check()?;
            let cells = labels.cells(&[RowSet { odd: odd[below(odd.len())], even: even[below(even.len())] }]);
            let cells = Vec::from_iter((0..cells.len()).filter_map(|number| cells.get(number)));
            let kinds: (Vec<_>, Vec<_>) = cells.into_iter().partition(|&cell| Job::may_tie(cell));
            for (cells, telling) in [kinds.0, kinds.1].iter().zip(&mut telling) {
                if *telling < TELLING_CELLS && !cells.is_empty() {
                    let cell = cells[below(cells.len())];
                    let value = (self.cpu)(cell, cancel)?;
                    *telling += usize::from(value > 0);
                    known.push((cell, value));
                }
            }
            if telling == [TELLING_CELLS; 2] || began.elapsed() > TEST_TIME {
                break;
            }
        }
        Ok(known)
    }

    /// The values of the cells that a launch answered in this time. The CPU recomputes some at random, and all that
    /// overflowed.
    pub fn values(
        &mut self,
        card: &Card,
        (cells, answers): (&[Cell], &[Answer]),
        time: Duration,
        cancel: &Cancel,
    ) -> Result<Vec<u128>> {
        self.credit = self.credit.min(0.0) + CHECKED_SHARE * time.as_secs_f64();
        for _ in answers {
            let (drawn, began) = (hash::next(&mut self.seed) as usize % answers.len(), Instant::now());
            confirm(card, "", cells[drawn], answers[drawn], Some((self.cpu)(cells[drawn], cancel)?))?;
            self.credit -= began.elapsed().as_secs_f64();
            if self.credit <= 0.0 {
                break;
            }
        }
        let value = |(&cell, &answer)| match confirm(card, "", cell, answer, None)? {
            Some(value) => Ok(value),
            None => (self.cpu)(cell, cancel),
        };
        cells.iter().zip(answers).map(value).collect()
    }
}

/// The value that a device gives a cell, unless it overflowed. Nonsense is an error, as is any but the `known` value.
fn confirm(card: &Card, occasion: &str, cell: Cell, answer: Answer, known: Option<u128>) -> Result<Option<u128>> {
    let finding = match answer {
        Answer::Overflow => return Ok(None),
        Answer::Nonsense(finding) => finding.into(),
        Answer::Value(value) => match (u128::from(value) * u128::from(cell.factor()), known) {
            (value, Some(known)) if value != known => format!("it has {value} where the CPU has {known}"),
            (value, _) => return Ok(Some(value)),
        },
    };
    let (set, columns) = (cell.set.mask(), cell.odd_columns(Parity::Even));
    let evidence = format!("{occasion}for the cell of row set {set:x} and label {columns:x}, {finding}");
    Err(card.fault(DeviceFault::Wrong { evidence }))
}

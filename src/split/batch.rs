//! Evaluates row sets of one size together, so that they share their lists.
//!
//! Lists on the odd rows are X: they are turned into lanes once, and meet the lists of every even half, which are Y.
//! The matrix has a row for each label of the heavy colour's X, and a column for each label of the light colour's. When
//! X would not fit in memory, the labels are taken a *slab* at a time.

use std::time::{Duration, Instant};

use bytemuck::zeroed_box;

use super::labels::{Class, Demand, Label};
use super::matrix::{Count, Matrix};
use super::parts::{Cells, Key, Part, Quarter, Source};
use super::row_set::{Parity, RowSet};
use super::sparse::{Blocks, Tile};
use super::{balanced, dense, lopsided};
use crate::Cancel;
use crate::error::Result;
use crate::plan::Outcome;
use crate::simd::Simd;

/// Limits that change how the work is done, and never its result.
#[derive(Clone, Copy, Debug)]
pub(super) struct Limits {
    /// The bytes that lists and matrices may take.
    pub memory: usize,
    /// The largest weighted count that a narrow matrix may hold.
    pub narrow: u64,
}

impl Limits {
    /// For a thread that may hold `memory` bytes in all.
    pub fn new(memory: usize) -> Self {
        Self { memory: memory.saturating_sub(Workspace::BYTES), narrow: u64::from(u16::MAX) - 1 }
    }
}

/// The buffers of one thread.
pub(super) struct Workspace {
    pub tables: Box<dense::Tables>,
    pub tile: Tile,
    pub blocks: Blocks,
    pub light_matrix: Matrix,
    pub heavy_matrix: Matrix,
    pub light_y: Cells,
    pub heavy_y: Cells,
    pub cell: Vec<Part>,
}

impl Workspace {
    /// The memory that it holds whatever the board.
    const BYTES: usize = size_of::<dense::Tables>() + Tile::BYTES;

    pub fn new() -> Self {
        Self {
            tables: zeroed_box(),
            tile: Tile::new(),
            blocks: Blocks::default(),
            light_matrix: Matrix::default(),
            heavy_matrix: Matrix::default(),
            light_y: Cells::default(),
            heavy_y: Cells::default(),
            cell: Vec::new(),
        }
    }
}

/// A row set in a batch.
#[derive(Clone, Copy)]
pub(super) struct Member {
    pub set: RowSet,
    /// The number of its odd half.
    pub odd: usize,
    pub demand: Demand,
}

/// The row sets that share an even half.
pub(super) struct Line {
    pub members: Vec<Member>,
    pub demand: Demand,
}

/// Row sets of one class, and what their evaluation needs to know.
pub(super) struct Batch<'a, S> {
    pub simd: S,
    pub class: Class<'a>,
    pub limits: Limits,
    pub witness: Option<RowSet>,
    pub cancel: &'a Cancel,
    /// The distinct odd halves, with the demand of the row sets that have each.
    pub odd_halves: Vec<(u32, Demand)>,
    pub lines: Vec<Line>,
}

/// One colour's parts on the odd rows, for some labels and every odd half.
pub(super) struct Slab<'a> {
    pub labels: &'a [Label],
    /// Where the first odd half's parts stand. All of them number the diagonals alike.
    pub quarter: Quarter,
    halves: usize,
    keys: Cells,
}

impl Slab<'_> {
    /// The keys for one label and one odd half: none if that half has no use for the label.
    pub fn cell(&self, label: usize, odd: usize) -> &[Key] {
        self.keys.get(label * self.halves + odd)
    }
}

/// The lists on the even rows of one line.
pub(super) struct Sources {
    pub light: Source,
    pub heavy: Source,
}

/// One way to join the heavy colour, with X prepared for it.
pub(super) trait Joiner {
    /// What these slabs add to the values of a line's row sets, or `None` if a weighted count would pass `limit`.
    fn join<C: Count>(&self, line: &Line, y: &Sources, limit: u64, space: &mut Workspace) -> Result<Option<Outcome>>;
}

/// What a batch came to.
#[derive(Default)]
pub(super) struct Report {
    pub outcome: Outcome,
    /// The time that grows with the number of lines.
    pub joining: Duration,
    /// Whether the counts had to be widened.
    pub widened: bool,
}

impl<'a, S: Simd> Batch<'a, S> {
    /// `sets` are of this class and, on a free board, leaders.
    pub fn new(simd: S, class: Class<'a>, sets: &[RowSet], limits: Limits, cancel: &'a Cancel) -> Self {
        let mut sets: Vec<_> = sets.iter().filter_map(|&set| Some((set, class.demand(set)?))).collect();
        sets.sort_unstable_by_key(|&(set, _)| set);
        let (mut odd_halves, mut members) = (Vec::new(), Vec::new());
        for (odd, sharing) in sets.chunk_by(|a, b| a.0.odd == b.0.odd).enumerate() {
            odd_halves.push((sharing[0].0.odd, any(sharing.iter().map(|&(_, demand)| demand))));
            members.extend(sharing.iter().map(|&(set, demand)| Member { set, odd, demand }));
        }
        members.sort_by_key(|member| member.set.even);
        let line =
            |members: &[Member]| Line { demand: any(members.iter().map(|m| m.demand)), members: members.to_vec() };
        let lines = members.chunk_by(|a, b| a.set.even == b.set.even).map(line).collect();
        Self { simd, class, limits, witness: None, cancel, odd_halves, lines }
    }

    /// Evaluates the row sets of every `step`th line.
    pub fn evaluate(&self, step: usize, space: &mut Workspace) -> Result<Report> {
        let mut report = Report::default();
        if self.lines.is_empty() {
            return Ok(report);
        }
        let (heavy, light) = (self.class.heavy(), self.class.heavy().other());
        let demand = any(self.lines.iter().map(|line| line.demand));
        let [rows, columns] = [heavy, light].map(|colour| self.class.labels(colour.plus(Parity::Odd), demand));
        let mut rows = &rows[..];
        while !rows.is_empty() && !columns.is_empty() {
            let heavy_x = self.slab(heavy, &mut rows, space)?;
            if !self.is_balanced() {
                lopsided::cover(self, &heavy_x, space)?;
            }
            let mut columns = &columns[..];
            while !columns.is_empty() {
                let light_x = self.slab(light, &mut columns, space)?;
                if self.is_balanced() {
                    self.join_lines(&balanced::Joins::new(self, &heavy_x, &light_x), step, space, &mut report)?;
                } else {
                    self.join_lines(&lopsided::Joins::new(self, &heavy_x, &light_x), step, space, &mut report)?;
                }
            }
        }
        Ok(report)
    }

    /// Whether the heavy colour matches often enough for the dense join to beat the sparse.
    fn is_balanced(&self) -> bool {
        let queens = self.class.queens(self.class.heavy());
        self.class.excess() <= 1 && queens <= 12 || self.class.excess() == 0
    }

    fn join_lines(&self, joiner: &impl Joiner, step: usize, space: &mut Workspace, report: &mut Report) -> Result<()> {
        let start = Instant::now();
        for line in self.lines.iter().skip(step / 2).step_by(step) {
            let source = |colour| self.source(colour, Parity::Even, line.members[0].set.even);
            let y = Sources { light: source(self.class.heavy().other()), heavy: source(self.class.heavy()) };
            let narrow = if report.widened { None } else { joiner.join::<u16>(line, &y, self.limits.narrow, space)? };
            report.widened = narrow.is_none();
            report.outcome += match narrow {
                Some(outcome) => outcome,
                None => joiner.join::<u32>(line, &y, u64::MAX, space)?.expect("wide counts have no limit"),
            };
        }
        report.joining += start.elapsed();
        Ok(())
    }

    pub fn source(&self, colour: Parity, rows: Parity, half: u32) -> Source {
        Source::new(self.class.board, Quarter::new(self.class.n(), colour, rows, half))
    }

    /// Makes a colour's X for as many labels as fit in memory, at least one, and takes those off `labels`.
    fn slab<'l>(&self, colour: Parity, labels: &mut &'l [Label], space: &mut Workspace) -> Result<Slab<'l>> {
        let sources: Vec<_> = self.odd_halves.iter().map(|&(half, _)| self.source(colour, Parity::Odd, half)).collect();
        let room = self.limits.memory.saturating_sub(sources.iter().map(Source::bytes).sum()) / 2;
        let (mut keys, mut taken) = (Cells::default(), 0);
        while taken < labels.len() && (taken == 0 || self.slab_bytes(colour, taken, keys.parts()) < room) {
            for (source, (_, demand)) in sources.iter().zip(&self.odd_halves) {
                self.cancel.check()?;
                let label = &labels[taken];
                let parts = if demand.admits(label) { source.cell(label.half, &mut space.cell) } else { &[] };
                keys.push(parts.iter().map(|part| part.key));
            }
            taken += 1;
        }
        let quarter = sources[0].quarter.clone();
        Ok(Slab { labels: labels.split_off(..taken).unwrap_or_default(), quarter, halves: sources.len(), keys })
    }

    /// The memory that comes with a slab of this many labels and parts.
    fn slab_bytes(&self, colour: Parity, labels: usize, parts: usize) -> usize {
        // A key, then two planes for each row of the board and a row number, and a quarter more for slack.
        let part = (size_of::<Key>() + self.class.n() / 4 + size_of::<u32>()) * 5 / 4;
        // The other colour's Y has the same labels. The dense join holds it whole, and `k` rows have at most `k!` parts.
        let is_held = self.is_balanced() || colour == self.class.heavy();
        let y_rows = if is_held { self.class.queens(colour.other()).div_ceil(2) } else { 0 };
        let y_cell = (1..=y_rows).product::<usize>() * size_of::<u64>();
        let matrix_line = if self.is_balanced() { labels / 2 } else { self.odd_halves.len() * lopsided::LEAST_STRIDE };
        parts * part + labels * (y_cell + matrix_line * size_of::<u32>())
    }

    /// What a row set adds to the outcome when its weighted solutions number `sum`.
    pub fn outcome(&self, set: RowSet, sum: u128) -> Outcome {
        let value = sum * u128::from(self.class.orbit(set));
        Outcome { value, witness: if self.witness == Some(set) { value } else { 0 } }
    }

    /// Makes a list of Y for the dense join, a cell for each label, and returns the labels' numbers by cell size.
    pub fn list(
        &self,
        source: &Source,
        labels: &[Label],
        line: &Line,
        cells: &mut Cells,
        cell: &mut Vec<Part>,
    ) -> Result<Vec<usize>> {
        cells.clear();
        for label in labels {
            self.cancel.check()?;
            let parts = if line.demand.admits(label) { source.cell(label.half, cell) } else { &[] };
            cells.push(parts.iter().map(|part| part.pairs));
        }
        let mut order: Vec<_> = (0..labels.len()).filter(|&label| !cells.get(label).is_empty()).collect();
        order.sort_by_cached_key(|&label| cells.get(label).len());
        Ok(order)
    }
}

/// The demand that admits whatever one of these does.
fn any(demands: impl Iterator<Item = Demand>) -> Demand {
    demands.fold(Demand::NONE, Demand::or)
}

//! Evaluates row sets of one size together, so that they share their lists.
//!
//! Lists on the odd rows are X: they are turned into lanes once, and meet the lists of every even half, which are Y.
//! The matrix has a row for each label of the heavy colour's X, and a column for each label of the light colour's.

use super::clock::Clock;
use super::dealer::Dealer;
use super::labels::{Class, Demand, Label};
use super::matrix::Count;
use super::parts::Quarter;
use super::row_set::{Parity, RowSet};
use super::sieve::Sieve;
use super::slab::Slab;
use super::source::{Parts, Source};
use super::tags::Tagger;
use super::usage::Usage;
use super::workspace::{Limits, Workspace};
use super::{balanced, lopsided};
use crate::Cancel;
use crate::error::Result;
use crate::plan::Outcome;
use crate::simd::Simd;

/// A heavy colour with one queen more than the light takes the dense join if it has no more queens than this.
const MOST_DENSE_QUEENS: usize = 12;

/// A whole line of a big board takes too long to time. A sample has only enough columns for this many parts of Y.
const SAMPLED_PARTS: f32 = 2e6;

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
    /// Whether the counts had to be widened.
    pub widened: bool,
}

impl<'a, S: Simd> Batch<'a, S> {
    /// `sets` are of this class.
    pub fn new(simd: S, class: Class<'a>, sets: &[RowSet], limits: Limits, cancel: &'a Cancel) -> Self {
        assert!(sets.iter().all(|set| class.holds(*set)), "a batch has row sets of one size");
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

    /// Evaluates the row sets. If the clock is sampling, only its reading means anything afterwards.
    pub fn evaluate(&self, space: &mut Workspace, clock: &mut Clock) -> Result<Report> {
        let mut report = Report::default();
        let (heavy, light) = (self.class.heavy(), self.class.heavy().other());
        let demand = any(self.lines.iter().map(|line| line.demand));
        let [mut rows, mut columns] = [heavy, light].map(|colour| self.class.labels(colour.plus(Parity::Odd), demand));
        if self.lines.is_empty() || columns.is_empty() {
            return Ok(report);
        }
        let mut lines: Vec<_> = self.lines.iter().collect();
        clock.turn(&mut lines);
        clock.turn(&mut rows);
        clock.turn(&mut columns);
        let (heavy_usage, light_usage) =
            (Usage::of(self, heavy, &mut space.cell)?, Usage::of(self, light, &mut space.cell)?);
        let [heavy_dealer, light_dealer] = [&heavy_usage, &light_usage].map(|usage| Dealer::new(usage, lines.len()));
        let sampled = (SAMPLED_PARTS / heavy_usage.cell_size.max(1.0)).ceil() as usize;
        let width = if clock.is_sampling() { sampled } else { columns.len() };

        clock.work_through(rows.len(), |clock, done| {
            let heavy_x = Slab::new(self, heavy, &rows[done..], &mut space.cell)?;
            let blocks = if self.is_balanced() { Vec::new() } else { lopsided::cover(self, &heavy_x, &heavy_usage)? };
            clock.work_through(columns.len(), |clock, done| {
                let light_x = Slab::new(self, light, &columns[done..columns.len().min(done + width)], &mut space.cell)?;
                if self.is_balanced() {
                    let joins = balanced::Joins::new(self, (&heavy_x, &heavy_dealer), (&light_x, &light_dealer))?;
                    self.join_lines(&joins, &lines, space, clock, &mut report)?;
                } else {
                    let joins = lopsided::Joins::new(self, (&heavy_x, &blocks), (&light_x, &light_dealer))?;
                    self.join_lines(&joins, &lines, space, clock, &mut report)?;
                }
                Ok(light_x.labels.len())
            })?;
            Ok(heavy_x.labels.len())
        })?;
        Ok(report)
    }

    /// Whether the heavy colour matches often enough for the dense join to beat the sparse.
    pub fn is_balanced(&self) -> bool {
        let (excess, queens) = (self.class.excess(), self.class.queens(self.class.heavy()));
        excess == 0 || excess == 1 && queens <= MOST_DENSE_QUEENS
    }

    fn join_lines(
        &self,
        joiner: &impl Joiner,
        lines: &[&Line],
        space: &mut Workspace,
        clock: &mut Clock,
        report: &mut Report,
    ) -> Result<()> {
        clock.work_through(lines.len(), |_, done| {
            let line = lines[done];
            let source = |colour| self.source(colour, Parity::Even, line.members[0].set.even);
            let y = Sources { light: source(self.class.heavy().other())?, heavy: source(self.class.heavy())? };
            let narrow = if report.widened { None } else { joiner.join::<u16>(line, &y, self.limits.narrow, space)? };
            report.widened = narrow.is_none();
            report.outcome += match narrow {
                Some(outcome) => outcome,
                None => joiner.join::<u32>(line, &y, u64::MAX, space)?.expect("wide counts have no limit"),
            };
            Ok(1)
        })?;
        space.drop_lists();
        Ok(())
    }

    pub fn source(&self, colour: Parity, rows: Parity, half: u32) -> Result<Source> {
        self.cancel.check()?;
        Ok(Source::new(self.simd, self.class.board, Quarter::new(self.class.n(), colour, rows, half)))
    }

    /// What a row set adds to the outcome when its weighted solutions number `sum`.
    pub fn outcome(&self, set: RowSet, sum: u128) -> Outcome {
        let value = sum * u128::from(self.class.orbit(set));
        Outcome { value, witness: if self.witness == Some(set) { value } else { 0 } }
    }

    /// Makes a list of Y for the dense join, with a cell for each label.
    pub fn list(
        &self,
        (line, source): (&Line, &Source),
        labels: &[Label],
        tagger: Tagger,
        sieve: &mut Sieve,
        cell: &mut Parts,
    ) -> Result<()> {
        let list = sieve.restart(self.limits.passing_bytes() / 2);
        for (number, label) in labels.iter().enumerate().filter(|(_, label)| line.demand.admits(label)) {
            self.cancel.check()?;
            list.push(self.simd, number, source.cell(self.simd, label.half, cell), source.quarter.width(), tagger);
        }
        list.finish();
        Ok(())
    }
}

/// The demand that admits whatever one of these does.
fn any(demands: impl Iterator<Item = Demand>) -> Demand {
    demands.fold(Demand::NONE, Demand::or)
}

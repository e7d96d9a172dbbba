//! Takes a batch through its slabs and families, by the join that suits its class.

use super::batch::{Batch, Family, Joiner, Sources};
use super::dense::LayerBuilder;
use super::diagonal_stats::DiagonalStats;
use super::slab::Slab;
use super::workspace::Workspace;
use super::{balanced, lopsided};
use crate::error::Result;
use crate::plan::Outcome;
use crate::simd::Simd;
use crate::split::cpu::extrapolation::Extrapolation;
use crate::split::model::{Demand, Parity};

/// A whole family of a big board takes too long to time. A sample has only enough columns for this many parts of Y.
const SAMPLED_PARTS: f32 = 2e6;

/// What a batch came to.
#[derive(Default)]
pub(crate) struct Report {
    pub outcome: Outcome,
    /// Whether the counts had to be widened.
    pub widened: bool,
}

impl<S: Simd> Batch<'_, S> {
    /// Evaluates the row sets. If the timing is sampling, only its reading means anything afterwards.
    pub fn evaluate(&self, space: &mut Workspace<S>, timing: &mut Extrapolation) -> Result<Report> {
        let mut report = Report::default();
        let (heavy, light) = (self.class.heavy(), self.class.heavy().other());
        let demand = Demand::any(self.families.iter().map(|family| family.demand));
        let [mut rows, mut columns] = [heavy, light].map(|colour| self.class.labels(colour.plus(Parity::Odd), demand));
        if self.families.is_empty() || columns.is_empty() {
            return Ok(report);
        }
        let mut families: Vec<_> = self.families.iter().collect();
        timing.turn(&mut families);
        timing.turn(&mut rows);
        timing.turn(&mut columns);
        let (heavy_stats, light_stats) =
            (DiagonalStats::of(self, heavy, &mut space.bucket)?, DiagonalStats::of(self, light, &mut space.bucket)?);
        let [heavy_builder, light_builder] =
            [&heavy_stats, &light_stats].map(|stats| LayerBuilder::new(stats, families.len()));
        let sampled = (SAMPLED_PARTS / heavy_stats.bucket_size.max(1.0)).ceil() as usize;
        let width = if timing.is_sampling() { sampled } else { columns.len() };

        timing.work_through(rows.len(), |timing, done| {
            let heavy_x = Slab::new(self, heavy, &rows[done..], &mut space.bucket)?;
            let blocks =
                if self.is_balanced() { Vec::new() } else { lopsided::sort_into_blocks(self, &heavy_x, &heavy_stats)? };
            timing.work_through(columns.len(), |timing, done| {
                let light_x =
                    Slab::new(self, light, &columns[done..columns.len().min(done + width)], &mut space.bucket)?;
                if self.is_balanced() {
                    let joins = balanced::Joins::new(self, (&heavy_x, &heavy_builder), (&light_x, &light_builder))?;
                    self.join_families(&joins, &families, space, timing, &mut report)?;
                } else {
                    let joins = lopsided::Joins::new(self, (&heavy_x, &blocks), (&light_x, &light_builder))?;
                    self.join_families(&joins, &families, space, timing, &mut report)?;
                }
                Ok(light_x.labels.len())
            })?;
            Ok(heavy_x.labels.len())
        })?;
        Ok(report)
    }

    fn join_families(
        &self,
        joiner: &impl Joiner<S>,
        families: &[&Family],
        space: &mut Workspace<S>,
        timing: &mut Extrapolation,
        report: &mut Report,
    ) -> Result<()> {
        timing.work_through(families.len(), |_, done| {
            let family = families[done];
            let source = |colour| self.source(colour, Parity::Even, family.members[0].set.even);
            let y = Sources { light: source(self.class.heavy().other())?, heavy: source(self.class.heavy())? };
            let narrow =
                if report.widened { None } else { joiner.join::<u16>(family, &y, self.limits.narrow, space)? };
            report.widened = narrow.is_none();
            report.outcome += match narrow {
                Some(outcome) => outcome,
                None => joiner.join::<u32>(family, &y, u64::MAX, space)?.expect("wide counts have no limit"),
            };
            Ok(1)
        })?;
        space.drop_lists();
        Ok(())
    }
}

//! Takes a batch through its slabs and families, by the join that suits its class.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use super::balanced::BalancedJoins;
use super::batch::{Batch, Family, Joiner, Slab, Sources, Workspace};
use super::layers::LayerBuilder;
use super::lopsided::{LopsidedJoins, sort_into_blocks};
use super::tables::DiagonalStats;
use crate::error::Result;
use crate::plan::{Crew, Outcome};
use crate::simd::Simd;
use crate::split::model::{Demand, Parity};
use crate::timing::Timing;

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
    pub fn evaluate(&self, space: &mut Workspace<S>, timing: &mut Timing, crew: &dyn Crew) -> Result<Report> {
        // 1. Find the labels that count, and what Y is like.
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

        // 2. For each slab of either colour's X, join every family.
        timing.work_through(rows.len(), |timing, done| {
            let heavy_x = Slab::new(self, heavy, &rows[done..], &mut space.bucket)?;
            let blocks = if self.is_balanced() { Vec::new() } else { sort_into_blocks(self, &heavy_x, &heavy_stats)? };
            timing.work_through(columns.len(), |timing, done| {
                let light_x =
                    Slab::new(self, light, &columns[done..columns.len().min(done + width)], &mut space.bucket)?;
                if self.is_balanced() {
                    let joins = BalancedJoins::new(self, (&heavy_x, &heavy_builder), (&light_x, &light_builder))?;
                    self.join_families(&joins, &families, space, (timing, crew), &mut report)?;
                } else {
                    let joins = LopsidedJoins::new(self, (&heavy_x, &blocks), (&light_x, &light_builder))?;
                    self.join_families(&joins, &families, space, (timing, crew), &mut report)?;
                }
                Ok(light_x.labels.len())
            })?;
            Ok(heavy_x.labels.len())
        })?;
        Ok(report)
    }

    /// Each family is a job for the crew, unless this is a sample.
    fn join_families(
        &self,
        joiner: &(impl Joiner<S> + Sync),
        families: &[&Family],
        space: &mut Workspace<S>,
        (timing, crew): (&mut Timing, &dyn Crew),
        report: &mut Report,
    ) -> Result<()> {
        let widened = AtomicBool::new(report.widened);
        let join = &|space: &mut Workspace<S>, job: usize| self.join_family(joiner, families[job], &widened, space);
        if timing.is_sampling() {
            timing.work_through(families.len(), |_, job| join(space, job).map(|_| 1))?;
        } else {
            report.outcome += crew.share_in(families.len(), space, Workspace::new, join)?;
        }
        report.widened = widened.into_inner();
        space.drop_lists();
        Ok(())
    }

    /// Once one family has needed wide counts, the later ones start with them.
    fn join_family(
        &self,
        joiner: &impl Joiner<S>,
        family: &Family,
        widened: &AtomicBool,
        space: &mut Workspace<S>,
    ) -> Result<Outcome> {
        let source = |colour| self.source(colour, Parity::Even, family.members[0].set.even);
        let y = Sources { light: source(self.class.heavy().other())?, heavy: source(self.class.heavy())? };
        if !widened.load(Relaxed)
            && let Some(outcome) = joiner.join::<u16>(family, &y, self.limits.narrow, space)?
        {
            return Ok(outcome);
        }
        widened.store(true, Relaxed);
        Ok(joiner.join::<u32>(family, &y, u64::MAX, space)?.expect("wide counts have no limit"))
    }
}

//! `bench --compare`: two saved results, job by job.

use std::path::Path;

use anyhow::bail;
use serde::Serialize;

use super::result::{Benchmark, Timing};
use crate::exit::Usage;
use crate::output::console::{self, Console};
use crate::output::quote;
use crate::output::text::Column::{Left, Right};
use crate::output::text::table;

/// A ratio shows a difference if it is further from 1 than this many times its uncertainty.
const CLEAR_MARGIN: f64 = 2.0;

/// The comparison as JSON.
#[derive(Serialize)]
struct Comparison {
    workload: String,
    workload_version: usize,
    jobs: Vec<Pair>,
    score: Ratio,
}

#[derive(Serialize)]
struct Pair {
    engine: String,
    n: usize,
    #[serde(flatten)]
    ratio: Ratio,
}

#[derive(Serialize)]
struct Ratio {
    threads: [usize; 2],
    seconds: [f64; 2],
    /// The first time over the second.
    ratio: f64,
    uncertainty: Option<f64>,
}

pub fn run(paths: [&Path; 2], console: Console) -> anyhow::Result<()> {
    let (a, b) = (Benchmark::read(paths[0])?, Benchmark::read(paths[1])?);
    if let Some(cause) = obstacle(&a, &b) {
        bail!(Usage(format!("{} and {} cannot be compared: {cause}", paths[0].display(), paths[1].display())));
    }
    if a.program() != b.program() {
        console::warn(format_args!("the programs differ, {} and {}: so may their speeds", a.program(), b.program()));
    }

    let mut lines = Vec::new();
    for ((name, saved), path) in [("A", &a), ("B", &b)].into_iter().zip(paths) {
        let facts = format!("{}: {}; {}; {}", path.display(), saved.hardware(), saved.kernel, saved.program());
        lines.push(format!("{name}: {}", quote::line(&facts)));
        for Timing { engine, n, threads, runs, .. } in &saved.timings {
            if let Some(disturbance) = runs.disturbance() {
                console::warn(format_args!("{name}, {engine} at N = {n}, threads {threads}: {disturbance}"));
            }
        }
    }
    let (jobs, score) = (pairs(&a, &b), Ratio::new([a.scored().collect(), b.scored().collect()]));
    let mut rows = vec![["engine", "N", "threads", "A (s)", "B (s)", "A / B"].map(String::from)];
    rows.extend(jobs.iter().map(|job| job.ratio.cells(&job.engine, job.n.to_string())));
    rows.push(score.cells("score", String::new()));
    lines.push(format!("\n{}", table(&[Left(9), Right(2), Right(11), Right(9), Right(9)], rows)));
    let json = Comparison { workload: a.workload, workload_version: a.workload_version, jobs, score };
    Ok(console.result(lines.join("\n"), json)?)
}

/// Why the times of two results do not measure the same thing, if they do not.
fn obstacle(a: &Benchmark, b: &Benchmark) -> Option<String> {
    let boards = |saved: &Benchmark| {
        let mut jobs = Vec::from_iter(saved.scored().map(|timing| format!("{} at N = {}", timing.engine, timing.n)));
        jobs.sort();
        jobs.join(", ")
    };
    let differ = |what: &str, of: &dyn Fn(&Benchmark) -> String| {
        (of(a) != of(b)).then(|| format!("the {what} differ: {}, against {}", of(a), of(b)))
    };
    differ("presets", &|saved| saved.workload.clone())
        .or_else(|| differ("workload versions", &|saved| saved.workload_version.to_string()))
        .or_else(|| differ("engines", &Benchmark::engines))
        .or_else(|| differ("jobs", &boards))
        .or_else(|| {
            let versions = differ("program versions", &|saved| saved.version.clone())?;
            let machines = differ("machines", &Benchmark::hardware)?;
            Some(format!("{versions}, and {machines}; only one of the two may change"))
        })
}

/// The same job on as many threads, or on the most that each result has.
fn pairs(a: &Benchmark, b: &Benchmark) -> Vec<Pair> {
    let most = [a.most_threads(), b.most_threads()];
    let all = a.timings.iter().flat_map(|x| b.timings.iter().map(move |y| (x, y)));
    all.filter(|(x, y)| {
        (&x.engine, x.n) == (&y.engine, y.n) && (x.threads == y.threads || [x.threads, y.threads] == most)
    })
    .map(|(x, y)| Pair { engine: x.engine.clone(), n: x.n, ratio: Ratio::new([vec![x], vec![y]]) })
    .collect()
}

impl Ratio {
    /// Of the sums of the medians on each side. The runs' standard deviations are taken to be independent.
    fn new(sides: [Vec<&Timing>; 2]) -> Self {
        let seconds = sides.each_ref().map(|side| side.iter().map(|timing| timing.runs.median()).sum::<f64>());
        let shares = sides.iter().zip(seconds).flat_map(|(side, seconds)| {
            side.iter().map(move |timing| Some((timing.runs.deviation()? / seconds).powi(2)))
        });
        let ratio = seconds[0] / seconds[1];
        let uncertainty = shares.sum::<Option<f64>>().map(|variance| ratio * variance.sqrt());
        Self { threads: sides.map(|side| side[0].threads), seconds, ratio, uncertainty }
    }

    fn cells(&self, job: &str, size: String) -> [String; 6] {
        let Self { threads: [left, right], seconds: [a, b], ratio, uncertainty } = *self;
        let threads = if left == right { left.to_string() } else { format!("{left} / {right}") };
        let verdict = match uncertainty {
            None => "± unknown: one run".into(),
            Some(error) if (ratio - 1.0).abs() <= CLEAR_MARGIN * error => format!("± {error:.3}  no clear difference"),
            Some(error) => format!("± {error:.3}  {} is faster", if ratio < 1.0 { "A" } else { "B" }),
        };
        [quote::line(job), size, threads, format!("{a:.3}"), format!("{b:.3}"), format!("{ratio:.3} {verdict}")]
    }
}

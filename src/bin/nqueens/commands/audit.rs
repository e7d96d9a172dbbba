//! `nqueens audit`: recomputes a sample of journals, or of ColorSplit's checkpoints.

use std::hash::{BuildHasher, RandomState};
use std::num::NonZero;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Context;
use nqueens::{Audit, Basis, Coverage, Difference, Error, FileFault, Sample};
use serde::Serialize;

use crate::args::{self, Setup};
use crate::exit::{self, Status};
use crate::output::text::{duration, labelled, percent, quantity};
use crate::output::{console, quote};

#[derive(clap::Args)]
pub struct Args {
    /// The journals of one count, or ColorSplit's checkpoint files
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,

    /// Check at most this many units or chunks [default: as many as the budget allows]
    #[arg(long, value_name = "K", allow_negative_numbers = true)]
    sample: Option<NonZero<usize>>,

    /// Draw the same sample as an earlier audit [default: a new one, which is printed]
    #[arg(long, value_name = "S", allow_negative_numbers = true)]
    seed: Option<u64>,

    /// Stop after this time
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = args::duration)]
    #[arg(allow_negative_numbers = true)]
    budget: Duration,

    /// Record the recomputed units here, which confirms them when it is merged; units not yet confirmed go first
    #[arg(long, value_name = "FILE")]
    journal: Option<PathBuf>,

    /// The board size of checkpoints whose names do not give it
    #[arg(long, value_name = "N", value_parser = args::size, allow_negative_numbers = true)]
    size: Option<usize>,

    #[command(flatten)]
    setup: Setup,
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    // A seed of 32 bits is short to type, and exact in any reader of JSON.
    let seed = args.seed.unwrap_or_else(|| RandomState::new().hash_one(()) >> 32);
    let audit = audit(&args, seed)?;
    let noun = if audit.is_of_checkpoints { "chunk" } else { "unit" };

    let checked = audit.by_engine.checked + audit.by_cells.checked + audit.by_reference.checked;
    let covered = |coverage| describe(coverage, audit.present, noun);
    let pieces = |coverage| format!("recomputed one piece each of {}", covered(coverage));
    let (status, result) = match audit.differences.len() {
        0 if checked == 0 => (Status::Incomplete, "nothing was checked".into()),
        0 => (Status::Done, "all that was checked agrees".into()),
        differences => (Status::Failed, quantity(differences, "difference")),
    };
    let mut lines = vec![("seed", seed.to_string()), ("engine", format!("recomputed {}", covered(audit.by_engine)))];
    lines.extend((audit.by_cells.checked > 0).then(|| ("cells", pieces(audit.by_cells))));
    lines.extend((!audit.is_of_checkpoints).then(|| ("reference", pieces(audit.by_reference))));
    lines.push(("result", result));
    args.setup.console.result(labelled(2, lines), Report::new(&audit, seed))?;

    audit.differences.iter().for_each(console::error);
    if let Some(journal) = args.journal.filter(|_| audit.by_engine.checked > 0) {
        let (units, journal) = (quantity(audit.by_engine.checked, "unit"), quote::path(&journal));
        args.setup.console.note(format_args!("recorded {units} in {journal}: merge it with the others"));
    }
    if audit.present == 0 {
        console::warn("the files hold no finished work");
    } else if status == Status::Incomplete {
        console::warn(format_args!("no check fits in {}: raise --budget", duration(args.budget)));
    }
    Ok(status)
}

fn audit(args: &Args, seed: u64) -> anyhow::Result<Audit> {
    let sample = Sample::new(seed, args.budget).limit(args.sample.map_or(usize::MAX, NonZero::get));
    args.setup.console.note(format_args!("auditing for up to {}", duration(args.budget)));
    let options = args.setup.options();
    let audit = match &args.journal {
        Some(journal) => {
            exit::advise(format_args!("the units that were recomputed are in {}", quote::path(journal.as_path())));
            options.audit_into(journal, &args.files, args.size, &sample)
        }
        None => options.audit_files(&args.files, args.size, &sample),
    };
    let Err(Error::File { fault, .. }) = &audit else { return Ok(audit?) };
    match fault {
        FileFault::UnknownSize => audit.context("this checkpoint needs --size"),
        FileFault::NotAJournal if args.journal.is_some() => audit.context("--journal works only with journals"),
        FileFault::NotACheckpoint(_) => audit.context("neither journals nor ColorSplit's checkpoints"),
        &FileFault::OtherSize { expected, .. } if args.size == Some(expected) => {
            audit.context(format!("--size is {expected}"))
        }
        _ => Ok(audit?),
    }
}

fn describe(Coverage { checked, share, .. }: Coverage, present: usize, noun: &str) -> String {
    let of_all = percent(checked as f64 / present.max(1) as f64);
    format!("{checked} of {} ({of_all}), holding {} of the sum", quantity(present, noun), percent(share))
}

/// The result as JSON.
#[derive(Serialize)]
struct Report {
    seed: u64,
    present: usize,
    differences: Vec<DifferenceReport>,
    engine: Coverage,
    cells: Coverage,
    reference: Coverage,
}

#[derive(Serialize)]
struct DifferenceReport {
    subject: String,
    method: &'static str,
    file: String,
    line: usize,
    recorded: String,
    computed: String,
}

impl Report {
    fn new(audit: &Audit, seed: u64) -> Self {
        let difference = |difference: &Difference| DifferenceReport {
            subject: difference.subject.clone(),
            method: match difference.basis {
                Basis::Cells => "cells",
                Basis::Reference => "reference",
                Basis::Record(_) => "record",
                Basis::Published => "published",
                _ => "engine",
            },
            file: difference.place.path.to_string_lossy().into(),
            line: difference.place.line,
            recorded: difference.recorded.to_string(),
            computed: difference.computed.to_string(),
        };
        Self {
            seed,
            present: audit.present,
            differences: audit.differences.iter().map(difference).collect(),
            engine: audit.by_engine,
            cells: audit.by_cells,
            reference: audit.by_reference,
        }
    }
}

//! `nqueens verify`: recomputes published sequences, and sets each term beside the published one.
//!
//! `term` says how each sequence is computed. This folder imports the shared modules, and no other command.

mod term;

use std::io;
use std::ops::RangeInclusive;
use std::time::Instant;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use nqueens::MAX_SIZE;
use nqueens::published::Sequence;
use serde::Serialize;
use term::Term;

use crate::args::{self, Resources};
use crate::console::{self, Console};
use crate::exit::{Status, Usage};
use crate::phrase::{duration, joined, quantity};

#[derive(clap::Args)]
pub struct Args {
    /// The sequences to recompute, by their OEIS numbers [default: all]
    #[arg(value_name = "SEQUENCE", value_parser = sequence(), ignore_case = true)]
    sequences: Vec<Sequence>,

    /// The largest board, as far as values are published [default: what takes seconds]
    #[arg(long, value_name = "N", value_parser = args::any_size, allow_negative_numbers = true)]
    up_to: Option<usize>,

    #[command(flatten)]
    resources: Resources,

    #[command(flatten)]
    console: Console,
}

fn sequence() -> impl TypedValueParser<Value = Sequence> {
    let values = Sequence::ALL.iter().map(|sequence| PossibleValue::new(sequence.id()).help(sequence.title()));
    PossibleValuesParser::new(values).try_map(|id| id.parse())
}

impl Args {
    /// Each sequence that is asked for, with its sizes.
    fn ranges(&self) -> impl Iterator<Item = (Sequence, RangeInclusive<usize>)> {
        if self.sequences.is_empty() { Sequence::ALL } else { &self.sequences }.iter().map(|&sequence| {
            let limit = self.up_to.unwrap_or_else(|| term::default_limit(sequence));
            (sequence, *sequence.sizes().start()..=limit.min(*sequence.sizes().end()))
        })
    }
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    let has_room = |size| size <= MAX_SIZE || args.sequences.iter().any(|sequence| *sequence.sizes().end() > MAX_SIZE);
    anyhow::ensure!(
        args.up_to.is_none_or(has_room),
        Usage(format!("--up-to must be from 0 to {MAX_SIZE}, unless a sequence is named that goes further"))
    );
    let options = args.console.with_progress(args.resources.options());
    let terms = args.ranges().flat_map(|(sequence, sizes)| sizes.flat_map(move |size| term::checks(sequence, size)));
    options.check_memory(terms.flatten().filter(|term| term.sequence != Sequence::FirstSolution), Term::compute)?;
    verify(&args, |term| term.compute(&options))
}

fn verify(args: &Args, compute: impl Fn(Term) -> anyhow::Result<Vec<u128>>) -> anyhow::Result<Status> {
    let began = Instant::now();
    let (mut checked, mut wrong) = (0, 0);
    'all: for (sequence, sizes) in args.ranges().filter(|(_, sizes)| !sizes.is_empty()) {
        let table = Table::begin(sequence, &sizes, args.console)?;
        for size in sizes {
            for term in term::checks(sequence, size)? {
                checked += 1;
                wrong += usize::from(!table.check(term, &compute)?);
                if console::is_unread() {
                    break 'all;
                }
            }
        }
    }
    anyhow::ensure!(checked > 0, Usage("nothing to verify: no published term is that small".into()));
    let checked = quantity(checked, "value");
    anyhow::ensure!(wrong == 0, "WRONG RESULT: {wrong} of {checked} did not match the published ones");
    if !console::is_unread() {
        args.console.note(format_args!("{checked} checked in {}; none differs", duration(began.elapsed())));
    }
    Ok(Status::Done)
}

/// One term as JSON.
#[derive(Serialize)]
struct Row<'a> {
    sequence: &'static str,
    n: usize,
    computed: &'a str,
    published: &'a str,
    matches: bool,
    reported: bool,
    engine: &'static str,
    seconds: f64,
}

/// The output for one sequence.
struct Table {
    console: Console,
    width: usize,
}

impl Table {
    fn begin(sequence: Sequence, sizes: &RangeInclusive<usize>, console: Console) -> io::Result<Self> {
        let widths = sizes.clone().filter_map(|size| sequence.row(size)).map(|row| joined(row, ",").len());
        let width = widths.fold("published".len(), usize::max);
        if !console.json {
            console::print(format_args!("\n{sequence}: {}", sequence.title()))?;
            console::print(format_args!(" N  {:>width$}  {:>width$}  engine           time", "computed", "published"))?;
        }
        Ok(Self { console, width })
    }

    /// Computes a term, prints its row, and says whether it matches.
    fn check(&self, term: Term, compute: impl Fn(Term) -> anyhow::Result<Vec<u128>>) -> anyhow::Result<bool> {
        let (Term { sequence, size, engine }, width) = (term, self.width);
        let began = Instant::now();
        let computed = joined(compute(term)?, ",");
        let elapsed = began.elapsed();

        let published = joined(sequence.row(size).unwrap_or_default(), ",");
        let (matches, reported) = (computed == published, sequence.is_reported(size));
        let verdict = if matches { "ok" } else { "MISMATCH" };
        let remark = if reported { " (reported, not yet in the OEIS)" } else { "" };
        let time = duration(elapsed);
        self.console.result(
            format_args!(
                "{size:2}  {computed:>width$}  {published:>width$}  {engine:9}  {time:>10}  {verdict}{remark}"
            ),
            Row {
                sequence: sequence.id(),
                n: size,
                computed: &computed,
                published: &published,
                matches,
                reported,
                engine: engine.name(),
                seconds: elapsed.as_secs_f64(),
            },
        )?;
        Ok(matches)
    }
}

#[cfg(test)]
mod tests {
    use nqueens::{Engine, Options};

    use super::*;

    #[test]
    fn one_wrong_term_from_one_engine_fails_the_run() {
        let args = Args {
            sequences: vec![Sequence::Solutions],
            up_to: Some(0),
            resources: Resources::default(),
            console: Console { json: true, quiet: true },
        };
        let wrong_by = |fault: u128| {
            move |term: Term| {
                let mut row = term.compute(&Options::new())?;
                row[0] += if term.engine == Engine::Backtrack { fault } else { 0 };
                Ok(row)
            }
        };
        assert_eq!(verify(&args, wrong_by(0)).unwrap(), Status::Done);
        assert!(verify(&args, wrong_by(1)).unwrap_err().to_string().starts_with("WRONG RESULT: 1 of"));
    }
}

//! `nqueens verify`: recomputes published sequences, and sets each term beside the published one.

use std::io;
use std::ops::RangeInclusive;
use std::time::Instant;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use nqueens::published::Sequence;
use nqueens::{Engine, MAX_SIZE, Options};
use serde::Serialize;

use crate::args::{self, Resources};
use crate::exit::{Status, Usage};
use crate::output::console::{self, Console};
use crate::output::text::Column::{self, Left, Right};
use crate::output::text::{duration, joined, quantity, table};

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
            let limit = self.up_to.unwrap_or_else(|| default_limit(sequence));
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
    let terms = args.ranges().flat_map(|(sequence, sizes)| sizes.flat_map(move |size| checks(sequence, size)));
    options.check_memory(terms.flatten().filter(|term| term.sequence != Sequence::FirstSolution), Term::compute)?;
    verify(&args, |term| term.compute(&options))
}

fn verify(args: &Args, compute: impl Fn(Term) -> anyhow::Result<Vec<u128>>) -> anyhow::Result<Status> {
    let began = Instant::now();
    let (mut checked, mut wrong) = (0, 0);
    'all: for (sequence, sizes) in args.ranges().filter(|(_, sizes)| !sizes.is_empty()) {
        let table = SequenceTable::begin(sequence, &sizes, args.console)?;
        for size in sizes {
            for term in checks(sequence, size)? {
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
struct TermReport<'a> {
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
struct SequenceTable {
    console: Console,
    columns: [Column; 5],
}

impl SequenceTable {
    fn begin(sequence: Sequence, sizes: &RangeInclusive<usize>, console: Console) -> io::Result<Self> {
        let widths = sizes.clone().filter_map(|size| sequence.row(size)).map(|row| joined(row, ",").len());
        let width = widths.fold("published".len(), usize::max) as u16;
        let columns = [Right(2), Right(width), Right(width), Left(9), Right(10)];
        if !console.json {
            console::print(format_args!("\n{sequence}: {}", sequence.title()))?;
            console::print(table(&columns, [["N", "computed", "published", "engine", "time"]]))?;
        }
        Ok(Self { console, columns })
    }

    /// Computes a term, prints its row, and says whether it matches.
    fn check(&self, term: Term, compute: impl Fn(Term) -> anyhow::Result<Vec<u128>>) -> anyhow::Result<bool> {
        let Term { sequence, size, engine } = term;
        let began = Instant::now();
        let computed = joined(compute(term)?, ",");
        let elapsed = began.elapsed();

        let published = joined(sequence.row(size).unwrap_or_default(), ",");
        let (matches, reported) = (computed == published, sequence.is_reported(size));
        let verdict = if matches { "ok" } else { "MISMATCH" };
        let remark = if reported { " (reported, not yet in the OEIS)" } else { "" };
        let cells: [&str; _] = [&size.to_string(), &computed, &published, engine.name(), &duration(elapsed), verdict];
        let json = TermReport {
            sequence: sequence.id(),
            n: size,
            computed: &computed,
            published: &published,
            matches,
            reported,
            engine: engine.name(),
            seconds: elapsed.as_secs_f64(),
        };
        self.console.result(table(&self.columns, [cells]) + remark, json)?;
        Ok(matches)
    }
}

/// An engine that is not the best for a board still checks it, if it is expected to need no more core time than this.
const QUICK_SECONDS: f64 = 0.5;

/// One term of a sequence, as one engine computes it.
#[derive(Clone, Copy)]
struct Term {
    sequence: Sequence,
    size: usize,
    engine: Engine,
}

/// How far a sequence goes by default. All of them together take about ten seconds on two cores.
fn default_limit(sequence: Sequence) -> usize {
    match sequence {
        Sequence::ByFirstColumn => 17,
        Sequence::HalfTurn => 26,
        Sequence::QuarterTurn => 45,
        Sequence::ClassesOfTwo => 32,
        Sequence::Semi => 14,
        Sequence::Super | Sequence::SuperUnique | Sequence::TorusSemi => 17,
        _ => 19,
    }
}

/// The computations that check a term: one by each engine that can make it and is quick, and at least one. A
/// size that the sequence leaves out has none.
fn checks(sequence: Sequence, size: usize) -> anyhow::Result<Vec<Term>> {
    if sequence.row(size).is_none() {
        return Ok(Vec::new());
    }
    if sequence == Sequence::FirstSolution {
        return Ok(vec![Term { sequence, size, engine: Engine::Backtrack }]);
    }
    let board = sequence.board(size)?;
    let (best, mut engines) = (Engine::best_for(&board), Engine::ALL.to_vec());
    engines.retain(|&engine| engine == best || engine.expected_seconds(&board) <= QUICK_SECONDS);
    Ok(engines.into_iter().map(|engine| Term { sequence, size, engine }).collect())
}

impl Term {
    fn compute(self, options: &Options) -> anyhow::Result<Vec<u128>> {
        Ok(options.clone().engine(self.engine).term(self.sequence, self.size)?)
    }
}

#[cfg(test)]
mod tests {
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

//! `nqueens verify`: recomputes published sequences, and sets each term beside the published one.

use std::time::Instant;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use nqueens::published::Sequence;
use nqueens::{Engine, MAX_SIZE, Options};
use serde::Serialize;

use crate::args::{self, Resources};
use crate::exit::{Status, Usage};
use crate::output::console::{self, Console};
use crate::output::text::Column::{self, Left, Right};
use crate::output::text::{duration, joined, quantity, seconds, table};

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

pub fn run(Args { sequences, up_to, resources, console }: Args) -> anyhow::Result<Status> {
    let has_room = |size| size <= MAX_SIZE || sequences.iter().any(|sequence| *sequence.sizes().end() > MAX_SIZE);
    anyhow::ensure!(
        up_to.is_none_or(has_room),
        Usage(format!("--up-to must be from 0 to {MAX_SIZE}, unless a sequence is named that goes further"))
    );
    let sequences = if sequences.is_empty() { Sequence::ALL } else { &sequences };
    let tables = sequences.iter().map(|&sequence| terms(sequence, up_to)).collect::<anyhow::Result<Vec<_>>>()?;
    let options = console.with_progress(resources.options());
    let counts = tables.iter().flatten().copied().filter(|term| term.sequence != Sequence::FirstSolution);
    options.check_memory(counts, Term::compute)?;
    verify(&tables, console, |term| term.compute(&options))
}

/// Prints a table for each sequence's terms.
fn verify(
    tables: &[Vec<Term>],
    console: Console,
    compute: impl Fn(Term) -> anyhow::Result<Vec<u128>>,
) -> anyhow::Result<Status> {
    let began = Instant::now();
    let (mut checked, mut wrong) = (0, 0);
    'all: for terms in tables.iter().filter(|terms| !terms.is_empty()) {
        let width = terms.iter().map(|term| term.published().len()).fold("published".len(), usize::max) as u16;
        let columns = [Right(2), Right(width), Right(width), Left(9), Right(10)];
        if !console.json {
            console::print(format_args!("\n{}: {}", terms[0].sequence, terms[0].sequence.title()))?;
            console::print(table(&columns, [["N", "computed", "published", "engine", "time"]]))?;
        }
        for &term in terms {
            let report = TermReport::new(term, &compute)?;
            console.result(report.row(&columns), &report)?;
            checked += 1;
            wrong += usize::from(!report.matches);
            if console::is_unread() {
                break 'all;
            }
        }
    }
    anyhow::ensure!(checked > 0, Usage("nothing to verify: no published term is that small".into()));
    let checked = quantity(checked, "value");
    anyhow::ensure!(wrong == 0, "WRONG RESULT: {wrong} of {checked} did not match the published ones");
    if !console::is_unread() {
        console.note(format_args!("{checked} checked in {}; none differs", duration(began.elapsed())));
    }
    Ok(Status::Done)
}

/// A computed term beside the published one.
#[derive(Serialize)]
struct TermReport {
    sequence: &'static str,
    n: usize,
    computed: String,
    published: String,
    matches: bool,
    reported: bool,
    engine: &'static str,
    seconds: f64,
}

impl TermReport {
    fn new(term: Term, compute: impl Fn(Term) -> anyhow::Result<Vec<u128>>) -> anyhow::Result<Self> {
        let (Term { sequence, size, engine }, began) = (term, Instant::now());
        let (computed, published) = (joined(compute(term)?, ","), term.published());
        let (matches, reported) = (computed == published, sequence.is_reported(size));
        let (sequence, engine, seconds) = (sequence.id(), engine.name(), began.elapsed().as_secs_f64());
        Ok(Self { sequence, n: size, computed, published, matches, reported, engine, seconds })
    }

    fn row(&self, columns: &[Column]) -> String {
        let Self { n, computed, published, engine, .. } = self;
        let verdict = if self.matches { "ok" } else { "MISMATCH" };
        let remark = if self.reported { " (reported, not yet in the OEIS)" } else { "" };
        let cells: [&str; _] = [&n.to_string(), computed, published, engine, &seconds(self.seconds), verdict];
        table(columns, [cells]) + remark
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

/// The computations that check a sequence: for each published term, one by each engine that can make it and is quick,
/// and at least one.
fn terms(sequence: Sequence, up_to: Option<usize>) -> anyhow::Result<Vec<Term>> {
    let mut terms = Vec::new();
    for size in (0..=up_to.unwrap_or(default_limit(sequence))).filter(|&size| sequence.row(size).is_some()) {
        let board = sequence.board(size)?;
        let takes_part = |&engine: &Engine| match sequence {
            Sequence::FirstSolution => engine == Engine::Backtrack,
            _ => engine == Engine::best_for(&board) || engine.expected_seconds(&board) <= QUICK_SECONDS,
        };
        terms.extend(Engine::ALL.iter().copied().filter(takes_part).map(|engine| Term { sequence, size, engine }));
    }
    Ok(terms)
}

impl Term {
    fn compute(self, options: &Options) -> anyhow::Result<Vec<u128>> {
        Ok(options.clone().engine(self.engine).term(self.sequence, self.size)?)
    }

    fn published(self) -> String {
        joined(self.sequence.row(self.size).unwrap_or_default(), ",")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_wrong_term_from_one_engine_fails_the_run() {
        let (tables, console) = ([terms(Sequence::Solutions, Some(0)).unwrap()], Console { json: true, quiet: true });
        let wrong_by = |fault: u128| {
            move |term: Term| {
                let mut row = term.compute(&Options::new())?;
                row[0] += if term.engine == Engine::Backtrack { fault } else { 0 };
                Ok(row)
            }
        };
        assert_eq!(verify(&tables, console, wrong_by(0)).unwrap(), Status::Done);
        assert!(verify(&tables, console, wrong_by(1)).unwrap_err().to_string().starts_with("WRONG RESULT: 1 of"));
    }
}

//! `nqueens count`: the number of solutions, for one board or a range of sizes.
//!
//! `journaling` is the part that keeps a journal.
//!
//! May import: `args`, `results`, `exit`, `output`.

mod journaling;

use std::ops::RangeInclusive;
use std::time::Instant;

use anyhow::{bail, ensure};
use nqueens::published::check;
use nqueens::{Board, Count, Options};
use serde::Serialize;

use self::journaling::Journaling;
use crate::args::{self, Grouping, Method, Problem, Setup};
use crate::exit::{self, Status, Usage};
use crate::output::console::{self, Console};
use crate::output::svg;
use crate::output::text::joined;
use crate::results::answer::{Answer, summary};

#[derive(clap::Args)]
pub struct Args {
    /// The board size, from 0 to 32 (64 with --symmetric), or an inclusive range such as 1..16; optional with --board
    #[arg(value_name = "N", value_parser = sizes, allow_negative_numbers = true, required_unless_present = "board")]
    sizes: Option<Sizes>,

    #[command(flatten)]
    method: Method,

    #[command(flatten)]
    grouping: Grouping,

    /// Count the solutions for each column of the first row's queen (OEIS A059963)
    #[arg(long, conflicts_with_all = ["unique", "classes", "symmetric"])]
    by_first_column: bool,

    /// Count, for each square, the solutions with a queen on it
    #[arg(long, conflicts_with_all = ["unique", "classes", "symmetric", "by_first_column"])]
    by_square: bool,

    /// How to write the counts by square
    #[arg(long, short, default_value = "csv", requires = "by_square", conflicts_with = "json")]
    format: Format,

    #[command(flatten)]
    problem: Problem,

    #[command(flatten)]
    journaling: Journaling,

    #[command(flatten)]
    setup: Setup,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// A line of comma-separated counts for each row, top row first
    Csv,
    /// A heat map, with a legend
    Svg,
}

#[derive(Clone)]
enum Sizes {
    One(usize),
    Range(RangeInclusive<usize>),
}

fn sizes(text: &str) -> Result<Sizes, String> {
    let Some((first, last)) = text.split_once("..") else { return args::any_size(text).map(Sizes::One) };
    match (args::any_size(first)?, args::any_size(last.strip_prefix('=').unwrap_or(last))?) {
        (first, last) if first > last => Err(format!("a range runs upward, as in {last}..{first}")),
        (first, last) => Ok(Sizes::Range(first..=last)),
    }
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    let options = args.method.apply(args.setup.options());
    let size = match args.sizes.clone() {
        Some(Sizes::Range(sizes)) => return count_range(&args, sizes, &options),
        Some(Sizes::One(size)) => Some(size),
        None => None,
    };
    exit::advise("no work was kept. A long count keeps a journal and resumes, as does a plain one with --journal FILE");
    let answer = answer_with_journals(&args, &board(&args, size, args.setup.console)?, &options)?;
    answer.map_or(Ok(Status::Failed), |answer| answer.print(args.setup.console))
}

fn count_range(args: &Args, sizes: RangeInclusive<usize>, options: &Options) -> anyhow::Result<Status> {
    args.problem.check_size(*sizes.end())?;
    if args.problem.constraints.has_file() {
        bail!(Usage("--board fixes the size, so it cannot be used with a range".into()));
    }
    if args.by_square {
        bail!(Usage("--by-square prints a table for one board, so it cannot be used with a range".into()));
    }
    if args.journaling.is_asked_for() {
        bail!(Usage("a journal or a shard is for one board, so it cannot be used with a range".into()));
    }
    let board = |size| board(args, Some(size), Console { quiet: true, ..args.setup.console });
    options.check_memory(sizes.clone(), |size, options| answer(args, &board(size)?, options))?;
    let (began, mut answers, mut status) = (Instant::now(), Vec::new(), Status::Done);
    for size in sizes.clone() {
        exit::advise(format_args!("to resume, give the range as {size}..{}", sizes.end()));
        let Some(answer) = answer_with_journals(args, &board(size)?, options)? else {
            return Ok(Status::Failed);
        };
        status = status.max(answer.print_row(size, args.setup.console)?);
        answers.push((size, answer));
        if console::is_unread() {
            return Ok(status);
        }
    }
    args.setup.console.note(summary(&answers, began.elapsed()));
    Ok(status)
}

fn board(args: &Args, size: Option<usize>, console: Console) -> anyhow::Result<Board> {
    let board = args.problem.board(size, console)?;
    args.grouping.check(&board)?;
    Ok(board)
}

/// Counts with whatever journals are due. There is no answer if the count has failed, and has said why.
fn answer_with_journals(args: &Args, board: &Board, options: &Options) -> anyhow::Result<Option<Answer>> {
    let Args { journaling, setup: Setup { console, .. }, .. } = args;
    let is_range = matches!(args.sizes, Some(Sizes::Range(_)));
    let folder = match args {
        Args { by_first_column: true, .. } => options.default_folder_by_first_column(board)?,
        Args { by_square: true, .. } => options.default_folder_by_square(board)?,
        _ => match journaling.open(board, is_range, options, *console)? {
            Some(journal) => return journal.finish(|total| args.grouping.answer(board, total, options)),
            None => None,
        },
    };
    journaling.in_folder(folder, options, *console, |options| answer(args, board, options)).map(Some)
}

fn answer(args: &Args, board: &Board, options: &Options) -> anyhow::Result<Answer> {
    let decimal = |row: &Vec<u128>| row.iter().map(u128::to_string).collect();
    if args.by_first_column {
        ensure!(board.size() > 0, Usage("--by-first-column needs a first row, so the size must be at least 1".into()));
        let count = options.by_first_column(board)?;
        let row = count.value();
        Ok(of_first_row(board, &row, &count).shown_as(joined(&row, ",")).with(Breakdown::ByFirstColumn(decimal(&row))))
    } else if args.by_square {
        ensure!(board.size() > 0, Usage("--by-square needs a square, so the size must be at least 1".into()));
        let count = options.by_square(board)?;
        let rows = count.value();
        let text = match args.format {
            Format::Csv => joined(rows.iter().map(|row| joined(row, ",")), "\n"),
            Format::Svg => svg::heat_map(&rows),
        };
        let json = Breakdown::BySquare(rows.iter().map(decimal).collect());
        Ok(of_first_row(board, &rows[0], &count).shown_as(text).with(json))
    } else {
        let began = Instant::now();
        let count = options.count(board)?;
        Ok(args.grouping.answer(board, count.value(), options)?.made_by(&count, began.elapsed()))
    }
}

/// The JSON field that `--by-first-column` or `--by-square` adds.
#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
enum Breakdown {
    ByFirstColumn(Vec<String>),
    BySquare(Vec<Vec<String>>),
}

/// The answer for a board with so many solutions for each square of its first row.
fn of_first_row<T>(board: &Board, row: &[u128], count: &Count<T>) -> Answer {
    Answer::solutions(board, row.iter().sum()).checked(check::first_row(board, row)).made_by(count, count.elapsed())
}

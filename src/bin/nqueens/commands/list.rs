//! `nqueens list`: the solutions themselves, in lexicographic order.
//!
//! The text formats are built as bytes, since `write!` would take longer than finding the solutions.

use std::io::{self, Write};
use std::ops::ControlFlow;

use anyhow::bail;
use nqueens::{Options, Solution, Solutions, Turn};

use crate::args::{self, Constraints, Resources, need_classes, need_free_board};
use crate::exit::{Status, Usage};
use crate::output::console::Console;
use crate::output::svg;

#[derive(clap::Args)]
#[command(mut_arg("json", |json| json.help("The same as --format jsonl").conflicts_with("format")))]
pub struct Args {
    /// The board size, from 0 to 32; optional with --board
    #[arg(value_name = "N", value_parser = args::size, allow_negative_numbers = true, required_unless_present = "board")]
    size: Option<usize>,

    /// How to write the solutions
    #[arg(long, short, value_enum, default_value_t = Format::Board)]
    format: Format,

    /// Stop after this many solutions
    #[arg(long, value_name = "K", value_parser = limit, allow_negative_numbers = true)]
    limit: Option<u64>,

    /// List only the least board of each class under turns and reflections
    #[arg(long)]
    unique: bool,

    /// List only the solutions that a turn leaves unchanged
    #[arg(long, value_name = "TURN", value_parser = args::turn(), conflicts_with = "unique")]
    symmetric: Option<Turn>,

    #[command(flatten)]
    constraints: Constraints,

    #[command(flatten)]
    resources: Resources,

    #[command(flatten)]
    console: Console,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// Rows of . and Q, with a blank line between boards
    Board,
    /// One JSON array of boards, each an array of rows
    Leetcode,
    /// A line for each solution: its columns from 1, top row first
    Perm,
    /// A JSON object on a line for each solution, with its columns from 1 and its rows
    Jsonl,
    /// A sheet of up to 1000 chessboards
    Svg,
}

fn limit(text: &str) -> Result<u64, String> {
    text.parse().map_err(|_| format!("the limit must be a whole number from 0 to {}", u64::MAX))
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    let board = args.constraints.board(args.size, args.console)?;
    let solutions = if args.unique {
        need_classes("--unique", &board)?;
        nqueens::unique_solutions_of(&board)?
    } else if let Some(turn) = args.symmetric {
        need_free_board("--symmetric", &board)?;
        nqueens::symmetric_solutions(board.size(), turn)?
    } else {
        nqueens::solutions(&board)
    };
    let listing =
        Listing { options: args.resources.options(), solutions, limit: args.limit.map_or(u128::MAX, u128::from) };
    let out = &mut io::stdout().lock();
    let any = match if args.console.json { Format::Jsonl } else { args.format } {
        Format::Board => listing.stream(&BOARD, out),
        Format::Leetcode => listing.stream(&LEETCODE, out),
        Format::Perm => listing.stream(&PERM, out),
        Format::Jsonl => listing.stream(&JSONL, out),
        Format::Svg => listing.draw(board.size(), out),
    }?;
    out.flush()?;
    if !any && args.limit != Some(0) && board.conflicts().is_empty() {
        args.console.note("no solutions");
    }
    Ok(Status::Done)
}

/// What to list. Each way to write it tells whether there was anything.
struct Listing {
    options: Options,
    solutions: Solutions,
    limit: u128,
}

impl Listing {
    /// Writes solutions as they are found. The threads that find them also lay them out.
    fn stream(self, layout: &Layout, out: &mut impl Write) -> anyhow::Result<bool> {
        let mut any = false;
        let write = |text: Vec<u8>| {
            let first = !std::mem::replace(&mut any, true);
            if first {
                out.write_all(layout.prefix.as_bytes())?;
            }
            out.write_all(&text[if first { layout.separator.len() } else { 0 }..])?;
            out.flush()
        };
        self.take(|batch| layout.render(batch), write)?;
        write!(out, "{}{}", if any { "" } else { layout.prefix }, layout.suffix)?;
        Ok(any)
    }

    /// Writes a whole sheet, or nothing.
    fn draw(self, size: usize, out: &mut impl Write) -> anyhow::Result<bool> {
        let (most, mut boards) = (svg::MAX_BOARDS, Vec::new());
        let keep = |batch: Vec<Solution>| {
            boards.extend(batch);
            Ok(())
        };
        Self { limit: self.limit.min(most as u128 + 1), ..self }.take(<[Solution]>::to_vec, keep)?;
        if boards.len() > most {
            bail!(Usage(format!("more than {most} boards do not fit on a sheet: pass --limit {most} or less")));
        }
        writeln!(out, "{}", svg::sheet(size, &boards))?;
        Ok(!boards.is_empty())
    }

    /// Hands over what `prepare` makes of each batch, in order, up to the limit.
    fn take<T: Send>(
        self,
        prepare: impl Fn(&[Solution]) -> T + Sync,
        mut consume: impl FnMut(T) -> io::Result<()>,
    ) -> anyhow::Result<()> {
        let mut left = self.limit;
        if left == 0 {
            return Ok(());
        }
        let each = |(prepared, batch): (T, Vec<Solution>)| {
            if left <= batch.len() as u128 {
                return ControlFlow::Break(consume(prepare(&batch[..left as usize])));
            }
            left -= batch.len() as u128;
            consume(prepared).map_or_else(|error| ControlFlow::Break(Err(error)), ControlFlow::Continue)
        };
        let end = self.options.list(self.solutions, |batch| (prepare(&batch), batch), each)?;
        Ok(end.break_value().unwrap_or(Ok(()))?)
    }
}

/// How a list of solutions is written.
struct Layout {
    prefix: &'static str,
    separator: &'static str,
    suffix: &'static str,
    solution: fn(&mut Vec<u8>, &[u8]),
}

const BOARD: Layout = Layout { prefix: "", separator: "\n", suffix: "", solution: grid };
const LEETCODE: Layout = Layout { prefix: "[", separator: ",", suffix: "]\n", solution: quoted_rows };
const PERM: Layout = Layout { prefix: "", separator: "", suffix: "", solution: permutation };
const JSONL: Layout = Layout { prefix: "", separator: "", suffix: "", solution: object };

impl Layout {
    /// The text of some solutions, with a separator before each.
    fn render(&self, solutions: &[Solution]) -> Vec<u8> {
        let mut text = Vec::new();
        for solution in solutions {
            text.extend(self.separator.as_bytes());
            (self.solution)(&mut text, solution.columns());
        }
        text
    }
}

fn grid(text: &mut Vec<u8>, columns: &[u8]) {
    for &column in columns {
        row(text, columns.len(), column);
        text.push(b'\n');
    }
}

fn quoted_rows(text: &mut Vec<u8>, columns: &[u8]) {
    text.push(b'[');
    joined(text, columns, b',', |text, column| {
        text.push(b'"');
        row(text, columns.len(), column);
        text.push(b'"');
    });
    text.push(b']');
}

fn permutation(text: &mut Vec<u8>, columns: &[u8]) {
    joined(text, columns, b' ', |text, column| number(text, column + 1));
    text.push(b'\n');
}

fn object(text: &mut Vec<u8>, columns: &[u8]) {
    text.extend(br#"{"n":"#);
    number(text, columns.len() as u8);
    text.extend(br#","columns":["#);
    joined(text, columns, b',', |text, column| number(text, column + 1));
    text.extend(br#"],"board":"#);
    quoted_rows(text, columns);
    text.extend(b"}\n");
}

fn row(text: &mut Vec<u8>, size: usize, queen: u8) {
    let start = text.len();
    text.resize(start + size, b'.');
    text[start + usize::from(queen)] = b'Q';
}

/// Writes a number below 100, with no branch on its length, which would often be mispredicted.
fn number(text: &mut Vec<u8>, number: u8) {
    let (tens, units, short) = (b'0' + number / 10, b'0' + number % 10, number < 10);
    text.extend([std::hint::select_unpredictable(short, units, tens), units]);
    text.truncate(text.len() - usize::from(short));
}

fn joined(text: &mut Vec<u8>, columns: &[u8], separator: u8, item: impl Fn(&mut Vec<u8>, u8)) {
    for (index, &column) in columns.iter().enumerate() {
        if index > 0 {
            text.push(separator);
        }
        item(text, column);
    }
}

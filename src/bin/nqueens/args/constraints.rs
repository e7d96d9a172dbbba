//! Placed queens and barred squares.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use nqueens::{Board, Square};

use crate::console::Console;
use crate::exit::Usage;
use crate::phrase::quantity;

/// A board full of queens has tens of thousands.
const MOST_CONFLICTS_NAMED: usize = 10;

/// The options that constrain a board.
#[derive(clap::Args)]
#[command(next_help_heading = "Constraints")]
pub struct Constraints {
    /// Queens that are already placed, such as b4,d5; a1 is at the bottom left
    #[arg(long, value_name = "SQUARES", value_delimiter = ',')]
    queens: Vec<Square>,

    /// Squares that no queen may use, such as a1,c3
    #[arg(long, value_name = "SQUARES", value_delimiter = ',')]
    blocked: Vec<Square>,

    /// A grid, top rank first: Q is a queen, X or # is barred, . is free; - reads standard input
    #[arg(long, value_name = "FILE")]
    board: Option<PathBuf>,
}

impl Constraints {
    /// The board of the size that was given, or of the file's size. Notes any queens that attack each other.
    pub fn board(&self, size: Option<usize>, console: Console) -> anyhow::Result<Board> {
        let mut board = match (&self.board, size) {
            (Some(path), _) => read(path)?,
            (None, Some(size)) => Board::new(size)?,
            (None, None) => bail!(Usage("give a board size, or a board with --board".into())),
        };
        if let Some(size) = size.filter(|&size| size != board.size()) {
            bail!(Usage(format!("the size is given as {size}, but the board is {0} by {0}", board.size())));
        }
        self.queens.iter().try_for_each(|&queen| board.place(queen))?;
        self.blocked.iter().try_for_each(|&square| board.block(square))?;
        note_conflicts(&board, console);
        Ok(board)
    }

    /// Whether the board comes from a file, which fixes its size.
    pub fn has_file(&self) -> bool {
        self.board.is_some()
    }
}

fn note_conflicts(board: &Board, console: Console) {
    let conflicts = board.conflicts();
    let (named, rest) = conflicts.split_at(conflicts.len().min(MOST_CONFLICTS_NAMED));
    named.iter().for_each(|conflict| console.note(format_args!("no solutions: {conflict}")));
    if !rest.is_empty() {
        console.note(format_args!("and {}", quantity(rest.len(), "more conflict")));
    }
}

fn read(path: &Path) -> anyhow::Result<Board> {
    if path == "-" {
        return Board::read(io::stdin().lock()).context("standard input");
    }
    let file = File::open(path).map_err(|cause| Usage(format!("cannot open {}: {cause}", path.display())))?;
    Board::read(file).with_context(|| path.display().to_string())
}

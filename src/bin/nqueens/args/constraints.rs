//! The variant, placed queens and barred squares.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::{Context, bail};
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use nqueens::{Board, MAX_SIZE, Signs, Square, Variant};

use crate::console::Console;
use crate::exit::Usage;
use crate::phrase::{joined, quantity};

/// A board full of queens has tens of thousands.
const MAX_CONFLICTS_NAMED: usize = 10;

/// The options that constrain a board.
#[derive(clap::Args)]
#[command(next_help_heading = "Constraints")]
pub struct Constraints {
    /// How the pieces attack; a semi-queen has only the diagonal that rises to the right
    #[arg(long, default_value_t, value_parser = variant(), ignore_case = true)]
    variant: Variant,

    /// Queens that are already placed, such as b4,d5 or "b4 d5"; a1 is at the bottom left
    #[arg(long, value_name = "SQUARES")]
    queens: Vec<Squares>,

    /// Squares that no queen may use, such as a1,c3
    #[arg(long, value_name = "SQUARES")]
    blocked: Vec<Squares>,

    /// A grid (Q is a queen, X is barred, . is free), a table, FEN, CSPLib or ASP; - reads standard input
    #[arg(long, value_name = "FILE")]
    board: Option<PathBuf>,

    /// What the signs of the board's drawing mean, such as 'queen=O free=* barred=.'
    #[arg(long, requires = "board")]
    signs: Option<Signs>,
}

fn variant() -> impl TypedValueParser<Value = Variant> {
    let values = Variant::ALL.iter().map(|variant| PossibleValue::new(variant.name()).help(variant.title()));
    PossibleValuesParser::new(values).try_map(|name| name.parse())
}

/// One or more squares, parted by commas, semicolons or spaces.
#[derive(Clone)]
struct Squares(Vec<Square>);

impl FromStr for Squares {
    type Err = nqueens::Error;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let names = text.split(|c: char| c.is_whitespace() || ",;\u{feff}".contains(c)).filter(|name| !name.is_empty());
        let squares: Vec<Square> = names.map(str::parse).collect::<Result<_, _>>()?;
        if squares.is_empty() { Err(nqueens::Error::NotASquare(text.to_owned())) } else { Ok(Self(squares)) }
    }
}

impl Constraints {
    /// The board of the size that was given, or of the file's size. Notes its constraints, and any conflicts.
    pub fn board(&self, size: Option<usize>, console: Console) -> anyhow::Result<Board> {
        let mut board = match (&self.board, size) {
            (Some(path), _) => read(path, &self.signs.clone().unwrap_or_default())?,
            (None, Some(size)) => Board::new(size)?,
            (None, None) => bail!(Usage("give a board size, or a board with --board".into())),
        }
        .with_variant(self.variant);
        if let Some(size) = size.filter(|&size| size != board.size()) {
            bail!(Usage(format!("the size is given as {size}, but the board is {0} by {0}", board.size())));
        }
        self.queens.iter().flat_map(|list| &list.0).try_for_each(|&queen| board.place(queen))?;
        self.blocked.iter().flat_map(|list| &list.0).try_for_each(|&square| board.block(square))?;
        if self.names_squares() {
            console.note(summary(&board));
        }
        note_conflicts(&board, console);
        Ok(board)
    }

    /// Whether these options leave a free board of ordinary queens as it is.
    pub fn is_empty(&self) -> bool {
        self.variant == Variant::Queens && !self.names_squares()
    }

    fn names_squares(&self) -> bool {
        self.has_file() || !self.queens.is_empty() || !self.blocked.is_empty()
    }

    /// Whether the board comes from a file, which fixes its size.
    pub fn has_file(&self) -> bool {
        self.board.is_some()
    }
}

/// What was read, so that a board that is not the one meant shows at once.
fn summary(board: &Board) -> String {
    let (size, number) = (board.size(), board.queens().len());
    let mut queens = quantity(number, "queen");
    if (1..=MAX_SIZE).contains(&number) {
        queens += &format!(" ({})", joined(board.queens(), ", "));
    }
    format!("board: {size} by {size}, {queens}, {}", quantity(board.blocked().len(), "barred square"))
}

fn note_conflicts(board: &Board, console: Console) {
    let conflicts = board.conflicts();
    let (named, rest) = conflicts.split_at(conflicts.len().min(MAX_CONFLICTS_NAMED));
    named.iter().for_each(|conflict| console.note(format_args!("no solutions: {conflict}")));
    if !rest.is_empty() {
        console.note(format_args!("and {}", quantity(rest.len(), "more conflict")));
    }
}

fn read(path: &Path, signs: &Signs) -> anyhow::Result<Board> {
    if path == "-" {
        return Board::read_with(io::stdin().lock(), signs).context("standard input");
    }
    let file = File::open(path).map_err(|cause| Usage(format!("cannot open {}: {cause}", path.display())))?;
    Board::read_with(file, signs).with_context(|| path.display().to_string())
}

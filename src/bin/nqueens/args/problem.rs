//! What is counted: the variant, placed queens, barred squares, symmetry, and classes in place of single solutions.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::{Context, bail};
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use nqueens::{Board, MAX_SIZE, MAX_SYMMETRIC_SIZE, Options, Signs, Square, Turn, Variant};

use crate::exit::Usage;
use crate::output::console::Console;
use crate::output::text::{joined, quantity};
use crate::results::answer::Answer;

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
    fn is_empty(&self) -> bool {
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

/// The options that say which solutions are counted.
#[derive(clap::Args)]
pub struct Problem {
    /// Count the solutions that a turn leaves unchanged, up to N = 64 (OEIS A032522, A033148)
    #[arg(long, value_name = "TURN", value_parser = super::turn())]
    symmetric: Option<Turn>,

    #[command(flatten)]
    pub constraints: Constraints,
}

impl Problem {
    /// Refuses a size that is too big for the count that is asked for.
    pub fn check_size(&self, size: usize) -> anyhow::Result<()> {
        if self.symmetric.is_none() && size > MAX_SIZE {
            bail!(Usage(size_rule()));
        }
        Ok(())
    }

    /// The board that the constraints give, or its symmetric solutions.
    pub fn board(&self, size: Option<usize>, console: Console) -> anyhow::Result<Board> {
        size.into_iter().try_for_each(|size| self.check_size(size))?;
        let Some(turn) = self.symmetric else { return self.constraints.board(size, console) };
        let size = match size {
            Some(size) if self.constraints.is_empty() => size,
            Some(size) if size > MAX_SIZE => bail!(Usage(format!(
                "--symmetric needs the symmetry of a free board of queens; constraints and variants stop at N = {MAX_SIZE}"
            ))),
            _ => {
                let board = self.constraints.board(size, console)?;
                need_free_board("--symmetric", &board)?;
                board.size()
            }
        };
        Ok(Board::symmetric(size, turn)?)
    }
}

/// Parses a board size that a [`Problem`] may allow.
pub fn any_size(text: &str) -> Result<usize, String> {
    text.parse().ok().filter(|&size| size <= MAX_SYMMETRIC_SIZE).ok_or_else(size_rule)
}

fn size_rule() -> String {
    format!(
        "the board size must be a whole number from 0 to {MAX_SIZE}, or to {MAX_SYMMETRIC_SIZE} for a symmetric count"
    )
}

/// The options that turn a number of solutions into numbers of classes.
#[derive(Clone, Copy, clap::Args)]
#[group(multiple = false)]
pub struct Grouping {
    /// Count solutions up to turns and reflections (OEIS A002562, A051224)
    #[arg(long)]
    unique: bool,

    /// Show all solutions, unique and symmetric ones, and the classes of 8, 4 and 2 boards
    #[arg(long)]
    classes: bool,
}

impl Grouping {
    /// Refuses a board that has no symmetry to group by.
    pub fn check(self, board: &Board) -> anyhow::Result<()> {
        match self {
            Self { unique: true, .. } => need_classes("--unique", board),
            Self { classes: true, .. } => need_classes("--classes", board),
            _ => Ok(()),
        }
    }

    /// The answer for a board with this many solutions.
    pub fn answer(self, board: &Board, solutions: u128, options: &Options) -> anyhow::Result<Answer> {
        let answer = Answer::solutions(board, solutions);
        // A wrong total cannot be sorted into classes.
        if answer.is_wrong() || !(self.unique || self.classes) {
            return Ok(answer);
        }
        Ok(answer.with_classes(board, &options.classify_board(board, solutions)?, self.classes))
    }
}

/// Refuses a board that has no classes, on behalf of an option.
pub fn need_classes(option: &str, board: &Board) -> anyhow::Result<()> {
    need_symmetry(option, board, &[Variant::Queens, Variant::Super])
}

/// Refuses a variant or a constrained board on behalf of an option that needs symmetry.
pub fn need_free_board(option: &str, board: &Board) -> anyhow::Result<()> {
    need_symmetry(option, board, &[Variant::Queens])
}

fn need_symmetry(option: &str, board: &Board, variants: &[Variant]) -> anyhow::Result<()> {
    if board.turn().is_some() {
        bail!(Usage(format!("{option} needs all the solutions, so it cannot be used with a symmetric count")));
    }
    if !variants.contains(&board.variant()) {
        let pieces = joined(variants.iter().map(|variant| variant.title()), " and ");
        bail!(Usage(format!("{option} is for {pieces}, and not for {}", board.variant().title())));
    }
    if !board.is_free() {
        bail!(Usage(format!("{option} needs the board's symmetry, so it cannot be used with constraints")));
    }
    Ok(())
}

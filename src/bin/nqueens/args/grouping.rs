//! Counting classes of solutions in place of single ones.

use anyhow::bail;
use nqueens::{Board, Options, Variant};

use crate::answer::Answer;
use crate::exit::Usage;
use crate::phrase::joined;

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
        Ok(match self {
            // Such a total cannot be sorted into classes.
            _ if answer.is_wrong() => answer,
            Self { unique: true, .. } => answer.unique(board, &options.classify_board(board, solutions)?),
            Self { classes: true, .. } => answer.classes(board, &options.classify_board(board, solutions)?),
            _ => answer,
        })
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

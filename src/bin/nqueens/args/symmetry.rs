//! Counting only the solutions that a turn leaves unchanged.

use anyhow::bail;
use nqueens::{Board, MAX_SIZE, MAX_SYMMETRIC_SIZE, Turn};

use super::constraints::Constraints;
use super::grouping::need_free_board;
use crate::console::Console;
use crate::exit::Usage;

/// The option that asks for a symmetry.
#[derive(Clone, Copy, clap::Args)]
pub struct Symmetry {
    /// Count the solutions that a turn leaves unchanged, up to N = 64 (OEIS A032522, A033148)
    #[arg(long, value_name = "TURN", value_parser = super::turn())]
    symmetric: Option<Turn>,
}

impl Symmetry {
    /// Refuses a size that is too big for the count that is asked for.
    pub fn check_size(self, size: usize) -> anyhow::Result<()> {
        if self.symmetric.is_none() && size > MAX_SIZE {
            bail!(Usage(size_rule()));
        }
        Ok(())
    }

    /// The board that the constraints give, or its symmetric solutions.
    pub fn board(self, constraints: &Constraints, size: Option<usize>, console: Console) -> anyhow::Result<Board> {
        size.into_iter().try_for_each(|size| self.check_size(size))?;
        let Some(turn) = self.symmetric else { return constraints.board(size, console) };
        let size = match size {
            Some(size) if constraints.is_empty() => size,
            Some(size) if size > MAX_SIZE => bail!(Usage(format!(
                "--symmetric needs the symmetry of a free board of queens; constraints and variants stop at N = {MAX_SIZE}"
            ))),
            _ => {
                let board = constraints.board(size, console)?;
                need_free_board("--symmetric", &board)?;
                board.size()
            }
        };
        Ok(Board::symmetric(size, turn)?)
    }
}

/// Parses a board size that [`Symmetry`] may allow.
pub fn any_size(text: &str) -> Result<usize, String> {
    text.parse().ok().filter(|&size| size <= MAX_SYMMETRIC_SIZE).ok_or_else(size_rule)
}

fn size_rule() -> String {
    format!(
        "the board size must be a whole number from 0 to {MAX_SIZE}, or to {MAX_SYMMETRIC_SIZE} for a symmetric count"
    )
}

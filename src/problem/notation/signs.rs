//! What the characters of a drawing mean, and the drawings that could mean something else by them.

use std::str::FromStr;

use super::text::is_separator;
use crate::error::{Error, GridError, Result};
use crate::problem::board::Board;

/// A cell with nothing in it, which is free in any signs.
pub(super) const BLANK: char = ' ';

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Cell {
    Queen,
    Free,
    Barred,
}

/// The signs of a drawing as its user states them, for [`Board::read_with`] and the option `--signs`.
///
/// Each of `queen`, `free` and `barred` may be given one or more characters, which replace its usual ones. One that is
/// left out keeps those of its usual signs that no other has taken. The default states nothing.
///
/// ```
/// let board = nqueens::Board::read_with("*O**\n****\n****\n.***".as_bytes(), &"queen=O free=* barred=.".parse()?)?;
/// assert_eq!(board.to_string(), ".Q..\n....\n....\nX...");
/// # Ok::<(), nqueens::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Signs([String; 3]);

impl FromStr for Signs {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let refusal = |cause: String| Err(GridError::Signs(cause).into());
        let mut stated = Self::default();
        for part in text.split([' ', '\t', ',', ';']).filter(|part| !part.is_empty()) {
            let (name, signs) = part.split_once('=').unwrap_or((part, ""));
            let cell = match name.to_ascii_lowercase().as_str() {
                "queen" | "queens" => Cell::Queen,
                "free" => Cell::Free,
                "barred" | "blocked" => Cell::Barred,
                _ => return refusal(format!("{name:?} is not queen, free or barred")),
            };
            if signs.is_empty() || signs.contains(|c: char| is_separator(c) || c.is_whitespace()) {
                return refusal(format!("{name} needs a sign, which is no space, quote, bracket or delimiter"));
            }
            if let Some(sign) = signs.chars().find(|&sign| stated.0.iter().any(|taken| taken.contains(sign))) {
                return refusal(format!("the sign {sign:?} is given twice"));
            }
            stated.0[cell as usize].extend(signs.chars().filter(|c| !matches!(c, '\u{fe0e}' | '\u{fe0f}')));
        }
        if stated == Self::default() { refusal("no sign is given".into()) } else { Ok(stated) }
    }
}

/// The stated signs, over the usual ones of a grid or a matrix. A drawing keeps to one, so a digit is a cell or a label.
#[derive(Clone, Copy)]
pub(super) struct Alphabet<'a> {
    stated: &'a Signs,
    usual: [&'static str; 3],
}

impl<'a> Alphabet<'a> {
    pub fn grid(stated: &'a Signs) -> Self {
        Self { stated, usual: ["Qq♕♛", "._·", "Xx#*"] }
    }

    /// That of a matrix, and that of a grid.
    pub fn all(stated: &'a Signs) -> [Self; 2] {
        [Self { stated, usual: ["1", "0", ""] }, Self::grid(stated)]
    }

    pub fn cell(self, sign: char) -> Option<Cell> {
        let find = |has: &dyn Fn(Cell) -> bool| [Cell::Queen, Cell::Free, Cell::Barred].into_iter().find(|&it| has(it));
        find(&|cell| self.stated.0[cell as usize].contains(sign) || sign == BLANK && cell == Cell::Free)
            .or_else(|| find(&|cell| !self.is_stated(cell) && self.usual[cell as usize].contains(sign)))
    }

    pub fn is_stated(self, cell: Cell) -> bool {
        !self.stated.0[cell as usize].is_empty()
    }

    /// Why a board's cells, row by row, fit another common convention than that of the usual signs, if they do.
    pub fn other_convention(self, cells: &[char], board: &Board) -> Option<&'static str> {
        let (size, queens, barred) = (board.size(), board.queens().len(), board.blocked().len());
        let is_shade = |index: usize| "#*".contains(cells[index]) && self.cell(cells[index]) == Some(Cell::Barred);
        let shaded = Vec::from_iter((0..cells.len()).filter(|&index| is_shade(index)));
        let colour = |index: usize| (index / size + index % size) % 2;
        let is_on_edge = |index: &usize| [index / size, index % size].iter().any(|&it| it == 0 || it == size - 1);
        let is_solution = || {
            let attacks = |a| board.blocked().any(|b| board.variant().attacks(size, a, b));
            queens == 0 && barred == size && !board.blocked().any(attacks)
        };
        let is_matrix = cells.iter().any(|&sign| "01".contains(sign) && !self.stated.0.concat().contains(sign));
        Some(if is_matrix && size <= 2 {
            "these numbers could be squares or a matrix; pass squares with --queens, or draw the board with Q and ."
        } else if queens > size && cells.contains(&'1') && !self.is_stated(Cell::Queen) {
            "the matrix has more ones than rows; choose with --signs 'free=1 barred=0', 'barred=1' or 'queen=1'"
        } else if self.is_stated(Cell::Barred) || barred == 0 {
            return None;
        } else if is_solution() {
            "the barred squares form a solution, so they could be queens; choose as in --signs queen=X or barred=X"
        } else if size > 2 && (0..cells.len()).filter(is_on_edge).all(is_shade) && shaded.len() < cells.len() {
            "the border could be a frame, or free or barred squares; remove a frame, or choose as in --signs 'barred=#'"
        } else if 4 * shaded.len() > cells.len() && size > 3 && shaded.iter().all(|&it| colour(it) == colour(shaded[0]))
        {
            "the chequered pattern could be shading or barred squares; choose as in --signs 'free=.#' or 'barred=#'"
        } else if 2 * shaded.len() > cells.len() {
            "* or # covers most of the board, so it could mean free; choose as in --signs 'free=* barred=.' or 'barred=*'"
        } else if (1..size).contains(&queens) && queens + barred == cells.len() {
            "no square is free, so the barred sign could mean free; choose as in --signs free=X or barred=X"
        } else {
            return None;
        })
    }
}
